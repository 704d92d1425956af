import { join, resolve } from 'node:path'
import { checkConfig } from '../config/index.ts'
import { envAsObject, readConfig, type SettingsSource } from '../config/read.ts'
import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import { isObject, mapStrings, type JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import type { SuiteContext } from '../core/suite.ts'
import { engineCodes } from './codes.ts'
import { lastReport, reportFile } from './outputs.ts'
import { knownSuites } from './plan.ts'
import { RunState, type RunHooks } from './run-state.ts'
import { holdsMask } from './secrets.ts'
import { runSuite } from './suite-run.ts'
import { inSession } from './with-session.ts'

export interface Replayed {
  original: Finding
  /** The finding as it is now, if it still holds. */
  again: Finding | undefined
}

/** The run's own overrides under the replay's. A secret was not stored, so it is taken from this environment. */
function overridesFor({ invocation, seed }: Report, given: JsonObject): JsonObject {
  const stored = invocation.overrides
  const typed = { ...(envAsObject(given.env) as JsonObject) }
  const written = Array.isArray(stored.env)
    ? stored.env.map(String)
    : Object.entries(stored.env ?? {}).map((entry) => entry.join('='))
  const entries = written
    .map((entry) => ({ entry, name: entry.split('=')[0] ?? '' }))
    .filter(({ name }) => !(name in typed))
  const env = {
    ...(envAsObject(entries.map(({ entry, name }) => (holdsMask(entry) ? name : entry))) as JsonObject),
    ...typed,
  }
  const headers = {
    ...(isObject(stored.headers) ? stored.headers : {}),
    ...(isObject(given.headers) ? given.headers : {}),
  }
  const overrides = { ...stored, seed, ...given, env, headers }
  if (holdsMask(JSON.stringify(overrides))) {
    throw new GateError(
      'The run was given a secret that its report does not hold. Give it again: with --header, --target or after "--".',
    )
  }
  return overrides
}

async function repeatCall(
  { knowledge, library }: SuiteContext,
  { skill = '', input, reproduction }: Finding,
): Promise<void> {
  await library.call({ skill, args: await knowledge.recreate(reproduction?.before ?? [], input) })
}

/** Looks for one finding of the last run again, in a new instance of the library. Writes no report. */
export async function replayFinding(id: string, source: SettingsSource, hooks: RunHooks): Promise<Replayed> {
  const { report, out } = await lastReport(source)
  const original = report.findings.find((finding) => finding.id === id.toLowerCase())
  if (!original) throw new GateError(`${join(out, reportFile)} has no finding ${id}.`)

  const root = resolve(out, report.invocation.root)
  const configFile = source.configFile ?? report.invocation.configFile ?? false
  const settings = await checkConfig(
    await readConfig({ root, configFile, overrides: overridesFor(report, source.overrides) }),
  )
  const suite = knownSuites(settings).find(({ name }) => name === original.suite)
  if (!suite) throw new GateError(`The config has no suite "${original.suite}" any more.`)

  const search = (
    work?: (context: SuiteContext, finding: Finding) => Promise<void>,
  ): Promise<Finding | undefined> => {
    const run = new RunState({ ...settings, shard: undefined }, hooks)
    return inSession(run, async (session) => {
      const finding = mapStrings(original, session.placeholders.expand)
      const named = settings.all || settings.suites !== undefined
      const ran = await runSuite(
        run,
        session,
        { suite, named, onlySkill: original.skill },
        work && ((context) => work(context, finding)),
      )
      const again = ran.findings.find((found) => found.id === original.id)
      const skill = original.skill === undefined ? undefined : session.library.skill(original.skill)
      const unreached =
        skill &&
        report.skills.some(({ name, calls }) => name === skill.name && calls > 0) &&
        session.library.access(skill).level === 'none'
      if (again || work) return again
      if (ran.report.status === 'errored')
        throw new GateError(`It could not be replayed: ${ran.report.reason}`)
      if (unreached) throw new GateError(`It could not be replayed: ${skill.name} may not be called now.`)
      return undefined
    })
  }
  // The recorded calls are quickest. Only the whole suite, with the same seed, can show that it is gone.
  const direct = original.code in engineCodes ? repeatCall : suite.replay?.bind(suite)
  return { original, again: (direct && (await search(direct))) ?? (await search()) }
}
