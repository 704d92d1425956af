import type { SuiteContext } from '../../../harness/core/suite.ts'
import { warmUpMs } from '../limits.ts'
import type { Task } from '../mix/task.ts'
import type { Tick } from '../traffic/drive.ts'
import { readMemory, type MemoryUsage } from './reading.ts'

export interface TimedUsage extends MemoryUsage {
  seconds: number
  /** Calls answered so far. */
  calls: number
  /** The RSS of skillgate itself. */
  own: number
}

/** Each reading stops the library for a collection, so there are few. */
const readingsInRun = 20
const leastMsApart = 1500
const mostTimePaused = 0.05

/** Reads the memory of the processes under load, before, during and after the run. */
export class MemoryWatch {
  readonly readings: TimedUsage[] = []
  readonly roots: number[]
  readonly #context: SuiteContext
  readonly #currentRoots: () => number[]
  #pending: Promise<void> = Promise.resolve()
  #pauseMs = 0
  #lastTickMs = 0
  #lastReadAt = 0
  #lastReadEndedAt = 0

  constructor(context: SuiteContext, tasks: Task[]) {
    const owner = tasks.some((task) => task.transport.platform) ? context.platforms : context.library
    this.#context = context
    this.#currentRoots = () => owner.pids()
    this.roots = [...owner.pids()]
  }

  /** Readings of different processes cannot be compared. */
  get restarted(): boolean {
    return this.#currentRoots().join() !== this.roots.join()
  }

  /** The readings that are judged. A run too short to have any between its ends is judged by those. */
  get afterWarmUp(): TimedUsage[] {
    const warm = this.readings.filter(
      ({ seconds }) => seconds * 1000 >= warmUpMs(this.#context.settings.load),
    )
    return warm.length > 1 ? warm : this.readings.slice(-2)
  }

  read(): Promise<MemoryUsage> {
    return readMemory(this.#context, this.roots)
  }

  /** The first reading, which also shows for how long a reading stops the library. */
  async start(): Promise<void> {
    const start = performance.now()
    await this.record(0, () => 0)
    this.#pauseMs = performance.now() - start
  }

  async record(seconds: number, calls: () => number): Promise<void> {
    if (this.roots.length === 0 || this.restarted) return
    await (this.#pending = this.#pending.then(async () => {
      this.#lastReadAt = performance.now()
      this.readings.push({ ...(await this.read()), seconds, calls: calls(), own: process.memoryUsage.rss() })
      this.#lastReadEndedAt = performance.now()
    }))
  }

  /** How much of a call that ends now went on waiting for a reading, which is not the library's doing. */
  pauseWithin = (durationMs: number): number => {
    const now = performance.now()
    const end = this.#lastReadEndedAt < this.#lastReadAt ? now : this.#lastReadEndedAt
    return Math.min(Math.max(0, end - Math.max(this.#lastReadAt, now - durationMs)), this.#pauseMs)
  }

  onTick({ seconds, total }: Tick): void {
    const { load } = this.#context.settings
    const [now, last, warm] = [seconds * 1000, this.#lastTickMs, warmUpMs(load)]
    const apartMs = Math.max(leastMsApart, load.duration / readingsInRun, this.#pauseMs / mostTimePaused)
    if (now - last < apartMs && !(last < warm && now >= warm)) return
    this.#lastTickMs = now
    // A failure stays in the chain, and comes out of the last reading.
    this.record(seconds, () => total.calls).catch(() => {})
  }
}
