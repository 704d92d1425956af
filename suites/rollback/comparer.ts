import { placeOf } from '../../harness/core/json.ts'
import { preview } from '../../harness/evidence/text.ts'
import { compare, Variation, type Difference } from '../../harness/oracle/comparer/index.ts'
import { holdsContract, type Answer, type Fact, type Snapshot } from './snapshot.ts'

export interface Change {
  key: string
  /** As it is in the first snapshot, if it is there. */
  fact: Fact
  /** Those that stored data does not explain come first. */
  differences: [Difference, ...Difference[]]
  /** Stored data may explain all of it, so it does not tell which version is running. */
  dependsOnData: boolean
}

export const platformOf = ({ fact }: Change): string | undefined =>
  fact.kind === 'answer' ? fact.reply.transport.platform : undefined

export function describeDifference({ label }: Fact, { path, left, right }: Difference): string {
  const place = path.length > 0 ? `, at ${placeOf(path)},` : ''
  return `${label}${place} was ${preview(left)} and is ${preview(right)}`
}

/** No stored data excuses this. */
const isBroken = (fact: Fact | undefined): boolean =>
  fact?.kind === 'answer' && !('value' in fact.reply.outcome)

/** The places in each skill's answers that are known to vary. */
class Variations {
  readonly #ignored: string[]
  readonly #bySkill = new Map<string, Variation>()

  constructor(ignored: string[]) {
    this.#ignored = ignored
  }

  learn(left: Answer, right: Answer): void {
    this.#of(left).learn(left.value, right.value, left.reply.call.args)
  }

  between(left: Fact | undefined, right: Fact | undefined): Difference[] {
    if (left?.kind !== 'answer' || right?.kind !== 'answer') return compare(left?.value, right?.value)
    if (endAlike(left, right)) return this.#of(left).between(left.value, right.value, left.reply.call.args)
    const [was, is] = [left, right].map(({ reply: { outcome } }) => `${outcome.kind}: ${outcome.text}`)
    return [{ path: [], left: was, right: is }]
  }

  #of({ reply: { call, outcome } }: Answer): Variation {
    const key = `${call.skill} ${outcome.kind}`
    const variation = this.#bySkill.get(key) ?? new Variation(this.#ignored)
    this.#bySkill.set(key, variation)
    return variation
  }
}

const endAlike = (left: Answer, right: Answer): boolean =>
  left.reply.outcome.kind === right.reply.outcome.kind

/** Compares snapshots, once it has learnt what varies with no deploy at all. It learns from pairs of one version. */
export class VersionComparer {
  readonly #byItself: Variations
  readonly #byItselfOrWithData: Variations
  /** The keys of facts that cannot be compared at all. */
  readonly #unstable = new Set<string>()
  /** The keys of facts in which stored data may change any place. */
  readonly #dependOnData = new Set<string>()

  constructor(ignored: string[]) {
    this.#byItself = new Variations(ignored)
    this.#byItselfOrWithData = new Variations(ignored)
  }

  /** From two snapshots with no write between their reads. */
  learnVariation(first: Snapshot, second: Snapshot): void {
    for (const [key, fact] of first.facts) {
      const other = second.facts.get(key)
      if (!other) continue
      if (fact.kind !== 'answer' || other.kind !== 'answer') {
        // A description may hold the time of the start, and a library may write code beside itself.
        if (compare(fact.value, other.value).length > 0) this.#unstable.add(key)
      } else if (endAlike(fact, other) && fact.reply.outcome.kind !== 'timed-out') {
        this.#byItself.learn(fact, other)
        this.#byItselfOrWithData.learn(fact, other)
      } else {
        this.#unstable.add(key)
      }
    }
  }

  /** From before and after writes: the places that show stored data, such as a count beside a version. */
  learnPlacesOfData(before: Snapshot, after: Snapshot): void {
    for (const { key, fact } of this.changes(before, after)) {
      const other = after.facts.get(key)
      if (fact.kind === 'answer' && other?.kind === 'answer' && endAlike(fact, other))
        this.#byItselfOrWithData.learn(fact, other)
      else this.#dependOnData.add(key)
    }
  }

  /** From before and after further writes. An answer that changed in yet other places may change in any. */
  learnDependence(before: Snapshot, after: Snapshot, readers = new Set<string>()): void {
    for (const { key, dependsOnData } of this.changes(before, after))
      if (!dependsOnData) this.#dependOnData.add(key)
    for (const [key, fact] of after.facts) {
      if (fact.kind === 'answer' && readers.has(fact.reply.call.skill)) this.#dependOnData.add(key)
    }
  }

  /** An answer or a file that only one snapshot has is no change. A declaration is. */
  changes(from: Snapshot, to: Snapshot): Change[] {
    return [...new Set([...from.facts.keys(), ...to.facts.keys()])].flatMap((key): Change[] => {
      const [left, right] = [from.facts.get(key), to.facts.get(key)]
      const fact = (left ?? right) as Fact
      const isComparable = (left && right) || (fact.kind === 'contract' && [from, to].every(holdsContract))
      if (!isComparable || this.#unstable.has(key)) return []
      const unexplained = this.#byItselfOrWithData.between(left, right)
      const [first, ...others] = [...unexplained, ...this.#byItself.between(left, right)]
      const dependsOnData = (unexplained.length === 0 || this.#dependOnData.has(key)) && !isBroken(right)
      return first ? [{ key, fact, differences: [first, ...others], dependsOnData }] : []
    })
  }
}
