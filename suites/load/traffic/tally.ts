import { createHistogram } from 'node:perf_hooks'
import type { LoadSettings } from '../../../harness/core/settings/load.ts'
import { templateOf } from '../../../harness/evidence/text.ts'
import { limitsOf, type Limits } from '../limits.ts'
import type { Sample, Task } from '../mix/task.ts'

const mostBuckets = 20
const longestMicroseconds = 3.6e9

/** Counts in constant memory. Latency is that of the calls that succeeded, so a failure is counted once. */
export class Counts {
  calls = 0
  failed = 0
  busyMs = 0
  readonly #microseconds = createHistogram({ highest: longestMicroseconds, figures: 2 })

  add({ succeeded, durationMs }: Sample): void {
    this.calls++
    this.busyMs += durationMs
    if (succeeded) this.#microseconds.record(Math.min(Math.ceil(durationMs * 1000) || 1, longestMicroseconds))
    else this.failed++
  }

  percentileMs(percentile: number): number {
    return this.#microseconds.percentile(percentile) / 1000
  }
}

export interface FailureBucket {
  wording: string
  /** The successes of its cell when it first came. */
  successesBefore: number
  count: number
  example: Sample
  task: Task
}

/** One skill through one transport. */
export interface Cell {
  skill: string
  platform?: string
  /** The first that called it. */
  task: Task
  limits: Limits
  counts: Counts
  /** Calls that succeeded, but later than the p95 limit. */
  slow: number
  example: Sample
  /** Its failures, by the wording of the answer. */
  failures: Map<string, FailureBucket>
}

export class LoadTally {
  readonly total = new Counts()
  readonly #cells = new Map<string, Cell>()
  readonly #load: LoadSettings
  #recent = new Counts()

  constructor(load: LoadSettings) {
    this.#load = load
  }

  get cells(): Cell[] {
    return [...this.#cells.values()]
  }

  add(task: Task, sample: Sample): void {
    const cell = this.#cellOf(task, sample)
    for (const counts of [this.total, this.#recent, cell.counts]) counts.add(sample)
    if (sample.succeeded) {
      if (sample.durationMs > cell.limits.p95) cell.slow++
      return
    }
    const wording = templateOf(sample.outcome.text)
    const key = cell.failures.has(wording) || cell.failures.size < mostBuckets ? wording : sample.outcome.kind
    const successesBefore = cell.counts.calls - cell.counts.failed
    const bucket = cell.failures.get(key) ?? {
      wording: key,
      successesBefore,
      count: 0,
      example: sample,
      task,
    }
    bucket.count++
    cell.failures.set(key, bucket)
  }

  /** The calls since this was last asked. */
  takeRecent(): Counts {
    const recent = this.#recent
    this.#recent = new Counts()
    return recent
  }

  #cellOf(task: Task, example: Sample): Cell {
    const { transport } = task
    const { skill } = example.call
    const key = `${transport.name} ${skill}`
    let cell = this.#cells.get(key)
    if (!cell) {
      const limits = limitsOf(this.#load, skill)
      cell = {
        skill,
        platform: transport.platform,
        task,
        limits,
        counts: new Counts(),
        slow: 0,
        example,
        failures: new Map(),
      }
      this.#cells.set(key, cell)
    }
    return cell
  }
}

export function commonestFailure(cells: Cell[]): FailureBucket | undefined {
  return cells.flatMap((cell) => [...cell.failures.values()]).sort((a, b) => b.count - a.count)[0]
}
