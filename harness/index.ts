import { isObject } from './core/json.ts'
import type { Report } from './core/report.ts'
import type { Config } from './core/settings/index.ts'
import type { RunHooks } from './engine/run-state.ts'

export type { ParsedCall, SkillAdapter } from './core/adapter.ts'
export type { Call, Outcome } from './core/call.ts'
export { GateError } from './core/errors.ts'
export type { CodeInfo, Finding, FindingDraft, Severity } from './core/finding.ts'
export type { SkillInputs } from './core/inputs.ts'
export { defineInvariant, type AnsweredCall, type Invariant } from './core/invariant.ts'
export type { Library } from './core/library.ts'
export {
  definePlatform,
  type DiscordCommand,
  type PlatformDefinition,
  type SlackCommand,
} from './core/platform.ts'
export type { Exhibit, GateEvent, Report, SkillReport, SuiteReport, Verdict } from './core/report.ts'
export type { Config } from './core/settings/index.ts'
export type { Skill } from './core/skill.ts'
export { defineSuite, type Suite, type SuiteContext } from './core/suite.ts'

/** Gives a config its type. */
export function defineConfig(config: Config): Config {
  return config
}

export interface GateOptions extends RunHooks {
  /** Where the config's paths and commands start. The default is the current folder. */
  root?: string
  /** A config file for `config` to be laid over. None is read unless it is named. */
  configFile?: string
}

/**
 * Runs the gate as `skillgate run` does, writes its reports and prints nothing. A bad config or a library that
 * does not start gives the verdict `error`, with the cause in `problems`.
 *
 * @example
 * const report = await runGate({ target: './tools.ts', allow: ['get_*'] })
 * if (report.verdict !== 'pass') process.exitCode = 1
 */
export async function runGate(
  config: Config = {},
  { root, configFile, ...hooks }: GateOptions = {},
): Promise<Report> {
  if (!isObject(config))
    throw new TypeError("runGate takes a config, as in runGate({ target: './tools.ts' }).")
  const { executeGate } = await import('./engine/run.ts')
  const { report } = await executeGate({ root, configFile: configFile ?? false, overrides: config }, hooks)
  return report
}
