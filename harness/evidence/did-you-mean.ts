import { closest, distance } from 'fastest-levenshtein'

/** ` Did you mean "x"?` when one of the names is close, or else nothing. */
export function didYouMean(typed: string, names: readonly string[]): string {
  if (names.length === 0) return ''
  const best = names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? closest(typed, [...names])
  return distance(typed.toLowerCase(), best.toLowerCase()) <= Math.max(2, typed.length / 3)
    ? ` Did you mean "${best}"?`
    : ''
}
