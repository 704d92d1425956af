import pidtree from 'pidtree'
import pidusage from 'pidusage'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { sumOf } from '../../../harness/evidence/groups.ts'

/** Bytes over the whole process tree. Each process is in one of the two. */
export interface MemoryUsage {
  /** In use after a forced collection, for the processes whose runtime shows that. */
  retained: number
  /** The RSS of the others. */
  resident: number
}

/** A way to measure, and how much it moves by itself. */
export interface Gauge {
  key: keyof MemoryUsage
  label: string
  /** Growth in one window that shows nothing. */
  noiseBytes: number
  /** Growth for each call that shows nothing. */
  noisePerCall: number
  /** The calls of the first window. */
  calls: number
}

export const retainedGauge: Gauge = {
  key: 'retained',
  label: 'retained memory',
  noiseBytes: 96_000,
  noisePerCall: 32,
  calls: 3000,
}

export const gauges: Gauge[] = [
  retainedGauge,
  { key: 'resident', label: 'RSS', noiseBytes: 1_000_000, noisePerCall: 128, calls: 16_000 },
]

/** A process and its descendants, or none if it has ended. */
export const treeOf = (pid: number): Promise<number[]> => pidtree(pid, { root: true }).catch(() => [])

/** A process may end between being listed and being measured. */
async function residentBytes(pid: number): Promise<number> {
  return pidusage(pid).then(
    ({ memory }) => memory,
    () => 0,
  )
}

export async function readMemory(context: SuiteContext, roots: number[]): Promise<MemoryUsage> {
  const trees = await Promise.all(roots.map(treeOf))
  const pids = new Set(trees.flat())
  const shown = (await context.instruments.retainedMemory()).filter(({ pid }) => pids.delete(pid))
  const others = await Promise.all([...pids].map(residentBytes))
  pidusage.clear()
  return { retained: sumOf(shown, ({ bytes }) => bytes), resident: sumOf(others, (bytes) => bytes) }
}
