import { type Severity } from '../core/finding.ts'
import { wordsOf } from '../evidence/text.ts'
import { englishWords, fillingPhrases, fillingWords } from './stock-words.ts'
import { isVerb, wordsOfName } from './verbs.ts'

/** Whether the text is English or Chinese, in which finding no phrase means something. */
export function isReadable(prose: string): boolean {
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

/** Whether one of the texts expresses the concept. What cannot be read may do so in words that we lack. */
export function says(concept: RegExp, ...texts: unknown[]): 'yes' | 'no' | 'unknown' {
  const prose = texts.filter((text) => typeof text === 'string')
  if (prose.some((text) => concept.test(text))) return 'yes'
  return prose.every(isReadable) ? 'no' : 'unknown'
}

/** In words, of which two Chinese letters are about one. */
export function lengthOf(words: readonly string[]): number {
  return words.reduce((count, word) => count + (/\p{Lo}/u.test(word) ? word.length / 2 : 1), 0)
}

const unspacedScript =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]{2,}/gu

/** What two texts are compared by: words without a plural s, and in scripts with no spaces each pair of letters. */
export function termsOf(text: string): string[] {
  const paired = text.replace(
    unspacedScript,
    (run) => ` ${Array.from(run.slice(1), (_, at) => run.slice(at, at + 2)).join(' ')} `,
  )
  return (paired.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).map((word) =>
    word.replace(/(?<=..[^s])s$/, ''),
  )
}

export function sentencesOf(text: string): string[] {
  return text.split(/[.!?]\s|[。！？]|\n\s*\n/).filter((sentence) => sentence.trim() !== '')
}

/** Whether the text only restates a declaration: all but one of its words are `known`, verbs or filling. */
export function isTerse(text: unknown, known: ReadonlySet<string> = new Set()): boolean {
  if (typeof text !== 'string') return true
  const isExpected = (word: string): boolean =>
    [word, word.replace(/s$/, ''), word.replace(/es$/, '')].some(
      (form) => known.has(form) || fillingWords.has(form) || isVerb(form),
    )
  const rest = wordsOfName(text.replace(fillingPhrases, ' '))
  return lengthOf([...new Set(rest)].filter((word) => !isExpected(word))) <= 1.5
}

/** For what a library might do on purpose. Words that we lack may announce it, so only terse texts make it an error. */
export function severityUnlessExplained(...texts: unknown[]): Severity {
  return texts.every((text) => isTerse(text)) ? 'error' : 'warning'
}
