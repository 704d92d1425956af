import { setTimeout as sleep } from 'node:timers/promises'
import type { RollbackSettings } from '../../harness/core/settings/rollback.ts'
import type { Baseline } from './baseline.ts'
import type { RollbackContext } from './codes.ts'
import type { Which } from './probes.ts'
import type { Release } from './release.ts'
import { takeSnapshot, type Snapshot } from './snapshot.ts'
import type { Stage } from './stage.ts'
import type { Timeline } from './timeline.ts'

export interface Drill {
  context: RollbackContext
  settings: RollbackSettings
  release: Release
  stage: Stage
  timeline: Timeline
  baseline: Baseline
}

const pollMs = 250

/**
 * Restarts the library and looks at it with reads alone. Where skillgate can only wait, it looks again until
 * it is content or the deadline is past. `upAt` is when the last look began.
 */
export async function awaitVersion(
  drill: Drill,
  deadline: number,
  isContent: (snapshot: Snapshot) => boolean,
  signal?: AbortSignal,
): Promise<{ snapshot: Snapshot; upAt: number }> {
  const { stage } = drill
  for (;;) {
    await stage.restart()
    const upAt = performance.now()
    const snapshot = await look(drill, 'reads')
    if (!stage.waits || isContent(snapshot) || performance.now() > deadline) return { snapshot, upAt }
    await sleep(pollMs, undefined, { signal })
  }
}

export const look = ({ context, stage, baseline }: Drill, which: Which): Promise<Snapshot> =>
  takeSnapshot(context, stage, baseline.probes, which)
