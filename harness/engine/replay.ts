import { join, resolve } from 'node:path'
import { checkConfig } from '../config/index.ts'
import { readConfig, type SettingsSource } from '../config/read.ts'
import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import { mapStrings } from '../core/json.ts'
import { nothingToCheck } from '../core/reasons.ts'
import type { Report } from '../core/report.ts'
import type { SuiteContext } from '../core/suite.ts'
import { idsOf } from './accepted.ts'
import { situationOf } from './context.ts'
import { overridesFor } from './invocation.ts'
import { commonestFailure } from './call-log.ts'
import { reportFile } from './outputs.ts'
import { knownSuites } from './plan.ts'
import { reproducerOf } from './recheck.ts'
import { RunState, type RunHooks } from './run-state.ts'
import type { Session } from './session.ts'
import { lastReport } from './stored-report.ts'
import { runSuite } from './suite-run.ts'
import { inSession } from './with-session.ts'

export interface Replayed {
  original: Finding
  /** The finding as it is now, if it still holds. */
  again: Finding | undefined
}

const notReplayed = (reason: string): GateError => new GateError(`It could not be replayed: ${reason}`)

/** A finding is not gone just because its handler is now out of reach, as with an expired token. */
function whyUnreached(
  finding: Finding,
  { skills }: Report,
  { callLog }: RunState,
  { library }: Session,
): string | undefined {
  const before = skills.find(({ name }) => name === finding.skill)
  const skill = before && library.skill(before.name)
  if (!skill || before.calls === 0) return undefined
  if (library.access(skill).level === 'none') return `${skill.name} may not be called now.`
  const now = callLog.tallies.get(skill.name)
  return now?.succeeded === 0 && before.succeeded > 0
    ? `${skill.name} no longer succeeds at all: ${now.withheld ?? commonestFailure([now])}`
    : undefined
}

/** Looks for one finding of the last run again, in a new instance of the library. Writes no report. */
export async function replayFinding(id: string, source: SettingsSource, hooks: RunHooks): Promise<Replayed> {
  const { report, out, config } = await lastReport(source)
  const original = report.findings.find((finding) => finding.id === id.toLowerCase())
  if (!original) throw new GateError(`${join(out, reportFile)} has no finding ${id}.`)

  const root = resolve(out, report.invocation.root)
  const configFile = source.configFile ?? report.invocation.configFile ?? false
  // A skill that the config has come to skip since the run is not called again.
  const overrides = overridesFor(report, { ...source.overrides, skip: config.skip })
  const settings = await checkConfig(await readConfig({ root, configFile, overrides }))
  const suite = knownSuites(settings).find(({ name }) => name === original.suite)
  if (!suite) throw new GateError(`The config has no suite "${original.suite}" any more.`)

  const search = (
    work?: (context: SuiteContext, finding: Finding) => Promise<void>,
  ): Promise<Finding | undefined> => {
    const run = new RunState({ ...settings, shard: undefined }, hooks)
    // A suite that spans brought on can run again before any has arrived.
    run.spansArrived = true
    return inSession(run, async (session) => {
      const finding = mapStrings(original, session.placeholders.expand)
      const named = settings.all || settings.suites !== undefined
      const lack = suite.unavailable?.(situationOf(run, session, named))
      const isDeclared = original.skill === undefined || session.library.skill(original.skill)
      if (lack && (isDeclared || !suite.bySkill)) throw notReplayed(lack)
      const ran = await runSuite(
        run,
        session,
        { suite, named, onlySkill: original.skill },
        work && ((context) => work(context, finding)),
      )
      const again = ran.findings.find((found) => idsOf(found).includes(original.id))
      if (again || work) return again
      const doubt = ran.report.reason === nothingToCheck ? undefined : ran.report.reason
      const obstacle = doubt ?? whyUnreached(original, report, run, session)
      if (obstacle) throw notReplayed(obstacle)
      return undefined
    })
  }
  // The recorded calls are quickest. Only the whole suite, with the same seed, can show that it is gone.
  const direct =
    original.skill === undefined && !(original.code in suite.codes)
      ? undefined
      : reproducerOf({ suite }, original.code)
  return { original, again: (direct && (await search(direct))) ?? (await search()) }
}
