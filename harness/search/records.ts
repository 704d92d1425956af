import { isRealSuccess } from './feedback.ts'
import { Copy, lineageOf } from './history.ts'
import type { Operation } from './operations.ts'
import { shapesOf } from './shapes.ts'
import type { Draft, Entry } from './types.ts'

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
  #areShared: boolean
  #streak = { failure: '', length: 0, patience: 3 }

  constructor({ effect }: Operation, newMark: () => string) {
    this.#newMark = newMark
    this.copy = new Copy(newMark)
    this.#areShared = effect === 'reads'
    this.areSpent = effect === 'deletes'
  }

  /** The calls that have to be made again before this one. */
  lacking(draft: Draft): Entry[] {
    const isLinked = draft.links.some(({ token }) => token.entry)
    if (this.#areShared || !(isLinked || this.areSpent)) return []
    return lineageOf(draft).filter((entry) => !this.copy.has(entry))
  }

  /** Records also go by themselves, or by another's call: a session expires, a store is cleared. */
  note(entry: Entry, hasWorked: boolean): void {
    const [streak, failure] = [this.#streak, failureOf(entry)]
    streak.length = failure === streak.failure ? streak.length + 1 : 1
    streak.failure = failure
    const mayBeGone =
      hasWorked && failure !== '' && entry.links.length > 0 && streak.length >= streak.patience
    if (mayBeGone) {
      streak.patience *= 3
      this.#areShared = false
    }
    if (mayBeGone || (this.areSpent && failure === '')) this.copy = new Copy(this.#newMark)
  }
}
