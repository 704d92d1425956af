import type { Call, Outcome } from '../core/call.ts'
import { forEachLeaf } from '../core/json.ts'

const harmlessNumber = 500
const heavyAnswer = 30_000

function largestIn(args: unknown): number {
  let largest = 0
  forEachLeaf(
    args,
    (leaf) => void (typeof leaf === 'number' && (largest = Math.max(largest, Math.abs(leaf)))),
  )
  return largest
}

/** A skill whose work grows with a number hangs on a large one, and after a few hangs it is sent nothing at all. */
export class Ceilings {
  readonly #bySkill = new Map<string, number>()

  /** Says whether a large number is what the outcome is put down to. */
  note({ skill, args }: Call, { kind, text }: Outcome): boolean {
    const isHeavy = kind === 'timed-out' || kind === 'crashed' || text.length > heavyAnswer
    const largest = isHeavy ? largestIn(args) : 0
    if (largest <= harmlessNumber) return false
    this.#bySkill.set(skill, Math.min(largest, kind === 'ok' ? Infinity : harmlessNumber, this.#of(skill)))
    return true
  }

  admits = ({ skill, args }: Call): boolean => !this.#bySkill.has(skill) || largestIn(args) <= this.#of(skill)

  #of(skill: string): number {
    return this.#bySkill.get(skill) ?? Infinity
  }
}
