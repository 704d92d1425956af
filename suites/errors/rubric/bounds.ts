import { aComparison, notNegative, notEmpty } from '../../../harness/lexicon/messages.ts'
import { speltNumbers } from '../../../harness/lexicon/numerals.ts'

export const boundKeywords = new Set(
  `minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
   minProperties maxProperties minContains maxContains`.split(/\s+/),
)

/** Each number in the text, read both ways where a separator may group digits or start decimals. */
export function numbersIn(text: string): { values: number[]; before: string }[] {
  return [...text.matchAll(/\d+(?:[.,_ ']\d{3}(?!\d))*(?:[.,]\d+)?(?:e[+-]?\d+)?/g)].map(
    ({ 0: found, index }) => ({
      values: [
        found.replace(/[,_ ']/g, ''),
        found.replace(/[._ ']/g, '').replace(',', '.'),
        ...found.split(/[, ]/),
      ].map(Number),
      before: text.slice(Math.max(0, index - 8), index),
    }),
  )
}

/** Whether the text gives the bound: in digits, in words, or as the strict comparison that means the same. */
export function statesBound(text: string, keyword: string, bound: number): boolean {
  const isLower = /min/i.test(keyword)
  const isExclusive = keyword.startsWith('exclusive')
  // A minus sign cannot be told from the dash of a range.
  const size = Math.abs(bound)
  const neighbour = Math.abs(bound + (isLower === isExclusive ? 1 : -1))
  const fits = numbersIn(text).some(
    ({ values, before }) =>
      values.includes(size) || (values.includes(neighbour) && (isExclusive || aComparison.test(before))),
  )
  if (fits) return true
  if (speltNumbers(text).includes(size)) return true
  if (bound === 0) return notNegative.test(text)
  return bound === 1 && isLower && (notEmpty.test(text) || /\bzero\b/i.test(text))
}
