import type { Library } from '../core/library.ts'
import { calledByNoSuite } from '../core/reasons.ts'
import type { SkillReport, SuiteReport } from '../core/report.ts'
import type { Skill } from '../core/skill.ts'
import { looksDestructive } from '../inference/effects.ts'
import { commonestFailure, type Tally } from './call-log.ts'
import { notAllowed } from './policy.ts'
import type { RunState } from './run-state.ts'

function reportSkill(
  skill: Skill,
  library: Library,
  tally: Tally | undefined,
  wouldCall: boolean,
  isIsolated: boolean,
): SkillReport {
  const access = library.access(skill)
  const { calls = 0, succeeded = 0 } = tally ?? {}
  const allowed = !skill.disabled && access.level === 'generated'
  const report = { name: skill.name, package: skill.package, allowed, calls, succeeded }
  if (skill.disabled) return { ...report, notCalled: 'it is disabled' }
  if (!wouldCall) return { ...report, notCalled: calledByNoSuite }
  if (access.level !== 'generated') {
    const kind = isIsolated ? 'contained' : looksDestructive(skill) ? 'destructive' : 'plain'
    const needsAllow = access.reason === notAllowed ? kind : undefined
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

/** For each skill, how often it was called and succeeded, or why it did not. */
export function reportSkills(
  { callLog, settings }: RunState,
  library: Library,
  suites: readonly SuiteReport[],
  isIsolated: boolean,
): SkillReport[] {
  // When the named suites concluded without a call, as `contract` does, no `--allow` would add anything.
  const wouldCall =
    !settings.suites ||
    settings.require.length > 0 ||
    callLog.tallies.size > 0 ||
    suites.some(({ status }) => status === 'errored')
  const distinct = library.skills.filter((skill) => library.skill(skill.name) === skill)
  return distinct.map((skill) =>
    reportSkill(skill, library, callLog.tallies.get(skill.name), wouldCall, isIsolated),
  )
}
