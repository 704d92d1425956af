import { didYouMean } from '../evidence/did-you-mean.ts'
import type { Library } from '../core/library.ts'
import { calledByNoSuite } from '../core/reasons.ts'
import type { SkillReport, SuiteReport } from '../core/report.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import { looksDestructive, looksReadOnly } from '../evidence/destructive.ts'
import { shellWord } from '../evidence/text.ts'
import { commonestFailure, type Tally } from './ledger.ts'
import { globMatcher, notAllowed } from './policy.ts'
import type { RunState } from './run-state.ts'

export const noCallMade = 'No call could be made, so no handler was checked. "Not checked" says why.'

function reportSkill(
  skill: Skill,
  library: Library,
  tally: Tally | undefined,
  wouldCall: boolean,
): SkillReport {
  const access = library.access(skill)
  const { calls = 0, succeeded = 0 } = tally ?? {}
  const report = { name: skill.name, package: skill.package, calls, succeeded }
  if (skill.disabled) return { ...report, notCalled: 'it is disabled' }
  if (!wouldCall) return { ...report, notCalled: calledByNoSuite }
  if (access.level !== 'generated') {
    const needsAllow =
      access.reason !== notAllowed ? undefined : looksDestructive(skill) ? 'destructive' : 'plain'
    if (calls === 0) return { ...report, notCalled: access.reason, needsAllow }
    return {
      ...report,
      needsAllow,
      commonestRefusal: tally && succeeded === 0 ? commonestFailure([tally]) : undefined,
    }
  }
  if (succeeded > 0) return report
  return {
    ...report,
    notCalled: tally?.withheld ?? (calls === 0 ? calledByNoSuite : undefined),
    commonestRefusal: tally && commonestFailure([tally]),
  }
}

export function reportSkills(
  { ledger, settings }: RunState,
  library: Library,
  suites: readonly SuiteReport[],
): SkillReport[] {
  // When the named suites concluded without a call, as `contract` does, no `--allow` would add anything.
  const wouldCall =
    !settings.suites ||
    settings.require.length > 0 ||
    ledger.tallies.size > 0 ||
    suites.some(({ status }) => status === 'errored')
  const distinct = library.skills.filter((skill) => library.skill(skill.name) === skill)
  return distinct.map((skill) => reportSkill(skill, library, ledger.tallies.get(skill.name), wouldCall))
}

function nothingSucceeded(
  { ledger, explored, settings }: RunState,
  { abilities }: Library,
  skills: readonly SkillReport[],
): string | undefined {
  if (skills.length === 0 || skills.some(({ succeeded }) => succeeded > 0)) return undefined
  const tallies = skills.flatMap(({ name }) => ledger.tallies.get(name) ?? [])
  if (tallies.length === 0)
    return abilities.call && !settings.suites && !settings.shard ? noCallMade : undefined
  if (!explored) return undefined
  const stopped = skills.find(
    ({ name, notCalled }) => notCalled && ledger.tallies.get(name)?.withheld === notCalled,
  )
  if (stopped)
    return `No call succeeded, so no handler was checked. ${stopped.name} was not exercised: ${stopped.notCalled}.`
  return `No call succeeded, so no handler was checked. The commonest refusal was: ${commonestFailure(tallies)}`
}

function nothingCallable(
  { settings }: RunState,
  library: Library,
  skills: readonly SkillReport[],
): string | undefined {
  const { abilities, info } = library
  if (skills.length === 0)
    return abilities.parse || abilities.parseArguments || info.packages?.length
      ? undefined
      : 'The library declares no skills.'
  if (settings.suites || !abilities.call) return undefined
  if (library.skills.some((skill) => !skill.disabled && library.access(skill).level !== 'none'))
    return undefined
  const reason = skills.some(({ needsAllow }) => needsAllow)
    ? 'Name the skills that are safe to call with --allow'
    : `For ${skills[0]?.name}, ${skills[0]?.notCalled}. Change that`
  return `No skill may be called, so no handler was checked. ${reason}, or check the declarations alone with --suite contract.`
}

function unmetRequirements({ settings }: RunState, skills: readonly SkillReport[]): string[] {
  return settings.require.flatMap((glob) => {
    const matches = globMatcher([glob])
    const required = skills.filter(({ name }) => matches(name))
    if (required.length === 0)
      return `"${glob}" in "require" names no skill.${didYouMean(
        glob,
        skills.map(({ name }) => name),
      )}`
    return required
      .filter(({ succeeded }) => succeeded === 0)
      .map(
        ({ name, notCalled, commonestRefusal }) =>
          `${name} is required, but never succeeded: ${notCalled ?? commonestRefusal}`,
      )
  })
}

/** `contract` makes findings of these. Without it, their skills would be missing in silence. */
function unloadedPackages({ settings }: RunState, { info }: Library): string[] {
  if (!settings.suites || settings.suites.includes('contract')) return []
  return (info.packages ?? []).flatMap((one) =>
    one.kind === 'package' && !one.skills.ok
      ? `The package ${one.label} was not checked. ${one.skills.reason}`
      : [],
  )
}

/** Ways in which a run with no errors would still have checked too little to pass. */
export function coverageProblems(run: RunState, library: Library, skills: readonly SkillReport[]): string[] {
  return [
    nothingCallable(run, library, skills) ?? nothingSucceeded(run, library, skills) ?? [],
    unmetRequirements(run, skills),
    unloadedPackages(run, library),
  ].flat()
}

/** A misspelt glob silently allows or skips nothing. */
export function idleGlobNotes({ settings }: RunState, { skills }: Library): string[] {
  const names = skills.map(({ name }) => name)
  return (['allow', 'readOnly', 'skip'] as const).flatMap((key) =>
    settings[key]
      .filter((glob) => !names.some(globMatcher([glob])))
      .map((glob) => `"${glob}" in "${key}" names no skill.${didYouMean(glob, names)}`),
  )
}

/** A skill that does not say that it only reads gets no id from existing data, which may be why it never succeeded. */
export function readOnlyNotes({ ledger }: RunState, { callable }: Library): string[] {
  const flags = callable
    .filter((skill) => mayWrite(skill) && looksReadOnly(skill))
    .filter(({ name }) => ledger.tallies.get(name)?.succeeded === 0 && !ledger.tallies.get(name)?.withheld)
    .map(({ name }) => `--read-only ${shellWord(name)}`)
  return flags.length > 0
    ? [
        `Some skills that never succeeded may need ids from existing data. If they change nothing, add: ${flags.slice(0, 25).join(' ')}`,
      ]
    : []
}
