import { succeeded } from '../oracle/classifier.ts'
import { isRealSuccess } from './feedback.ts'
import { Copy, lineageOf } from './history.ts'
import type { Operation } from './operations.ts'
import { shapesOf } from './shapes.ts'
import type { Draft, Entry } from './types.ts'

/** So many failures of one kind in a row cast doubt on the records. It grows while new ones do not help. */
const firstPatience = 2

const failureOf = (entry: Entry): string => (isRealSuccess(entry) ? '' : shapesOf(entry).join())

/**
 * The records on which one operation is tried. A writer gets copies of its own, so that what the others build on
 * stays as it was made. They are made anew when they have been used up.
 */
export class Records {
  copy: Copy
  /** Whether a success leaves them unfit for the same call. */
  areSpent: boolean
  readonly #newMark: () => string
  readonly #writes: boolean
  #areShared: boolean
  #streak = { failure: '', entries: [] as Entry[], patience: firstPatience, wasRenewed: false, cures: 0 }

  constructor({ effect }: Operation, newMark: () => string) {
    this.#newMark = newMark
    this.copy = new Copy(newMark)
    this.#writes = effect !== 'reads'
    this.#areShared = !this.#writes
    this.areSpent = effect === 'deletes'
  }

  /** The state is gone, and they with it. */
  lose(): void {
    this.#areShared = false
    this.copy = new Copy(this.#newMark)
  }

  /** The calls that have to be made again before this one. */
  lacking(draft: Draft): Entry[] {
    const isLinked = draft.links.some(({ token }) => token.entry)
    if (this.#areShared || !(isLinked || this.areSpent)) return []
    return lineageOf(draft).filter(
      (entry) => !this.copy.has(entry) && (succeeded(entry.outcome) || entry.files.length > 0),
    )
  }

  /**
   * Records also go by themselves, or by another's call: a session expires, a store is cleared. It returns the calls
   * that may have failed for that alone, which are worth making again.
   */
  note(entry: Entry): Entry[] {
    if (entry.links.length === 0 && !this.areSpent) return []
    const [streak, failure] = [this.#streak, failureOf(entry)]
    if (streak.wasRenewed) {
      streak.patience = failure === '' ? firstPatience : streak.patience * 3
      this.areSpent ||= failure === '' && this.#writes && ++streak.cures > 1
    }
    streak.entries = failure === streak.failure ? [...streak.entries, entry] : [entry]
    streak.failure = failure
    streak.wasRenewed = failure !== '' && streak.entries.length === streak.patience
    if (streak.wasRenewed || (this.areSpent && failure === '')) this.lose()
    return streak.wasRenewed ? streak.entries.slice(0, firstPatience) : []
  }
}
