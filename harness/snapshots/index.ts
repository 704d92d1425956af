import { snapshotRequests } from '../../suites/parser/snapshot-requests.ts'
import { takeSnapshots } from '../../suites/regression/snapshot.ts'
import { checkConfig } from '../config/index.ts'
import { readConfig, type SettingsSource } from '../config/read.ts'
import type { RunHooks } from '../engine/run-state.ts'
import { withSession } from '../engine/with-session.ts'

/** Records or updates the snapshots, and returns what there is to say about it. */
export async function executeSnapshot(source: SettingsSource, hooks: RunHooks): Promise<string[]> {
  const written = await readConfig(source)
  // Two people who record the same code get the same files.
  const settings = await checkConfig({
    ...written,
    merged: { ...written.merged, seed: written.merged.seed ?? 1 },
  })
  return takeSnapshots(settings, (work) => withSession(settings, work, hooks), snapshotRequests)
}
