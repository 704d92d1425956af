import type { Outcome } from '../core/call.ts'

const maxHangs = 2
const maxCrashes = 12
/** An answer past the limit takes far longer than a crash. */
const crashesPerOversizedAnswer = 2

/** Stops sending to a skill that keeps hanging or crashing, so that it costs a few deadlines and restarts. */
export class CircuitBreaker {
  readonly #breaker = new Map<string, { hangs: number; crashes: number }>()
  readonly #oversized = new Set<string>()

  note(subject: string, outcome: Outcome): void {
    if (outcome.kind !== 'timed-out' && outcome.kind !== 'crashed') return
    const breaker = this.#breaker.get(subject) ?? { hangs: 0, crashes: 0 }
    if (outcome.kind === 'timed-out') breaker.hangs++
    else breaker.crashes += outcome.oversized ? crashesPerOversizedAnswer : 1
    if (outcome.kind === 'crashed' && outcome.oversized) this.#oversized.add(subject)
    this.#breaker.set(subject, breaker)
  }

  /** Takes on what another instance of the library has shown. */
  absorb(other: CircuitBreaker): void {
    for (const [subject, theirs] of other.#breaker) {
      const { hangs = 0, crashes = 0 } = this.#breaker.get(subject) ?? {}
      this.#breaker.set(subject, {
        hangs: Math.max(hangs, theirs.hangs),
        crashes: Math.max(crashes, theirs.crashes),
      })
    }
    for (const subject of other.#oversized) this.#oversized.add(subject)
  }

  /** Such a skill's calls go one at a time, since a batch of its answers could fill the memory. */
  hasOverflowed(subject: string): boolean {
    return this.#oversized.has(subject)
  }

  objection(subject: string): string | undefined {
    const breaker = this.#breaker.get(subject)
    if (!breaker) return undefined
    if (breaker.hangs >= maxHangs) return 'it kept hanging, so it was sent nothing more'
    return breaker.crashes >= maxCrashes
      ? 'it kept crashing or answering past the size limit, so it was sent nothing more'
      : undefined
  }

  /** For a new suite, gives one more chance to whatever has been seen to work. */
  halfOpen(hasWorked: (subject: string) => boolean): void {
    for (const [subject, breaker] of this.#breaker) {
      if (!hasWorked(subject)) continue
      breaker.hangs = Math.min(breaker.hangs, maxHangs - 1)
      breaker.crashes = Math.min(breaker.crashes, maxCrashes / 2)
    }
  }
}
