import { calledByNoSuite } from '../../core/reasons.ts'
import type { Report, SkillReport } from '../../core/report.ts'
import { groupBy } from '../../evidence/groups.ts'
import { shellWord } from '../../evidence/text.ts'
import { hanging, inline, paint, someOf } from './style.ts'

const maxLines = 15
const maxFlags = 25

function allowFlags(skills: readonly SkillReport[]): string {
  const flags = skills.slice(0, maxFlags).map(({ name }) => `--allow ${inline(shellWord(name))}`)
  return flags.join(' ') + (skills.length > maxFlags ? ` (and ${skills.length - maxFlags} more)` : '')
}

/** One line for each reason, with the skills that it applies to. */
function byReason(entries: readonly { skill?: string; reason: string }[], prefix = ''): string[] {
  const lines = Array.from(
    groupBy(entries, ({ reason }) => reason),
    ([reason, alike]) => {
      const skills = alike.flatMap(({ skill }) => skill ?? [])
      return `  ${prefix}${skills.length > 0 ? `${someOf(skills)}: ` : ''}${inline(reason)}`
    },
  )
  return lines.length > maxLines
    ? [...lines.slice(0, maxLines), `  and ${lines.length - maxLines} more in the reports`]
    : lines
}

/** What the verdict does not cover. */
export function renderGaps({ skills, suites, notes }: Report): string | undefined {
  const plain = skills.filter(({ needsAllow }) => needsAllow === 'plain')
  const destructive = skills.filter(({ needsAllow }) => needsAllow === 'destructive')
  const unproven = skills.flatMap(({ name, needsAllow, notCalled, commonestRefusal }) => {
    if (needsAllow) return []
    if (notCalled)
      return notCalled === calledByNoSuite ? [] : { skill: name, reason: `not exercised: ${notCalled}` }
    return commonestRefusal === undefined
      ? []
      : { skill: name, reason: `never succeeded; add a case. Commonest refusal: ${commonestRefusal}` }
  })
  const lines = [
    ...(plain.length > 0
      ? [
          '  These may write or reach outside, so they got no generated calls. If that is safe, add:',
          `    ${allowFlags(plain)}`,
        ]
      : []),
    ...(destructive.length > 0
      ? [
          '  These look destructive. Allow them only on data that you can lose:',
          `    ${allowFlags(destructive)}`,
        ]
      : []),
    ...byReason(unproven),
    ...suites.flatMap(({ name, gaps }) => byReason(gaps, `${inline(name)}: `)),
    ...notes.map((note) => `  ${hanging(note, 2)}`),
  ]
  return lines.length > 0 ? [paint.bold('Not checked'), ...lines].join('\n') : undefined
}
