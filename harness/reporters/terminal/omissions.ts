import { calledByNoSuite } from '../../core/reasons.ts'
import type { Report } from '../../core/report.ts'
import { groupBy } from '../../evidence/groups.ts'
import { inline, someOf } from '../format.ts'
import { omissionsOf, type Omission } from '../omissions.ts'
import { paint } from './style.ts'

const mostPerSuite = 20

function renderOmission({ suite, skills, reason, flags }: Omission): string {
  if (flags) return `  ${reason}\n    ${inline(flags)}`
  return `  ${inline([suite, someOf(skills), reason].filter(Boolean).join(': '))}`
}

function renderFirst(omissions: readonly Omission[]): string[] {
  const lines = omissions.slice(0, mostPerSuite).map(renderOmission)
  const left = omissions.length - lines.length
  return left > 0 ? [...lines, `  and ${left} more in the reports`] : lines
}

export function renderOmissions(report: Report): string | undefined {
  // Whoever names only suites that make no call knows that none was made.
  const skills = report.skills.filter(({ notCalled }) => notCalled !== calledByNoSuite)
  const bySuite = groupBy(omissionsOf({ ...report, skills }), ({ suite }) => suite)
  const lines = [...bySuite.values()].flatMap(renderFirst)
  return lines.length > 0 ? [paint.bold('Not checked'), ...lines].join('\n') : undefined
}
