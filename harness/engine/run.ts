import { existsSync } from 'node:fs'
import { relative } from 'node:path'
import { checkConfig } from '../config/index.ts'
import { readConfig, rootOf, type SettingsSource, type WrittenConfig } from '../config/read.ts'
import { describeTarget } from '../system/target.ts'
import { describeFailure } from '../core/errors.ts'
import { isObject, mapStrings } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { Gate } from './gate.ts'
import { outOf, writeReports, writeUnfinished } from './outputs.ts'
import { replayCommand } from './replay-command.ts'
import { RunState, type RunHooks } from './run-state.ts'
import { secretsOf } from './secret-sources.ts'
import { unlessInterrupted } from './suite-run.ts'
import { verdictOf } from './verdict.ts'

export interface GateResult {
  report: Report
  /** The folder that holds the reports. */
  out: string
}

function emptyReport(): Report {
  return {
    formatVersion: 1,
    verdict: 'error',
    problems: [],
    notes: [],
    seed: 0,
    strict: false,
    startedAt: new Date().toISOString(),
    durationMs: 0,
    target: '',
    invocation: { root: '.', overrides: {} },
    suites: [],
    skills: [],
    findings: [],
  }
}

function invocationOf({ root, configFile, overrides }: WrittenConfig, out: string): Report['invocation'] {
  // Code cannot be stored, and where the reports go is for the replay to say.
  const { out: _out, customSuites: _suites, shard: _shard, trace: _trace, ...kept } = overrides
  const storable = JSON.parse(
    JSON.stringify(kept, (_, value) => (isObject(value) && value.constructor !== Object ? undefined : value)),
  )
  return {
    root: relative(out, root) || '.',
    configFile: configFile && relative(root, configFile),
    overrides: storable,
  }
}

/** Where reports go if the config cannot be read. A mistyped folder is not made for them. */
function fallbackRoot(source: SettingsSource): string {
  return existsSync(rootOf(source)) ? rootOf(source) : (source.root ?? '.')
}

/** Reports a run that could not even begin, in place of whatever an earlier one left. */
export async function reportFalseStart(source: SettingsSource, error: unknown): Promise<void> {
  const { root = fallbackRoot(source), merged = source.overrides } = await readConfig(source).catch(
    (): Partial<WrittenConfig> => ({}),
  )
  await writeReports(outOf(root, merged), { ...emptyReport(), problems: [describeFailure(error)] })
}

/**
 * Runs the gate and writes its reports. Whatever goes wrong, a bad config included, ends as a report whose
 * verdict is `error`. If the reports cannot be written, that is one more problem in the one that is returned.
 */
export async function executeGate(source: SettingsSource, hooks: RunHooks = {}): Promise<GateResult> {
  const started = performance.now()
  const draft = emptyReport()
  let out = outOf(fallbackRoot(source), source.overrides)
  let secrets = secretsOf({})
  try {
    // A config is code, and may end our process before it has said where the reports go.
    const onExit = (): void => void writeUnfinished(out, draft)
    process.on('exit', onExit)
    const written = await unlessInterrupted(hooks.signal, readConfig(source)).finally(() =>
      process.off('exit', onExit),
    )
    out = outOf(written.root, written.merged)
    secrets = secretsOf(written.merged)
    const run = new RunState(await checkConfig(written), hooks)
    const { seed, strict, shard, target } = run.settings
    secrets = run.secrets
    Object.assign(draft, {
      seed,
      strict,
      shard,
      target: describeTarget(target),
      invocation: invocationOf(written, out),
    })
    draft.notes = writeUnfinished(out, mapStrings(draft, secrets.mask))
    await new Gate(run, draft).runSuites(out)
  } catch (error) {
    draft.problems.push(describeFailure(error))
  }
  const report = mapStrings(draft, secrets.mask)
  for (const finding of report.findings) finding.replay = replayCommand(finding.id, report, out)
  report.verdict = verdictOf(report)
  report.durationMs = Math.round(performance.now() - started)
  await writeReports(out, report).catch((error: unknown) => {
    report.problems.push(describeFailure(error))
    report.verdict = verdictOf(report)
  })
  return { report, out }
}
