import { diagnose } from '../../harness/oracle/checks/index.ts'
import { type Code } from './codes.ts'
import type { Answered } from './sender.ts'
import type { Subject, Failure, TestCase } from '../../harness/oracle/checks/types.ts'

const keptOccurrences = 3

export interface Occurrence extends Answered {
  /** As the generator made it, before any value was renewed. */
  original: TestCase
  failure: Failure
}

/** One suspected defect: the first answers that showed it, and how many did. */
export interface Bucket {
  occurrences: [Occurrence, ...Occurrence[]]
  count: number
}

export const keyOf = ({ code, severity, mayBeMeant = false, signature }: Failure): string =>
  `${code} ${severity} ${mayBeMeant} ${signature}`

/** Groups the answers of one skill by the defect that they show. */
export class Buckets {
  readonly #subject: Subject
  readonly #byFailure = new Map<string, Bucket>()
  readonly #codes = new Set<Code>()
  #fresh: Bucket[] = []

  constructor(subject: Subject) {
    this.#subject = subject
  }

  /** With `onlyNewCodes`, more of a kind that is known adds nothing, so that the findings do not vary with the seed. */
  examine(original: TestCase, answered: Answered, onlyNewCodes: boolean): void {
    const failure = diagnose(answered.testCase, answered.outcome, this.#subject)
    if (!failure) return
    const key = keyOf(failure)
    const known = this.#byFailure.get(key)
    const occurrence = { ...answered, original, failure }
    if (known) {
      if (known.count++ < keptOccurrences) known.occurrences.push(occurrence)
      return
    }
    if (onlyNewCodes && this.#codes.has(failure.code)) return
    const bucket: Bucket = { occurrences: [occurrence], count: 1 }
    this.#byFailure.set(key, bucket)
    this.#fresh.push(bucket)
    if (!failure.severity) this.#codes.add(failure.code)
  }

  has(failure: Failure): boolean {
    return this.#byFailure.has(keyOf(failure))
  }

  /** Those that are new since this was last asked, errors first. */
  take(): Bucket[] {
    const isDoubt = ({ occurrences: [first] }: Bucket): number => (first.failure.severity ? 1 : 0)
    return this.#fresh.splice(0).sort((a, b) => isDoubt(a) - isDoubt(b))
  }
}
