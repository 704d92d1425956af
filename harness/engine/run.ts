import { existsSync } from 'node:fs'
import { attribute } from '../causes/index.ts'
import { checkConfig } from '../config/index.ts'
import { readConfig, rootOf, type SettingsSource, type WrittenConfig } from '../config/read.ts'
import { describeTarget } from '../system/target.ts'
import { describeFailure } from '../core/errors.ts'
import { mapStrings } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { coverageOfRun } from '../coverage/index.ts'
import { Gate } from './gate.ts'
import { invocationOf } from './invocation.ts'
import { outOf, writeReports, writeUnfinished } from './outputs.ts'
import { replayCommand } from './replay-command.ts'
import { RunState, type RunHooks } from './run-state.ts'
import { secretsOf } from './secret-sources.ts'
import { unlessInterrupted } from './suite-run.ts'
import { Trace } from './trace.ts'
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

/** Where reports go if the config cannot be read. A mistyped folder is not made for them. */
function fallbackRoot(source: SettingsSource): string {
  return existsSync(rootOf(source)) ? rootOf(source) : (source.root ?? '.')
}

/** Reports a run that could not even begin, in place of whatever an earlier one left. */
export async function reportFalseStart(source: SettingsSource, error: unknown): Promise<void> {
  const { root = fallbackRoot(source), merged = source.overrides } = await readConfig(source).catch(
    (): Partial<WrittenConfig> => ({}),
  )
  const problem = secretsOf(merged).mask(describeFailure(error))
  writeReports(outOf(root, merged), { ...emptyReport(), problems: [problem] })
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
  let trace: Trace | undefined
  const attachments = new Map<string, string>()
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
      invocation: invocationOf(written, out, secrets),
    })
    if (run.settings.trace) trace = new Trace(out, secrets.mask)
    draft.notes = writeUnfinished(out, mapStrings(draft, secrets.mask), trace)
    await new Gate(run, draft, started).runSuites(trace)
    const coverage = await coverageOfRun(run.settings)
    attribute(draft.findings, run.settings, coverage)
    draft.coverage = coverage?.totals
    for (const skill of draft.skills) {
      const handler = coverage?.skills.get(skill.name)
      if (handler) skill.coverage = { branches: handler.branches, neverRun: handler.neverRun }
    }
    if (coverage) attachments.set('lcov.info', coverage.lcov)
  } catch (error) {
    draft.problems.push(describeFailure(error))
  }
  const report = mapStrings(draft, secrets.mask)
  for (const finding of report.findings) finding.replay = replayCommand(finding.id, out)
  report.verdict = verdictOf(report)
  report.durationMs = Math.round(performance.now() - started)
  try {
    writeReports(out, report, { trace, attachments })
  } catch (error) {
    report.problems.push(describeFailure(error))
    report.verdict = verdictOf(report)
  }
  return { report, out }
}
