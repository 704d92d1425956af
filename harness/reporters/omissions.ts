import type { Gap, Report, SkillReport } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { shellWord } from '../evidence/text.ts'

const mostFlags = 25

/** One reason why something was not checked, with every skill that it holds for. */
export interface Omission {
  suite?: string
  reason: string
  skills: string[]
  /** What to add to the command line to have them checked. */
  flags?: string
}

const allowAdvice = {
  contained:
    'These may write, so they got no generated calls. What they write is contained and thrown away, so add:',
  plain: 'These may write or reach outside, so they got no generated calls. If that is safe, add:',
  destructive: 'These look destructive. Allow them only on data that you can lose:',
}

function allowFlags(names: readonly string[]): string {
  const flags = names.slice(0, mostFlags).map((name) => `--allow ${shellWord(name)}`)
  return flags.join(' ') + (names.length > mostFlags ? ` (and ${names.length - mostFlags} more)` : '')
}

function notAllowed(skills: readonly SkillReport[]): Omission[] {
  return Object.entries(allowAdvice).flatMap(([kind, reason]) => {
    const names = skills.filter(({ needsAllow }) => needsAllow === kind).map(({ name }) => name)
    return names.length > 0 ? { reason, skills: names, flags: allowFlags(names) } : []
  })
}

function unproven({ name: skill, needsAllow, notCalled, commonestRefusal }: SkillReport): Gap[] {
  if (needsAllow) return []
  if (notCalled) return [{ skill, reason: `not exercised: ${notCalled}` }]
  if (commonestRefusal === undefined) return []
  return [
    {
      skill,
      reason: `never succeeded; add a case. Commonest refusal: ${commonestRefusal.replace(/\s+/g, ' ')}`,
    },
  ]
}

function byReason(gaps: readonly Gap[], suite?: string): Omission[] {
  return Array.from(
    groupBy(gaps, ({ reason }) => reason),
    ([reason, alike]) => ({ suite, reason, skills: alike.flatMap(({ skill }) => skill ?? []) }),
  )
}

/** What the verdict does not cover, skipped suites aside. */
export function omissionsOf({ skills, suites, notes }: Report): Omission[] {
  const ofSuites = groupBy(
    suites.flatMap(({ name, gaps }) => byReason(gaps, name)),
    (omission) => JSON.stringify([omission.reason, omission.skills]),
  )
  return [
    ...notAllowed(skills),
    ...notes.map((reason) => ({ reason, skills: [] })),
    ...byReason(skills.flatMap(unproven)),
    ...Array.from(ofSuites.values(), (alike) => ({
      ...alike[0]!,
      suite: alike.map(({ suite }) => suite).join(', '),
    })),
  ]
}
