import { readdir, readFile } from 'node:fs/promises'
import { cpus } from 'node:os'
import { treeOf } from '../memory/reading.ts'

/** In milliseconds, over all cores. */
export interface CpuTimes {
  idle: number
  busy: number
  /** Spent by skillgate and all that it has started. */
  ours: number
  /** For how long the library's threads were ready to run and had no core. */
  waited: number
}

const msPerTick = 10
/** With more than this to spare, nothing had to wait long for a core. */
const mostIdleShare = 0.1
/** Of one core. A library that waits less for one is slow for a reason of its own, such as a lock. */
const leastWaitShare = 0.1

/** With that of the children which it has waited for. */
async function cpuMsOf(pid: number): Promise<number> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '')
  const [utimeAt, cstimeAt] = [11, 14]
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return fields.slice(utimeAt, cstimeAt + 1).reduce((sum, ticks) => sum + Number(ticks) * msPerTick, 0)
}

async function waitedMsOf(pid: number): Promise<number> {
  let nanoseconds = 0
  for (const thread of await readdir(`/proc/${pid}/task`).catch(() => [])) {
    const stat = await readFile(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').catch(() => '')
    nanoseconds += Number(stat.split(' ')[1] ?? 0)
  }
  return nanoseconds / 1e6
}

/** Only Linux tells these. */
export async function readCpuTimes(libraryPids: readonly number[]): Promise<CpuTimes | undefined> {
  if (process.platform !== 'linux') return undefined
  const [pids = [], ...library] = await Promise.all([process.pid, ...libraryPids].map(treeOf))
  const times = { idle: 0, busy: 0, ours: 0, waited: 0 }
  for (const pid of new Set(library.flat())) times.waited += await waitedMsOf(pid)
  for (const ms of await Promise.all(pids.map(cpuMsOf))) times.ours += ms
  for (const { idle, user, nice, sys, irq } of cpus().map((core) => core.times)) {
    times.idle += idle
    times.busy += user + nice + sys + irq
  }
  return times
}

/** The share of a full machine that other programs held between two readings, if the library had to wait for them. */
export function contentionBetween(before: CpuTimes | undefined, after: CpuTimes | undefined): number {
  if (!before || !after) return 0
  const [idle, busy, ours] = [after.idle - before.idle, after.busy - before.busy, after.ours - before.ours]
  const whole = idle + busy
  const hasWaited = after.waited - before.waited > (whole / cpus().length) * leastWaitShare
  return hasWaited && idle < whole * mostIdleShare ? Math.max(0, (busy - ours) / whole) : 0
}
