import { stringsMatching } from '../../../harness/schema/values/matching.ts'
import { findText } from './automata.ts'
import {
  type Solution,
  bearsOut,
  type Claim,
  doubt,
  excludedBy,
  found,
  none,
  rulesOf,
  sizesOf,
} from './claim.ts'
import { formats, includesFormat } from './formats.ts'

/** Just past a limit of one mebibyte. */
const maxLength = 2 ** 20 + 1

/** A short, plain string that bears out the claims. */
export function buildString(claims: Claim[]): Solution {
  const sizes = sizesOf(claims, 'string')
  const [kept, broken] = [sideOf(claims, true), sideOf(claims, false)]
  if (sizes.least > sizes.most) return none
  if (kept.formats.some((inner) => broken.formats.some((outer) => includesFormat(outer, inner)))) return none
  if (sizes.least > maxLength) return doubt

  const excluded = excludedBy(claims).filter((value) => typeof value === 'string')
  const fits = (text: unknown): boolean => text !== undefined && bearsOut(claims, text)
  const length = Math.min(sizes.most, Math.max(sizes.least, 1))
  const plain = [
    ...kept.formats.flatMap((name) => formats[name]?.samples ?? []),
    ...['a', String(excluded.length), '(', ' '].map((start) => start.padEnd(length, 'a')),
  ].find(fits)
  if (plain !== undefined) return found(plain)

  const shapesOf = (side: StringRules): string[] => side.formats.flatMap((name) => formats[name]?.shape ?? [])
  const search = (matching: string[], avoiding: string[]): Solution =>
    findText({
      matching: [...kept.patterns, ...matching],
      avoiding: [...broken.patterns, ...avoiding],
      excluded,
      ...sizes,
    })
  const exact = search([], [])
  if (exact.kind === 'none' || (exact.kind === 'found' && fits(exact.value))) return exact
  const guesses = [
    search(shapesOf(kept), []),
    search(shapesOf(kept), shapesOf(broken)),
    // Few formats take any of these characters.
    search([...shapesOf(kept), '[ (<]'], []),
  ]
  const text = [
    ...guesses.map((guess) => (guess.kind === 'found' ? guess.value : undefined)),
    ...kept.patterns
      .flatMap(stringsMatching)
      .flatMap((sample) => [sample, sample.padEnd(length, sample.at(-1)), `${sample} a`, `a ${sample}`]),
  ].find(fits)
  return text === undefined ? doubt : found(text)
}

interface StringRules {
  patterns: string[]
  formats: string[]
}

function sideOf(claims: Claim[], holds: boolean): StringRules {
  return {
    patterns: rulesOf(claims, 'pattern', holds).map(({ source }) => source),
    formats: rulesOf(claims, 'format', holds).map(({ name }) => name),
  }
}
