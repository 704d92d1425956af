import { z } from 'zod'
import { adapterSettings } from './adapter.ts'
import type { Case } from './cases.ts'
import { containmentSettings } from './containment.ts'
import { contractSettings } from './contract.ts'
import { coverageSettings } from './coverage.ts'
import { driftSettings } from './drift.ts'
import { loadSettings } from './load.ts'
import { modelSettings } from './model.ts'
import { parserSettings } from './parser.ts'
import { platformSettings } from './platform.ts'
import { regressionSettings } from './regression.ts'
import { rollbackSettings } from './rollback.ts'
import { runSettings } from './run.ts'
import { sessionsSettings } from './sessions.ts'
import { stateSettings } from './state.ts'
import { tracingSettings } from './tracing.ts'
import { upstreamSettings } from './upstream.ts'

export const configSchema = z.strictObject({
  ...runSettings,
  ...adapterSettings,
  ...containmentSettings,
  ...contractSettings,
  ...coverageSettings,
  ...parserSettings,
  ...stateSettings,
  ...sessionsSettings,
  ...tracingSettings,
  ...platformSettings,
  ...upstreamSettings,
  ...modelSettings,
  ...loadSettings,
  ...driftSettings,
  ...regressionSettings,
  ...rollbackSettings,
})

/** A config as the user writes it. */
export type Config = z.input<typeof configSchema>

/** A checked config, with its defaults filled in and its case files read. */
export interface Settings extends Omit<z.output<typeof configSchema>, 'cases' | 'env' | 'seed' | 'shard'> {
  /** The config's folder. Relative paths and commands start there. */
  root: string
  /** The config file, if there is one. */
  configFile?: string
  /** The keys that flags or the API set, over the config file. */
  overridden: string[]
  cases: Case[]
  env: NodeJS.ProcessEnv
  seed: number
  shard?: { index: number; count: number }
}
