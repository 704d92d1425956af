import type { Library } from '../core/library.ts'
import type { Report, SkillReport } from '../core/report.ts'
import { onlyStandIn } from '../core/settings/upstream.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { plural } from '../evidence/text.ts'
import { someOf } from '../reporters/format.ts'
import { commonestFailure } from './call-log.ts'
import { globMatcher } from '../evidence/globs.ts'
import { casesToPlay } from './policy.ts'
import type { RunState } from './run-state.ts'

export const noCallMade = 'No call could be made, so no handler was checked. "Not checked" says why.'

/** Where the user asked for a stand-in, or did not ask for fuzzing, a skill whose requests were checked counts too. */
function wasExercised({ name, succeeded, notCalled }: SkillReport, suites: Report['suites']): boolean {
  const ran = (suite: string): Report['suites'][number] | undefined =>
    suites.find((one) => one.name === suite && one.status !== 'skipped')
  const isEnough = !ran('arguments') || notCalled?.includes(onlyStandIn) === true
  return succeeded > 0 || (isEnough && Object.hasOwn(ran('requests')?.skills ?? {}, name))
}

function nothingSucceeded(
  { callLog, explored, settings }: RunState,
  { abilities }: Library,
  { skills, suites }: Report,
): string | undefined {
  if (skills.length === 0 || skills.some((skill) => wasExercised(skill, suites))) return undefined
  const tallies = skills.flatMap(({ name }) => callLog.tallies.get(name) ?? [])
  if (tallies.length === 0)
    return abilities.call && !settings.suites && !settings.shard ? noCallMade : undefined
  if (!explored) return undefined
  const stopped = skills.find(
    ({ name, notCalled }) => notCalled && callLog.tallies.get(name)?.withheld === notCalled,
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
  const first = library.skills[0]!
  const access = library.access(first)
  const reason = skills.some(({ needsAllow }) => needsAllow)
    ? 'Name the skills that are safe to call with --allow'
    : `For ${first.name}, ${access.level === 'none' ? access.reason : 'it is disabled'}. Change that`
  return `No skill may be called, so no handler was checked. ${reason}, or check the declarations alone with --suite contract.`
}

function unmetRequirements({ settings }: RunState, skills: readonly SkillReport[]): string[] {
  const names = skills.map(({ name }) => name)
  return settings.require.flatMap((glob) => {
    const matches = globMatcher([glob])
    const required = skills.filter(({ name }) => matches(name))
    if (required.length === 0) return `"${glob}" in "require" names no skill.${didYouMean(glob, names)}`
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

/** A skill that never succeeded has had only its refusals checked. One shard sees too little to tell. */
export function tooFewSucceeded({
  skills,
  suites,
  strict,
  shard,
}: Pick<Report, 'skills' | 'suites' | 'strict' | 'shard'>): string | undefined {
  if (shard || !suites.some(({ name, status }) => name === 'arguments' && status !== 'skipped'))
    return undefined
  const allowed = skills.filter((skill) => skill.allowed)
  const failing = allowed.filter((skill) => !wasExercised(skill, suites))
  const [first] = failing
  if (!first || (!strict && failing.length * 2 <= allowed.length)) return undefined
  const count = `${allowed.length - failing.length} of ${plural(allowed.length, 'allowed skill')}`
  return [
    `Only ${count} succeeded, and ${strict ? 'with --strict all' : 'at least half'} must. These never did: ${someOf(failing.map(({ name }) => name))}.`,
    `For ${first.name}: ${first.notCalled ?? first.commonestRefusal}`,
    'Supply what they need, add a case that works, or leave them out with --skip.',
  ].join('\n')
}

function casesWithoutHandlers({ settings }: RunState, { abilities }: Library): string[] {
  return !abilities.call && !settings.suites && casesToPlay(settings).length > 0
    ? ['Your cases could not be sent: the target has no handlers.']
    : []
}

/** Ways in which a run with no errors would still have checked too little to pass. */
export function coverageProblems(run: RunState, library: Library, report: Report): string[] {
  const { skills } = report
  return [
    nothingCallable(run, library, skills) ??
      nothingSucceeded(run, library, report) ??
      tooFewSucceeded(report) ??
      [],
    casesWithoutHandlers(run, library),
    unmetRequirements(run, skills),
    unloadedPackages(run, library),
  ].flat()
}
