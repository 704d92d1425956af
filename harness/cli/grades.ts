import type { GradedLine, GradeReport } from '../../suites/errors/grade-file.ts'
import { groupBy } from '../evidence/groups.ts'
import { clip, plural } from '../evidence/text.ts'
import { inline } from '../reporters/format.ts'
import { paint } from '../reporters/terminal/style.ts'

const labels = { error: paint.red('error  '), warning: paint.yellow('warning'), pass: paint.green('pass   ') }

function renderLine({ line, message, grade, finding, judge }: GradedLine): string[] {
  const details = [
    finding && `${finding.reason} (${finding.code})`,
    judge && `Judge, ${judge.grade}/5: ${judge.reason}`,
  ]
  if (judge && judge.grade < 5) details.push(`Rewrite: ${judge.rewrite}`)
  return [
    `${labels[finding?.severity ?? 'pass']} ${grade}/5  line ${line}: ${inline(clip(message, 200))}`,
    ...details.flatMap((detail) => (detail ? paint.dim(`${' '.repeat(13)}${inline(detail)}`) : [])),
  ]
}

/** What `skillgate grade` prints. */
export function renderGrades({ messages, notes, problems, threshold }: GradeReport): string {
  const gaps = groupBy(
    messages.flatMap(({ notChecked }) => notChecked),
    (gap) => gap,
  )
  const count = (severity: string): number =>
    messages.filter(({ finding }) => finding?.severity === severity).length
  return [
    ...messages.flatMap(renderLine),
    '',
    ...[...gaps].map(([gap, all]) => `For ${plural(all.length, 'message')}, not checked: ${gap}.`),
    ...[...notes, ...problems].map(inline),
    `${plural(messages.length, 'message')}; below ${threshold}: ${plural(count('error'), 'error')} and ${plural(count('warning'), 'warning')}.\n`,
  ].join('\n')
}
