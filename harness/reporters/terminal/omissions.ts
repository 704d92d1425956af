import { calledByNoSuite } from '../../core/reasons.ts'
import type { Report } from '../../core/report.ts'
import { inline, namesWithin } from '../format.ts'
import { omissionsOf, type Omission } from '../omissions.ts'
import { cut, firstOf, paint, screenWidth } from './style.ts'

const mostGaps = 5
const mostNotes = 6

function renderOmission({ suite, skills, reason, flags }: Omission, verbose: boolean): string {
  if (flags) return `  ${reason}\n    ${inline(flags)}`
  const names = namesWithin(skills, verbose ? Infinity : 36)
  return `  ${inline([suite, names, reason].filter(Boolean).join(': '))}`
}

export function renderOmissions(report: Report, verbose: boolean): string | undefined {
  // Whoever names only suites that make no call knows that none was made.
  const skills = report.skills.filter(({ notCalled }) => notCalled !== calledByNoSuite)
  const all = omissionsOf({ ...report, skills })
  // What concerns the whole run asks for a step of the user's, and is not cut off.
  const isNote = ({ suite, skills, flags }: Omission): boolean =>
    Boolean(flags) || (!suite && skills.length === 0)
  const notes = all.filter(isNote).map((one) => renderOmission(one, verbose))
  const gaps = all.filter((one) => !isNote(one)).map((one) => renderOmission(one, verbose))
  const lines = verbose
    ? [...notes, ...gaps]
    : [
        ...firstOf(notes, mostNotes, '  '),
        ...firstOf(
          gaps.map((line) => cut(line, screenWidth * (gaps.length > 2 ? 1 : 2))),
          mostGaps,
          '  ',
        ),
      ]
  return lines.length > 0 ? [paint.bold('Not checked'), ...lines].join('\n') : undefined
}
