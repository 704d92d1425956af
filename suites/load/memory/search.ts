import type { LoadSettings } from '../../../harness/core/settings/load.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import type { Task } from '../mix/task.ts'
import { grew, type Meter } from './window.ts'

/** Growth that went on through every window. */
export interface MemoryLeak {
  tasks: Task[]
  skills: string[]
  windows: number
  calls: number
  bytesPerCall: number
  /** Of those, what a call may have been asked to store. */
  storedPerCall: number
  /** The arguments of one of the calls. */
  input: unknown
}

const mostGroups = 12
const mostSuspects = 4
const screeningMs = 1500

/** A bounded cache may hold this much before it counts as a leak. The bytes also keep the machine safe. */
const mostCalls = 250_000
const mostBytes = 128e6

/** For how long one suspect is called: half the run, but no less than caches commonly take to fill. */
export function budgetOf({ duration }: LoadSettings): number {
  return Math.min(Math.max(duration / 2, 10_000), duration, 60_000)
}

/** One group for each skill, or fewer for a large mix. Reads stay apart, lest what writers may store hide a leak. */
function split(tasks: Task[]): Task[][] {
  const skills = [...groupBy(tasks, (task) => task.skills.join()).values()]
  const placed = skills.flatMap((own, at) => own.map((task) => ({ task, group: at % mostGroups })))
  const groups = groupBy(placed, ({ task, group }) => `${task.writes} ${group}`)
  return [...groups.values()].map((group) => group.map(({ task }) => task))
}

/** The smallest groups whose calls make memory grow. When three or more and most do, the cause is shared. */
async function suspectsAmong(meter: Meter, groups: Task[][]): Promise<Task[][]> {
  const growing: Task[][] = []
  for (const group of groups) {
    if (grew(meter.gauge, await meter.measure(group, meter.gauge.calls, screeningMs))) growing.push(group)
  }
  if (growing.length > 2 && growing.length > groups.length / 2) return [growing.flat()]
  const suspects: Task[][] = []
  for (const group of growing.slice(0, mostSuspects)) {
    const parts = split(group)
    const narrowed = parts.length > 1 ? await suspectsAmong(meter, parts) : []
    suspects.push(...(narrowed.length > 0 ? narrowed : [group]))
  }
  return suspects
}

/** A cache stops growing once it is full, and a leak never does. So the windows go on until one is flat. */
async function confirm(meter: Meter, tasks: Task[], budgetMs: number): Promise<MemoryLeak | undefined> {
  const deadline = performance.now() + budgetMs
  let [windows, calls, bytes, stored] = [0, 0, 0, 0]
  let input: unknown
  while (windows < 2 || (performance.now() < deadline && calls < mostCalls && bytes < mostBytes)) {
    // Each is a quarter of all before it, so the last window is late enough to see a cache full.
    const window = await meter.measure(
      tasks,
      Math.max(meter.gauge.calls, calls / 4),
      Math.max(screeningMs, budgetMs / 8),
    )
    if (!grew(meter.gauge, window)) return undefined
    windows++
    calls += window.calls
    bytes += window.grownBytes
    stored += window.storedBytes
    input ??= window.example?.call.args
  }
  const skills = [...new Set(tasks.flatMap((task) => task.skills))]
  return { tasks, skills, windows, calls, bytesPerCall: bytes / calls, storedPerCall: stored / calls, input }
}

/** Calls the skills one by one, to learn which of them the growth comes from and whether it ever stops. */
export async function findLeaks(meter: Meter, tasks: Task[], budgetMs: number): Promise<MemoryLeak[]> {
  const leaks: MemoryLeak[] = []
  for (const suspect of (await suspectsAmong(meter, split(tasks))).slice(0, mostSuspects)) {
    const leak = await confirm(meter, suspect, budgetMs)
    if (leak) leaks.push(leak)
  }
  return leaks
}
