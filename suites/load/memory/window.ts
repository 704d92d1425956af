import type { SuiteContext } from '../../../harness/core/suite.ts'
import { sumOf } from '../../../harness/evidence/groups.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import type { Sample, Task } from '../mix/task.ts'
import type { Gauge, MemoryUsage } from './reading.ts'

/** A burst of calls between two readings at rest. */
export interface Window {
  calls: number
  grownBytes: number
  /** Of that, what the calls may have been asked to store. */
  storedBytes: number
  example?: Sample
}

export interface Meter {
  gauge: Gauge
  measure(tasks: Task[], calls: number, limitMs: number): Promise<Window>
}

/** A record's id, timestamps and place in an index. It stays under 1 KB, so a leak of that size shows beside it. */
const bytesPerRecord = 700

/** Twice the arguments, as a runtime may take two bytes for a character, or keep a copy to search in. */
function mayStore(context: SuiteContext, { renews }: Task, { call, outcome }: Sample): number {
  const declared = context.settings.load.skills[call.skill]?.stores
  if (declared !== undefined) return declared
  const skill = context.library.skill(call.skill)
  if (!skill || looksReadOnly(skill) || outcome.kind !== 'ok') return 0
  const records = renews ? [...context.knowledge.prerequisites(call.args), call] : [call]
  return sumOf(records, ({ args }) => bytesPerRecord + 2 * JSON.stringify(args).length)
}

export function createMeter(context: SuiteContext, gauge: Gauge, read: () => Promise<MemoryUsage>): Meter {
  let last: number | undefined
  return {
    gauge,
    async measure(tasks, calls, limitMs) {
      const before = last ?? (await read())[gauge.key]
      const window: Window = { calls: 0, grownBytes: 0, storedBytes: 0 }
      const deadline = performance.now() + limitMs
      let started = 0
      const user = async (): Promise<void> => {
        while (started < calls && performance.now() < deadline && !context.signal.aborted) {
          const task = tasks[started++ % tasks.length] as Task
          for (const sample of await task.play()) {
            window.calls++
            window.storedBytes += mayStore(context, task, sample)
            window.example ??= sample
          }
        }
      }
      await Promise.all(Array.from({ length: context.settings.load.users }, user))
      context.signal.throwIfAborted()
      last = (await read())[gauge.key]
      return { ...window, grownBytes: last - before }
    },
  }
}

/** Whether memory grew by more than stored data and the gauge's own noise explain. */
export function grew({ noiseBytes, noisePerCall }: Gauge, window: Window): boolean {
  return window.grownBytes - window.storedBytes > Math.max(noiseBytes, noisePerCall * window.calls)
}
