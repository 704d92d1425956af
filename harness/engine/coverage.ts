import { didYouMean } from '../config/issues.ts'
import type { Library } from '../core/library.ts'
import { calledByNoSuite } from '../core/reasons.ts'
import type { SkillReport } from '../core/report.ts'
import type { Skill } from '../core/skill.ts'
import { looksDestructive } from '../evidence/destructive.ts'
import { commonestFailure, type Tally } from './ledger.ts'
import { globMatcher, notAllowed } from './policy.ts'
import type { RunState } from './run-state.ts'

function reportSkill(skill: Skill, library: Library, tally: Tally | undefined): SkillReport {
  const access = library.access(skill)
  const { calls = 0, succeeded = 0 } = tally ?? {}
  const report = { name: skill.name, package: skill.package, calls, succeeded }
  if (skill.disabled) return { ...report, notCalled: 'it is disabled' }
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

export function reportSkills({ ledger }: RunState, library: Library): SkillReport[] {
  const distinct = library.skills.filter((skill) => library.skill(skill.name) === skill)
  return distinct.map((skill) => reportSkill(skill, library, ledger.tallies.get(skill.name)))
}

function nothingSucceeded(
  { ledger, explored }: RunState,
  skills: readonly SkillReport[],
): string | undefined {
  const tallies = skills.flatMap(({ name }) => ledger.tallies.get(name) ?? [])
  if (!explored || tallies.length === 0 || skills.some(({ succeeded }) => succeeded > 0)) return undefined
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

/** Ways in which a run with no errors would still have checked too little to pass. */
export function coverageProblems(run: RunState, library: Library, skills: readonly SkillReport[]): string[] {
  return [
    nothingCallable(run, library, skills) ?? nothingSucceeded(run, skills) ?? [],
    unmetRequirements(run, skills),
  ].flat()
}

/** A misspelt glob silently allows or skips nothing. */
export function idleGlobNotes({ settings }: RunState, { skills }: Library): string[] {
  const names = skills.map(({ name }) => name)
  return (['allow', 'skip'] as const).flatMap((key) =>
    settings[key]
      .filter((glob) => !names.some(globMatcher([glob])))
      .map((glob) => `"${glob}" in "${key}" names no skill.${didYouMean(glob, names)}`),
  )
}
