import type { PackageAudit } from '../../../harness/core/package.ts'
import type { Exhibit } from '../../../harness/core/report.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { codes, type Draft } from '../codes.ts'

const columns = ['Package', 'Version', 'Skills', 'Bridges', 'Keys', 'Errors', 'Warnings']

export interface Audited {
  audit: PackageAudit
  /** The name under which it would be installed. */
  name?: string
  drafts: Draft[]
}

function describe(audit: PackageAudit): (string | number)[] {
  if (audit.kind === 'instructions') return ['', 'SKILL.md', '', '']
  const { manifest, skills, bridges } = audit
  return [
    (manifest.ok && manifest.value.version) || '',
    skills.ok ? skills.value.length : 'not loaded',
    bridges.ok ? bridges.value.join(', ') : 'not loaded',
    manifest.ok ? manifest.value.requiredKeys.join(', ') : '',
  ]
}

function tally(drafts: readonly Draft[]): number[] {
  const distinct = groupBy(drafts, ({ code, skill, place }) => JSON.stringify([code, skill, place]))
  const severities = [...distinct.values()].map(([first]) => first?.severity ?? codes[first!.code].severity)
  return ['error', 'warning'].map((level) => severities.filter((severity) => severity === level).length)
}

/** A row for each package. `aboutSkills` are the other findings of the suite, which count for the skill's package. */
export function packageTable(audited: readonly Audited[], aboutSkills: readonly Draft[]): Exhibit {
  const bySkill = groupBy(aboutSkills, ({ skill }) => skill)
  const rows = audited.map(({ audit, drafts }) => {
    const skills = audit.kind === 'package' && audit.skills.ok ? audit.skills.value : []
    const all = [...drafts, ...skills.flatMap(({ name }) => bySkill.get(name) ?? [])]
    return [audit.label, ...describe(audit), ...tally(all)]
  })
  const filled = columns.map((_, column) => rows.some((row) => row[column] !== ''))
  const isFilled = (_: unknown, column: number): boolean => filled[column] === true
  return {
    kind: 'table',
    title: 'Packages',
    columns: columns.filter(isFilled),
    rows: rows.map((row) => row.filter(isFilled)),
  }
}
