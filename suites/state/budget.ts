import type { Gap } from '../../harness/core/report.ts'

const discoveryShare = 1 / 2
const writerShare = 1 / 5

/** Shares out the suite's time. Work that has begun is finished, since half a check proves nothing. */
export class Budget {
  readonly #limitMs: number
  readonly #now: () => number
  readonly #started: number
  readonly #spentMs = new Map<string | undefined, number>()
  readonly #missed = new Map<string | undefined, Set<string>>()

  constructor(limitMs: number, now = (): number => performance.now()) {
    this.#limitMs = limitMs
    this.#now = now
    this.#started = now()
  }

  /** Whether there is time to look for this writer's readers. */
  mayDiscover(skill: string): boolean {
    return this.#now() - this.#started < this.#limitMs * discoveryShare || this.#miss(skill, 'pairs')
  }

  /** Does the work, unless the suite or this skill has had its time. */
  async spend(skill: string | undefined, what: string, work: () => Promise<void>): Promise<void> {
    const [start, spent] = [this.#now(), this.#spentMs.get(skill) ?? 0]
    if (start - this.#started >= this.#limitMs || spent >= this.#limitMs * writerShare) {
      this.#miss(skill, what)
      return
    }
    await work()
    if (skill !== undefined) this.#spentMs.set(skill, spent + this.#now() - start)
  }

  gaps(): Gap[] {
    return [...this.#missed].map(([skill, checks]) => ({
      skill,
      reason: `no time was left for ${[...checks].join(', ')}; raise "state.timeLimit" or --time-limit`,
    }))
  }

  #miss(skill: string | undefined, what: string): false {
    this.#missed.set(skill, (this.#missed.get(skill) ?? new Set<string>()).add(what))
    return false
  }
}
