import { plural } from '../../../harness/evidence/text.ts'
import type { LoadContext } from '../codes.ts'
import { formatBytes, nameSkills } from '../format.ts'
import { retainedGauge } from '../memory/reading.ts'
import { budgetOf, findLeaks } from '../memory/search.ts'
import type { MemoryWatch } from '../memory/watch.ts'
import { createMeter } from '../memory/window.ts'
import type { Task } from '../mix/task.ts'
import { withUnseenArguments } from '../mix/unseen.ts'

/** Less than this may be a bounded cache that a slow skill had no time to fill. */
const largeCacheBytes = 50e6
/** Nearly any cache holds this many, so growth within them is not even a doubt. */
const smallCacheEntries = 2000

/** The run repeats a few arguments, so its trend says nothing about a cache that is keyed by them. */
export async function judgeCaches(context: LoadContext, watch: MemoryWatch, tasks: Task[]): Promise<void> {
  const { load } = context.settings
  context.progress('looking for a cache with no bound')
  const reads: Task[] = []
  for (const task of tasks) {
    const read = await withUnseenArguments(context, task)
    if (read) reads.push(read)
  }
  const meter = createMeter(context, retainedGauge, () => watch.read())
  const leaks = await findLeaks(meter, reads, budgetOf(load))
  if (watch.restarted) return
  for (const { skills, calls, bytesPerCall, input } of leaks) {
    if (calls < smallCacheEntries) {
      context.notChecked({
        reason: `whether the cache of ${nameSkills(skills)} has a bound: calls were too slow to fill it`,
      })
      continue
    }
    const isSure = bytesPerCall >= load.memory.bytesPerCall && bytesPerCall * calls >= largeCacheBytes
    context.report({
      code: 'memory-leak',
      skill: skills.length === 1 ? skills[0] : undefined,
      place: 'new arguments',
      severity: isSure ? 'error' : 'warning',
      message: `Calls to ${nameSkills(skills)} keep ${formatBytes(bytesPerCall)} for each new set of arguments, and still did after ${plural(calls, 'set')}.`,
      input,
      hint: 'Give the cache a largest size. An expiry alone does not bound it under load.',
    })
  }
}
