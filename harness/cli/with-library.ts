import { loadSettings } from '../config/index.ts'
import type { SettingsSource } from '../config/read.ts'
import type { SuiteContext } from '../core/suite.ts'
import { withSession } from '../engine/with-session.ts'
import { terminalHooks } from './hooks.ts'

/** Starts the configured library for a command that is no run of the gate. */
export async function withLibrary<Result>(
  source: SettingsSource,
  work: (context: SuiteContext) => Promise<Result>,
): Promise<Result> {
  return withSession(await loadSettings(source), work, terminalHooks())
}
