import { placeOf } from '../../harness/core/json.ts'
import { preview } from '../../harness/evidence/text.ts'
import { differences, Variation, type Difference } from '../../harness/evidence/variation.ts'
import type { Fact, Snapshot } from './snapshot.ts'

export interface Change {
  key: string
  /** As it is in the first snapshot, if it is there. */
  fact: Fact
  /** The first place that differs. */
  difference: Difference
  /** Stored data may explain it, so it does not tell which version is running. */
  dependsOnData: boolean
}

export const platformOf = ({ fact }: Change): string | undefined =>
  fact.kind === 'answer' ? fact.reply.door.platform : undefined

export function describeChange({ fact, difference: { path, left, right } }: Change): string {
  const place = path.length > 0 ? `, at ${placeOf(path)},` : ''
  return `${fact.label}${place} was ${preview(left)} and is ${preview(right)}`
}

const shownAs = (fact: Fact | undefined): unknown =>
  fact?.kind === 'answer' ? `${fact.reply.outcome.kind}: ${fact.reply.outcome.text}` : fact?.value

/** No stored data excuses this. */
const isBroken = (fact: Fact | undefined): boolean =>
  fact?.kind === 'answer' && !('value' in fact.reply.outcome)

/** Compares snapshots, once it has learnt from the old version what varies with no deploy at all. */
export class Comparer {
  readonly #ignored: string[]
  readonly #variations = new Map<string, Variation>()
  readonly #unstable = new Set<string>()
  readonly #dependOnData = new Set<string>()

  constructor(ignored: string[]) {
    this.#ignored = ignored
  }

  /** From two snapshots of one version. */
  learnVariation(first: Snapshot, second: Snapshot): void {
    for (const [key, fact] of first.facts) {
      const other = second.facts.get(key)
      // A description may hold the time of the start, and a library may write code beside itself.
      if (other && fact.kind !== 'answer' && this.#firstDifference(fact, other)) this.#unstable.add(key)
      if (fact.kind !== 'answer' || other?.kind !== 'answer') continue
      const { call, outcome } = fact.reply
      if (outcome.kind === 'timed-out' || outcome.kind !== other.reply.outcome.kind) this.#unstable.add(key)
      else this.#variationOf(fact).learn(fact.value, other.value, call.args)
    }
  }

  /** From two snapshots of one version with writes between them, and the skills known to show stored data. */
  learnDependence(before: Snapshot, after: Snapshot, readers: Set<string>): void {
    for (const { key } of this.changes(before, after)) this.#dependOnData.add(key)
    for (const [key, fact] of after.facts) {
      if (fact.kind === 'answer' && readers.has(fact.reply.call.skill)) this.#dependOnData.add(key)
    }
  }

  /** An answer or a file that only one snapshot has is no change. A declaration is. */
  changes(from: Snapshot, to: Snapshot): Change[] {
    return [...new Set([...from.facts.keys(), ...to.facts.keys()])].flatMap((key) => {
      const [left, right] = [from.facts.get(key), to.facts.get(key)]
      const fact = (left ?? right) as Fact
      const isComparable = (left && right) || (fact.kind === 'contract' && !from.down && !to.down)
      const difference = isComparable && !this.#unstable.has(key) && this.#firstDifference(left, right)
      return difference
        ? [{ key, fact, difference, dependsOnData: this.#dependOnData.has(key) && !isBroken(right) }]
        : []
    })
  }

  #firstDifference(left: Fact | undefined, right: Fact | undefined): Difference | undefined {
    if (left?.kind !== 'answer' || right?.kind !== 'answer') return differences(left?.value, right?.value)[0]
    if (left.reply.outcome.kind !== right.reply.outcome.kind)
      return { path: [], left: shownAs(left), right: shownAs(right) }
    return this.#variationOf(left).between(left.value, right.value, left.reply.call.args)[0]
  }

  #variationOf({ reply: { call, outcome } }: Extract<Fact, { kind: 'answer' }>): Variation {
    const key = `${call.skill} ${outcome.kind}`
    const variation = this.#variations.get(key) ?? new Variation(this.#ignored)
    this.#variations.set(key, variation)
    return variation
  }
}
