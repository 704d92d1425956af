import type { Call, Outcome } from '../core/call.ts'
import { forEachLeaf, placeOf } from '../core/json.ts'
import { succeeded } from '../oracle/classifier.ts'
import { Variation, type Difference } from '../oracle/comparer/index.ts'
import { contentOf } from '../sequence/index.ts'

/** Each value of an answer and each word in its texts, under a key that holds its place too. */
function partsOf(outcome: Outcome): Map<string, unknown> {
  const parts = new Map<string, unknown>()
  forEachLeaf(contentOf(outcome), (leaf, path) => {
    const words = typeof leaf === 'string' ? (leaf.match(/\w(?:[\w.-]*\w)?|[^\P{L}\w]+/gu) ?? []) : [leaf]
    for (const word of words) parts.set(`${placeOf(path)} ${JSON.stringify(word)}`, word)
  })
  return parts
}

/** A flag or a small number may be equal by chance, as a count of the calls under way is. */
const isTelling = (value: unknown): boolean =>
  (typeof value === 'string' || typeof value === 'number') && Buffer.byteLength(String(value)) >= 3

/** A read, and what it has answered while nothing else was under way. */
export class AloneRead {
  readonly call: Call
  readonly first: Outcome
  readonly #variation = new Variation()
  readonly #ever: Set<string>
  readonly #always: Map<string, unknown>

  constructor(call: Call, first: Outcome) {
    this.call = call
    this.first = first
    this.#always = partsOf(first)
    this.#ever = new Set(this.#always.keys())
  }

  learn(outcome: Outcome): void {
    this.#variation.learn(contentOf(this.first), contentOf(outcome), this.call.args)
    const parts = partsOf(outcome)
    for (const key of parts.keys()) this.#ever.add(key)
    for (const key of this.#always.keys()) if (!parts.has(key)) this.#always.delete(key)
  }

  /** Where a success is not what the read answers alone. */
  differencesIn(outcome: Outcome): Difference[] {
    if (!succeeded(outcome) || outcome.text === this.first.text) return []
    return this.#variation.between(contentOf(this.first), contentOf(outcome), this.call.args)
  }

  /** The read whose data a success shows: what that one always says at a place, and this one never has. */
  ownerOfDataIn(outcome: Outcome, reads: readonly AloneRead[]): AloneRead | undefined {
    if (!succeeded(outcome) || outcome.text === this.first.text) return undefined
    const strange = [...partsOf(outcome)].filter(([key]) => !this.#ever.has(key))
    const owners = reads.filter((other) => {
      const theirs = strange.filter(([key]) => other.#always.has(key))
      return (
        theirs.some(([, value]) => isTelling(value)) ||
        (theirs.length > 0 && outcome.text === other.first.text)
      )
    })
    return owners.find(({ first }) => first.text === outcome.text) ?? owners[0]
  }
}
