import type { LoadSettings } from '../../harness/core/settings/load.ts'

export interface Limits {
  successRate: number
  p95: number
}

export function limitsOf(load: LoadSettings, skill: string): Limits {
  const own = load.skills[skill]
  return { successRate: own?.successRate ?? load.successRate, p95: own?.p95 ?? load.p95 }
}

/** Memory is judged from here on, and writing skills start here. */
export function warmUpMs(load: LoadSettings): number {
  return Math.min(load.duration / 4, 60_000)
}
