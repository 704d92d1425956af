import { failsGate, type Finding } from '../core/finding.ts'
import type { Report, SuiteReport, Verdict } from '../core/report.ts'
import type { Settings } from '../core/settings/index.ts'
import { globMatcher } from '../evidence/globs.ts'

export const exitCodes: Record<Verdict, number> = { pass: 0, fail: 1, error: 2 }

/** The findings with the config's `severity` rules applied. */
export function reweigh(findings: readonly Finding[], rules: Settings['severity']): Finding[] {
  const matchers = rules.map(({ code, skill, level }) => ({
    level,
    code: globMatcher([code]),
    skill: skill && globMatcher([skill]),
  }))
  return findings.flatMap((finding) => {
    const rule = matchers.findLast(
      ({ code, skill }) =>
        code(finding.code) && (!skill || (finding.skill !== undefined && skill(finding.skill))),
    )
    return rule?.level === 'off' ? [] : { ...finding, severity: rule?.level ?? finding.severity }
  })
}

export function withStatus(suite: SuiteReport, findings: readonly Finding[], strict: boolean): SuiteReport {
  return findings.some((finding) => finding.suite === suite.name && failsGate(finding, strict))
    ? { ...suite, status: 'failed' }
    : suite
}

/** A failure takes precedence: it is known whatever else could not be checked. */
export function verdictOf({
  findings,
  problems,
  strict,
}: Pick<Report, 'findings' | 'problems' | 'strict'>): Verdict {
  if (findings.some((finding) => failsGate(finding, strict))) return 'fail'
  return problems.length > 0 ? 'error' : 'pass'
}
