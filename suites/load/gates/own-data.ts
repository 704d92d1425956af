import { sumOf } from '../../../harness/evidence/groups.ts'
import type { Task } from '../mix/task.ts'
import type { Cell } from '../traffic/tally.ts'

/** Whether these cells are all reads that the load's own writes gave more to go through. */
export type OwnDataCheck = (cells: Cell[]) => Promise<boolean>

const tries = 5
const leastFactor = 3
const leastMs = 2

/** The quickest of a few, as a busy machine only adds time. */
async function timeAlone(task: Task): Promise<number> {
  const times: number[] = []
  while (times.length < tries) times.push(sumOf(await task.play(), ({ durationMs }) => durationMs))
  return Math.min(...times)
}

/**
 * Times each read before the load. A search of a store that the load has filled is slower alone too, which a read
 * that waits for a lock or a pool is not.
 */
export async function timeReads(tasks: Task[]): Promise<OwnDataCheck> {
  const before = new Map<Task, number>()
  if (tasks.some((task) => task.writes))
    for (const task of tasks.filter(({ writes }) => !writes)) before.set(task, await timeAlone(task))
  return async (cells) => {
    for (const { task } of cells) {
      const beforeMs = before.get(task)
      if (beforeMs === undefined || (await timeAlone(task)) < leastFactor * beforeMs + leastMs) return false
    }
    return true
  }
}
