import { timeRanOut } from '../core/reasons.ts'
import type { Suite } from '../core/suite.ts'

/** A suite's part of the time limit, on the clock of `performance.now()`. */
export interface TimeShare {
  /** When it should have finished. */
  dueAt: number
  /** When it is stopped, since a check that is under way may be worth a little of the next suite's time. */
  stopAt: number
}

export const unlimited: TimeShare = { dueAt: Infinity, stopAt: Infinity }

/** By how much each usually finds. Any other suite counts 1. */
const weights: Record<string, number> = {
  arguments: 8,
  requests: 8,
  regression: 4,
  state: 3,
  search: 2,
  contract: 0.5,
}
/** For ending the library and writing the reports. */
const mostReservedMs = 2000

const weightOf = (suites: readonly Pick<Suite, 'name'>[]): number =>
  suites.reduce((sum, { name }) => sum + (weights[name] ?? 1), 0)

/** When the last suite must have ended, in a run that began at `startedAt`. */
export function endOfWork(startedAt: number, limitMs = Infinity): number {
  return startedAt + limitMs - Math.min(limitMs / 10, mostReservedMs)
}

/**
 * Every suite still to run gets a part of what is left, so what one does not use goes to those after it. Each later
 * one also needs `startMs` for a new instance of the library.
 */
export function shareOf(
  suite: Pick<Suite, 'name'>,
  later: readonly Pick<Suite, 'name'>[],
  endAt: number,
  startMs: number,
  now = performance.now(),
): TimeShare {
  if (endAt === Infinity) return unlimited
  const left = endAt - now - Math.min(later.length * startMs, (endAt - now) / 3)
  const own = (left * weightOf([suite])) / weightOf([suite, ...later])
  const stopAt = now + own + (left - own) / 4
  // A drill that has deployed must get to its revert.
  return { dueAt: now + own * 0.9, stopAt: suite.name === 'rollback' ? Infinity : stopAt }
}

export class TimeRanOut extends Error {
  constructor() {
    super(timeRanOut)
  }
}

/** What `work` gives, unless the moment comes first. */
export async function until<Value>(moment: number, work: Promise<Value>): Promise<Value> {
  if (moment === Infinity) return work
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new TimeRanOut()), Math.max(0, moment - performance.now()))
  })
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}
