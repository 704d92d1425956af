import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { snapshotRequests } from '../../suites/parser/snapshot-requests.ts'
import { takeSnapshots } from '../../suites/regression/snapshot.ts'
import { checkConfig } from '../config/index.ts'
import { readConfig, type SettingsSource, type WrittenConfig } from '../config/read.ts'
import type { Config, Settings } from '../core/settings/index.ts'
import type { RunHooks } from '../engine/run-state.ts'
import { withSession } from '../engine/with-session.ts'
import type { GateOptions } from '../index.ts'

/** Two people who record the same code get the same files, so the seed is not drawn. */
const settingsOf = (written: WrittenConfig): Promise<Settings> =>
  checkConfig({ ...written, merged: { ...written.merged, seed: written.merged.seed ?? 1 } })

function record(settings: Settings, hooks: RunHooks): Promise<string[]> {
  // An update chooses no more calls for unchanged code, so a snapshot that was cut short would stay weak.
  if (settings.timeLimit)
    hooks.onEvent?.({ kind: 'notice', text: 'The time limit is for "run". A snapshot is recorded whole.' })
  return takeSnapshots(settings, (work) => withSession(settings, work, hooks), snapshotRequests)
}

/** Records or updates the snapshots, and returns what there is to say about it. */
export async function executeSnapshot(source: SettingsSource, hooks: RunHooks): Promise<string[]> {
  return record(await settingsOf(await readConfig(source)), hooks)
}

/** As `executeSnapshot`, for a gate that has snapshots or asks for them. Any other is left alone. */
export async function updateSnapshots(
  config: Config,
  { root, configFile, ...hooks }: GateOptions,
): Promise<void> {
  const written = await readConfig({ root, configFile: configFile ?? false, overrides: config })
  const settings = await settingsOf(written)
  const isWanted = settings.suites
    ? settings.suites.includes('regression')
    : written.merged.snapshots !== undefined || existsSync(resolve(settings.root, settings.snapshots))
  if (isWanted && settings.against === undefined) await record(settings, hooks)
}
