import { stripVTControlCharacters } from 'node:util'
import { forEachLeaf, isObject } from '../../../harness/core/json.ts'
import { escapeRegExp, wordsOf } from '../../../harness/evidence/text.ts'
import { lengthOf, isReadable } from '../../../harness/lexicon/language.ts'
import { messageWrappers } from '../../../harness/lexicon/runtimes.ts'
import { stockPhrases, stockWords } from '../../../harness/lexicon/stock-words.ts'
import type { ErrorMessage } from '../failure.ts'

/** A message, prepared for the criteria. */
export interface ParsedMessage {
  /** What the author wrote: no envelope, no framework's prefix, no echo of the arguments. */
  prose: string
  /** Its words that are not stock words. With none, it says nothing of its own in any language. */
  ownWords: string[]
  /** Our phrase lists are wide enough for its language that finding no phrase means something. */
  understood: boolean
}

/** Past this, a message is more than a model should have to read, and more than we scan. */
const longest = 8000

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

function proseOf({ text, args, skill, cause }: ErrorMessage): string {
  const decoded = unescaped(withoutEcho(text, args).slice(0, longest))
  const plain = withPlainDigits(stripVTControlCharacters(decoded).normalize('NFKC'))
  const prose = messageWrappers
    .reduce((rest, wrapper) => rest.replace(wrapper, ' '), plain)
    .replaceAll('’', "'")
  if (!skill) return prose
  // In "Invalid arguments for tool get_order", the word order is not the field of that name.
  const { path, schema } = (cause.kind === 'input' && cause.culprit) || {}
  const meansMore = JSON.stringify([path, schema]).includes(JSON.stringify(skill))
  const name = escapeRegExp(skill)
  return prose.replace(new RegExp(meansMore ? `(?<=tool '?)${name}` : `(?<!\\w)${name}(?!\\w)`, 'g'), ' ')
}

/** Whether the words are too few to say two things, in any language. Two Chinese letters are about a word. */
export function areFew(words: readonly string[]): boolean {
  return lengthOf(words) <= 3
}

export function ownWordsOf(text: string): string[] {
  return wordsOf(text.replace(stockPhrases, ' ')).filter((word) => !stockWords.has(word) && !/^\d/.test(word))
}

export function read(failure: ErrorMessage): ParsedMessage {
  const prose = proseOf(failure)
  const inSkillName = wordsOf(failure.skill ?? '')
  const ownWords = ownWordsOf(prose).filter((word) => !inSkillName.includes(word))
  return { prose, ownWords, understood: isReadable(prose) }
}
