import { setTimeout as sleep } from 'node:timers/promises'

const firstPauseMs = 25
const longestPauseMs = 400

/** Gives the library to one job at a time, and to the next while that one waits, so that their waits overlap. */
export class Scheduler {
  #queue: Promise<void> = Promise.resolve()
  #release = (): void => {}

  async runAll(jobs: readonly (() => Promise<void>)[]): Promise<void> {
    this.#release()
    const running = jobs.map((job) =>
      this.#acquire()
        .then(job)
        .finally(() => this.#release()),
    )
    await Promise.allSettled(running)
    await Promise.all(running)
  }

  async pause(ms: number): Promise<void> {
    this.#release()
    await sleep(ms)
    await this.#acquire()
  }

  /** Looks again while something is missing, as a store may lag. It gives up after `patienceMs` with no progress. */
  async eventually<Seen>(
    look: () => Promise<Seen>,
    missing: (seen: Seen) => number,
    patienceMs = 1100,
  ): Promise<Seen> {
    let seen = await look()
    for (let waitedMs = 0; waitedMs < patienceMs && missing(seen) > 0;) {
      const pauseMs = Math.min(waitedMs + firstPauseMs, longestPauseMs)
      await this.pause(pauseMs)
      const before = missing(seen)
      seen = await look()
      waitedMs = missing(seen) < before ? 0 : waitedMs + pauseMs
    }
    return seen
  }

  async #acquire(): Promise<void> {
    const earlier = this.#queue
    let release = (): void => {}
    this.#queue = new Promise((resolve) => (release = resolve))
    await earlier
    this.#release = release
  }
}
