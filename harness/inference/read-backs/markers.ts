import type { Outcome } from '../../core/call.ts'
import { RandomSource } from '../../schema/random-source.ts'

const letters = 'bcdfghjkmnpqrstvwxz'
const serialLength = 5
const markerPattern = /zq[a-z]{7}/g

/**
 * Words that nothing but this run has written. They are nine lower-case letters, so that they pass as a name,
 * a key or a search term, and each sorts before the last, so that a capped alphabetical list shows the newest.
 */
export class Markers {
  readonly #prefix: string
  #serial = letters.length ** serialLength

  /** `existing` is what the library shows already, which may come from an earlier run with the same seed. */
  constructor(seed: number, existing: readonly Outcome[]) {
    const taken = new Set(
      existing.flatMap((outcome) => [...markersIn(outcome).keys()].map((marker) => marker.slice(0, 4))),
    )
    const rng = new RandomSource(seed)
    const choices = Array.from({ length: 100 }, () => rng.marker(2))
    this.#prefix = choices.find((choice) => !taken.has(choice)) ?? 'zqaa'
  }

  next(): string {
    const digits = (--this.#serial).toString(letters.length).padStart(serialLength, '0')
    return (
      this.#prefix + digits.replace(/./g, (digit) => letters.charAt(Number.parseInt(digit, letters.length)))
    )
  }
}

const counted = new WeakMap<Outcome, Map<string, number>>()

/** How often each marker stands in a successful answer, in any letter case. */
export function markersIn(outcome: Outcome): ReadonlyMap<string, number> {
  let counts = counted.get(outcome)
  if (counts) return counts
  counted.set(outcome, (counts = new Map()))
  if (outcome.kind !== 'ok') return counts
  const text = outcome.envelope ? JSON.stringify(outcome.envelope) : outcome.text
  for (const marker of text.toLowerCase().match(markerPattern) ?? [])
    counts.set(marker, (counts.get(marker) ?? 0) + 1)
  return counts
}
