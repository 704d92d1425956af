import { anyOf } from './vocabulary.ts'

export const boundKeywords = new Set(
  `minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
   minProperties maxProperties minContains maxContains`.split(/\s+/),
)

const spelt = [
  'zero|零',
  'one|single|一',
  'two|二|两',
  'three|三',
  'four|四',
  'five|五',
  'six|六',
  'seven|七',
  'eight|八',
  'nine|九',
  'ten|十',
]

const notNegative = /negati|positi|负|負|正|음수|отрицател|положител/iu
const notEmpty = anyOf(
  /empty|blank|required|missing|provide|positi/u,
  /空|必填|必須|缺少|正|비어|필수|vac[íi][oa]|vazi[oa]|vide|leer|vuot|obligat|obrigat|requi|erforderlich|пуст|обязател/u,
)
const comparison = /(?:[<>]|than|under|below|above|over|大于|小于|少于)\s*$/i

/** A status or an error code, which is no bound. */
export const aCode = /\b(?:code|status|HTTP|error)\W{0,3}\d+|\b4(?:00|22):? (?=bad|unprocessable|invalid)/gi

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
      values.includes(size) || (values.includes(neighbour) && (isExclusive || comparison.test(before))),
  )
  if (fits) return true
  if (
    spelt[size] &&
    new RegExp(`(?<![a-z])(?:${spelt[size]})(?![a-z]| of| or more (?:field|arg|param))`, 'i').test(text)
  )
    return true
  if (bound === 0) return notNegative.test(text)
  return bound === 1 && isLower && (notEmpty.test(text) || /\bzero\b/i.test(text))
}
