import type { SuiteContext } from '../../../harness/core/suite.ts'
import type { Scenario, Summary } from '../../../loadtests/plan.ts'
import type { Sample, Task } from '../mix/task.ts'
import { contentionBetween, readCpuTimes } from './contention.ts'
import { openFront } from './front.ts'
import { runK6 } from './k6.ts'
import { LoadTally, type Counts } from './tally.ts'

export interface Death {
  text: string
  platform?: string
  afterCalls: number
  afterMs: number
}

export interface Tick {
  seconds: number
  lengthMs: number
  recent: Counts
  total: Counts
}

export interface Traffic {
  tally: LoadTally
  elapsedMs: number
  /** The tasks that left the mix early, and why. */
  retired: Map<Task, string>
  /** The share of the time for which skillgate's own event loop was busy. */
  ownLoad: number
  /** The share of the machine that other programs held, if it was full. */
  contention: number
  ending: { kind: 'finished'; summary: Summary } | { kind: 'died'; death: Death } | { kind: 'hung' }
}

interface DriveOptions {
  k6: string
  tasks: Task[]
  scenarios: Scenario[]
  onTick(tick: Tick): void
  /** The part of a call's time for which skillgate had stopped the library. */
  pauseWithin?(durationMs: number): number
}

const mostTicks = 120

/**
 * Has k6 drive the mix through a front, and counts what comes back. It ends early if the library dies or
 * hangs, since skillgate then restarts it, and a fresh library would hide the fault.
 */
export async function drive(
  context: SuiteContext,
  { k6, tasks, scenarios, onTick, pauseWithin }: DriveOptions,
): Promise<Traffic> {
  const { load } = context.settings
  const tally = new LoadTally(load)
  const cutShort = new AbortController()
  let startedAt: number | undefined
  let lastAnswerAt = 0
  let death: Death | undefined

  const noteDeath = (text: string, platform?: string): void => {
    death ??= { text, platform, afterCalls: tally.total.calls, afterMs: lastAnswerAt - (startedAt ?? 0) }
    cutShort.abort()
  }
  const count = (task: Task, sample: Sample): void => {
    const { outcome } = sample
    lastAnswerAt = performance.now()
    startedAt ??= lastAnswerAt - sample.durationMs
    sample.durationMs -= pauseWithin?.(sample.durationMs) ?? 0
    if (outcome.kind === 'crashed' && !outcome.oversized) noteDeath(outcome.text, task.transport.platform)
    const hung = outcome.kind === 'timed-out' && !task.transport.platform
    if (hung) cutShort.abort()
    if (hung || (!cutShort.signal.aborted && outcome.kind !== 'withheld')) tally.add(task, sample)
  }
  const front = await openFront(context, tasks, {
    onPlayed: (task, samples) => samples.forEach((sample) => count(task, sample)),
  })

  const cpuBefore = await readCpuTimes(context.library.pids())
  let lastTickAt = performance.now()
  const tick = (): void => {
    const now = performance.now()
    if (startedAt !== undefined) {
      const lengthMs = now - Math.max(lastTickAt, startedAt)
      onTick({ seconds: (now - startedAt) / 1000, lengthMs, recent: tally.takeRecent(), total: tally.total })
    }
    lastTickAt = now
  }
  const ticker = setInterval(tick, Math.max(1000, load.duration / mostTicks))
  const loopBefore = performance.eventLoopUtilization()
  const signal = AbortSignal.any([context.signal, cutShort.signal])
  const summary = await runK6({
    launcher: context.launcher,
    k6,
    plan: { front: front.url, scenarios },
    signal,
  }).finally(() => {
    clearInterval(ticker)
    return front.close()
  })
  context.signal.throwIfAborted()

  // At a low rate, a library can die between calls and be restarted with no call the wiser.
  for (const text of context.library.takeCrashes()) noteDeath(text)
  return {
    tally,
    elapsedMs: lastAnswerAt - (startedAt ?? 0),
    retired: new Map(front.schedulers.flatMap((scheduler) => scheduler.retired)),
    ownLoad: performance.eventLoopUtilization(loopBefore).utilization,
    contention: contentionBetween(cpuBefore, await readCpuTimes(context.library.pids())),
    ending: death ? { kind: 'died', death } : summary ? { kind: 'finished', summary } : { kind: 'hung' },
  }
}
