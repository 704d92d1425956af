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
  #areShared: boolean
  #streak = { failure: '', length: 0, patience: firstPatience }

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
    return lineageOf(draft).filter(
      (entry) => !this.copy.has(entry) && (succeeded(entry.outcome) || entry.files.length > 0),
    )
  }

  /** Records also go by themselves, or by another's call: a session expires, a store is cleared. */
  note(entry: Entry): void {
    if (entry.links.length === 0 && !this.areSpent) return
    const [streak, failure] = [this.#streak, failureOf(entry)]
    const wasRenewed = streak.failure !== '' && streak.length === streak.patience
    if (wasRenewed) streak.patience = failure === '' ? firstPatience : streak.patience * 3
    streak.length = failure === streak.failure ? streak.length + 1 : 1
    streak.failure = failure
    const mayBeGone = failure !== '' && streak.length === streak.patience
    if (mayBeGone) this.#areShared = false
    if (mayBeGone || (this.areSpent && failure === '')) this.copy = new Copy(this.#newMark)
  }
}
