import { wordsOf } from '../evidence/text.ts'
import { concept } from './concept.ts'
import { englishWords } from './stock-words.ts'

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

export function sentencesOf(text: string): string[] {
  return text.split(/[.!?]\s|[。！？]|\n\s*\n/).filter((sentence) => sentence.trim() !== '')
}

const anotherClause = concept({
  en: /[,;:(—]|\b(?:and|but|with|without|plus|except|unless|until|when|if|then|too|also)\b/i,
  zh: /[，；：（、]|并|及|但|同时|连同|除非|则|[后时]/,
})

/** Whether each text is one short clause at most, which leaves no room to announce a rule in any words. */
export function isTerse(...texts: unknown[]): boolean {
  return texts.every(
    (text) =>
      typeof text !== 'string' ||
      (sentencesOf(text).length <= 1 && lengthOf(wordsOf(text)) <= 7 && !anotherClause.test(text)),
  )
}
