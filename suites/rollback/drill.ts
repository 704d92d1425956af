import { setTimeout as sleep } from 'node:timers/promises'
import type { RollbackSettings } from '../../harness/core/settings/rollback.ts'
import type { Attempt } from '../../harness/releases/attempt.ts'
import type { Baseline } from './baseline.ts'
import type { RollbackContext } from './codes.ts'
import type { Which } from './probes.ts'
import { takeSnapshot, type Snapshot } from './snapshot.ts'
import type { Deployment } from './deployment.ts'
import type { Timeline } from './timeline.ts'

/** The way to the new version and back. */
export interface Release {
  /** The signal cuts it short. Nothing cuts a revert short but its deadline. */
  deploy(signal: AbortSignal): Promise<Attempt>
  revert(): Promise<Attempt>
}

export interface Drill {
  context: RollbackContext
  settings: RollbackSettings
  release: Release
  deployment: Deployment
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
  const { deployment } = drill
  for (;;) {
    await deployment.restart()
    const upAt = performance.now()
    const snapshot = await look(drill, 'reads')
    if (!deployment.waits || isContent(snapshot) || performance.now() > deadline) return { snapshot, upAt }
    await sleep(pollMs, undefined, { signal })
  }
}

export const look = ({ context, deployment, baseline }: Drill, which: Which): Promise<Snapshot> =>
  takeSnapshot(context, deployment, baseline.probes, which)
