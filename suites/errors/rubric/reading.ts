import { stripVTControlCharacters } from 'node:util'
import { forEachLeaf, isObject } from '../../../harness/core/json.ts'
import { escapeRegExp, wordsOf } from '../../../harness/evidence/text.ts'
import type { Failure } from '../failure.ts'
import { englishWords, stockPhrases, stockWords } from './vocabulary.ts'

/** A message, prepared for the criteria. */
export interface Reading {
  /** What the author wrote: no envelope, no framework's prefix, no echo of the arguments. */
  prose: string
  /** Its words that are not stock words. With none, it says nothing of its own in any language. */
  ownWords: string[]
  /** Our phrase lists are wide enough for its language that finding no phrase means something. */
  understood: boolean
}

/** Past this, a message is more than a model should have to read, and more than we scan. */
const longest = 8000

const wrappers = [
  /MCP error -?\d+:|\b\d+ validation errors? for [\w.[\]-]+|For further information visit \S+/g,
  // pydantic's appendix repeats the input, which for a missing field is every other field.
  /\[type=\w+, input_value=.*?, input_type=\w+\]/g,
  /"(?:status|code|kind|type|name|ok|success|isError|errors?|errorCode|message|msg|text|reason|details?|hint)": ?(?![[{ ])/g,
  /"(?:error|errors|issues|content|details?)": ?(?=[[{])|"(?:path|loc)": ?(?=\[(?!"[A-Z]\w+ ))/g,
]

/** Arabic-Indic, Persian, Devanagari, Bengali and Thai digits, by the code point of their zero. */
const zeros = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50]

function withPlainDigits(text: string): string {
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    const point = digit.codePointAt(0)!
    const zero = zeros.find((each) => point >= each && point <= each + 9)
    return zero === undefined ? digit : String(point - zero)
  })
}

/** JSON inside JSON escapes its quotes and line breaks, and Python escapes all that is not ASCII. */
function unescaped(text: string): string {
  return text
    .replace(/\\+u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\\+n/g, '\n')
    .replace(/\\+"/g, '"')
}

/** A dump of the arguments names every field, and so none. */
function withoutEcho(text: string, args: unknown): string {
  let rest = text
  if (isObject(args) && Object.keys(args).length > 1)
    rest = rest.replaceAll(JSON.stringify(args), ' ').replaceAll(JSON.stringify(args, null, 2), ' ')
  forEachLeaf(args, (leaf) => {
    if (typeof leaf === 'string' && leaf.length > 40) rest = rest.replaceAll(leaf, '…')
  })
  return rest
}

function proseOf({ text, args, skill, cause }: Failure): string {
  const decoded = unescaped(withoutEcho(text, args).slice(0, longest))
  const plain = withPlainDigits(stripVTControlCharacters(decoded).normalize('NFKC'))
  const prose = wrappers.reduce((rest, wrapper) => rest.replace(wrapper, ' '), plain).replaceAll('’', "'")
  if (!skill) return prose
  // In "Invalid arguments for tool get_order", the word order is not the field of that name.
  const { path, schema } = (cause.kind === 'input' && cause.culprit) || {}
  const meansMore = JSON.stringify([path, schema]).includes(JSON.stringify(skill))
  const name = escapeRegExp(skill)
  return prose.replace(new RegExp(meansMore ? `(?<=tool '?)${name}` : `(?<!\\w)${name}(?!\\w)`, 'g'), ' ')
}

function isUnderstood(prose: string): boolean {
  if (/\p{sc=Han}/u.test(prose)) return !/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(prose)
  if (!/\s/.test(prose.trim()) && /^\p{ASCII}*$/u.test(prose)) return true
  const unquoted = prose.replace(/"[^"\s]*"|'[^'\s]*'/g, '')
  if (/(?![a-z])\p{L}/iu.test(unquoted)) return false
  // Codes and keys, such as SERVICE_UNAVAILABLE, are English in every language.
  const words = wordsOf(prose.replace(/\b\w+(?:_|[a-z][A-Z])\w+|"\w+":/g, ' ')).filter(
    (word) => !/^\d/.test(word),
  )
  return words.filter((word) => englishWords.has(word)).length >= words.length / 4
}

/** Whether the words are too few to say two things, in any language. Two Chinese letters are about a word. */
export function areFew(words: readonly string[]): boolean {
  return words.reduce((count, word) => count + (/\p{Lo}/u.test(word) ? word.length / 2 : 1), 0) <= 3
}

export function ownWordsOf(text: string): string[] {
  return wordsOf(text.replace(stockPhrases, ' ')).filter((word) => !stockWords.has(word) && !/^\d/.test(word))
}

export function read(failure: Failure): Reading {
  const prose = proseOf(failure)
  const inSkillName = wordsOf(failure.skill ?? '')
  const ownWords = ownWordsOf(prose).filter((word) => !inSkillName.includes(word))
  return { prose, ownWords, understood: isUnderstood(prose) }
}
