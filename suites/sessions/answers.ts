import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../harness/core/call.ts'
import { placeOf } from '../../harness/core/json.ts'
import { compare, PatternLearner, todayMasker } from '../../harness/oracle/comparer/index.ts'
import { contentOf } from '../../harness/sequence/index.ts'
import { mapDeep } from './user.ts'

const withoutFigure = (leaf: unknown): unknown =>
  typeof leaf === 'string' || typeof leaf === 'number'
    ? String(leaf).replace(/[\w.:+-]+/g, (word) => (/\d/.test(word) ? '#' : word))
    : leaf

/** What an answer says but for its ids, counters and times. */
const wordingOf = (outcome: Outcome): unknown => mapDeep(contentOf(outcome), withoutFigure)

const patternOf = (values: unknown[]): unknown => new PatternLearner().learn(values)

/** The answers that one turn has got when nothing disturbed it. */
export class Answers {
  readonly #seen: [Outcome, ...Outcome[]]
  readonly #sent: string

  constructor(first: Outcome, sent: string) {
    this.#seen = [first]
    this.#sent = sent
  }

  /** Whether all of the answer varies by itself. */
  get isOpaque(): boolean {
    return ['{text}', { $varies: 'any' }].some((mask) => isDeepStrictEqual(this.#wording, mask))
  }

  get #wording(): unknown {
    return patternOf(this.#seen.map(wordingOf))
  }

  learn(outcome: Outcome): void {
    if (outcome.kind === this.#seen[0].kind) this.#seen.push(outcome)
  }

  /** Whether it differs from them only where they differ from each other. */
  fits(outcome: Outcome): boolean {
    const pattern = todayMasker(false)(patternOf(this.#seen.map(contentOf)), this.#sent)
    return compare(pattern, contentOf(outcome)).length === 0
  }

  /** As `fits`, with every id, counter and time set aside. */
  resembles(outcome: Outcome): boolean {
    return outcome.kind === this.#seen[0].kind && compare(this.#wording, wordingOf(outcome)).length === 0
  }

  /** Whether two answers of another course differ only in figures, and at places where these vary. */
  areAlike(one: Outcome, other: Outcome): boolean {
    const placesBetween = (left: Outcome, right: Outcome): string[] =>
      compare(wordingOf(left), wordingOf(right)).map(({ path }) => placeOf(path))
    const varying = this.#seen.flatMap((seen) => placesBetween(this.#seen[0], seen))
    return one.kind === other.kind && placesBetween(one, other).every((place) => varying.includes(place))
  }
}
