import type { Finding } from '../../core/finding.ts'
import type { Report, SkillReport, SuiteReport } from '../../core/report.ts'
import { groupBy } from '../../evidence/groups.ts'
import { clip, plural } from '../../evidence/text.ts'
import { markup, type Markup } from '../markup.ts'
import { byStanding } from '../summary.ts'

const rowsShown = 20

/** These call nothing, so they can pass a skill that never worked. */
const readsDeclarations = new Set(['contract', 'drift', 'parser', 'selection'])
const statusOrder: SuiteReport['status'][] = ['failed', 'errored', 'passed']

const signs = { error: '✕', warning: '!', accepted: '○', ok: '✓', partly: '◐', none: '–' }
const meanings: Record<keyof typeof signs, string> = {
  error: 'errors',
  warning: 'warnings',
  accepted: 'accepted',
  ok: 'passed',
  partly: 'partly checked, or never succeeded',
  none: 'not checked',
}

interface Column extends SuiteReport {
  withGaps: Set<string | undefined>
  failsAsAWhole: boolean
}

/** `skill` is absent in the row for what concerns the library as a whole. */
interface Row {
  skill: string | undefined
  findings: Finding[]
  errors: number
  warnings: number
  calls?: Pick<SkillReport, 'calls' | 'succeeded'>
}

function coverageOf({ name, skills, status, withGaps }: Column, { skill, calls }: Row): keyof typeof signs {
  const isChecked =
    skill === undefined ? status !== 'errored' : Object.hasOwn(skills, skill) && Boolean(skills[skill])
  if (!isChecked) return 'none'
  const isUnproven = calls?.succeeded === 0 && !readsDeclarations.has(name)
  return isUnproven || withGaps.has(skill) || status === 'errored' ? 'partly' : 'ok'
}

function cell(column: Column, row: Row): Markup {
  const { skill, findings } = row
  const own = byStanding(findings.filter(({ suite }) => suite === column.name))
  const worst = (['error', 'warning', 'accepted'] as const).find((standing) => own[standing].length > 0)
  // No tick for the whole library when a skill fails, and none for a skill when the whole library does.
  if (!worst && (skill === undefined ? column.status === 'failed' : column.failsAsAWhole))
    return markup`<td></td>`
  if (!worst) {
    const coverage = coverageOf(column, row)
    return markup`<td class="${coverage}" aria-label="${meanings[coverage]}">${signs[coverage]}</td>`
  }
  const { length } = own[worst]
  const label = `${worst === 'accepted' ? `${length} accepted` : plural(length, worst)}: ${skill ?? 'whole library'}, ${column.name}`
  const target =
    worst === 'accepted'
      ? markup`href="#accepted"`
      : markup`href="#findings" data-suite="${column.name}" data-skill="${skill ?? ''}"`
  return markup`<td class="${worst}"><a ${target} aria-label="${label}">${signs[worst]} ${length}</a></td>`
}

function successCell({ calls }: Row): Markup {
  if (!calls?.calls) return markup`<td class="none">${calls && 'not called'}</td>`
  return markup`<td class="${calls.succeeded > 0 ? 'muted' : 'partly'}">${calls.succeeded} of ${calls.calls}</td>`
}

/** The worst first. A finding may name a skill that is no longer declared. */
function rowsOf({ skills, findings }: Report): Row[] {
  const bySkill = groupBy(findings, ({ skill }) => skill)
  const names = new Set([
    ...(bySkill.has(undefined) ? [undefined] : []),
    ...skills.map(({ name }) => name),
    ...bySkill.keys(),
  ])
  const reports = new Map<string | undefined, SkillReport>(skills.map((skill) => [skill.name, skill]))
  const isUnproven = ({ calls }: Row): number => Number(calls?.succeeded === 0)
  return Array.from(names, (skill) => {
    const own = bySkill.get(skill) ?? []
    const { error, warning } = byStanding(own)
    return { skill, findings: own, errors: error.length, warnings: warning.length, calls: reports.get(skill) }
  }).sort(
    (one, other) =>
      other.errors - one.errors || isUnproven(other) - isUnproven(one) || other.warnings - one.warnings,
  )
}

export function gridSection(report: Report): Markup | undefined {
  const general = byStanding(report.findings).error.filter(({ skill }) => skill === undefined)
  const columns = report.suites
    .filter(({ status }) => status !== 'skipped')
    // On a phone, only the first columns are in view.
    .sort((one, other) => statusOrder.indexOf(one.status) - statusOrder.indexOf(other.status))
    .map((suite) => ({
      ...suite,
      withGaps: new Set(suite.gaps.map(({ skill }) => skill)),
      failsAsAWhole: general.some((finding) => finding.suite === suite.name),
    }))
  if (columns.length === 0 || report.skills.length === 0) return undefined
  const all = rowsOf(report)
  const shown = Math.max(rowsShown, all.filter(({ errors }) => errors > 0).length)
  const rows = all.map((row) => {
    const name = row.skill === undefined ? markup`<i>whole library</i>` : clip(row.skill, 200)
    return markup`<tr><th scope="row"${row.errors > 0 && markup` class="error"`}>${name}</th>${columns.map((column) => cell(column, row))}${successCell(row)}</tr>\n`
  })
  const legend = Object.entries(meanings).map(([key, meaning]) => {
    return markup`<span><b class="${key}">${signs[key as keyof typeof signs]}</b> ${meaning}</span>`
  })
  const hasMore = rows.length > shown
  return markup`<p class="legend">${legend}${hasMore && markup`<label><input type="checkbox" id="every-skill"> Show all ${plural(report.skills.length, 'skill')}</label>`}</p>
<div class="scroll" role="region" aria-label="Skills by suites" tabindex="0"><table class="grid">
<thead><tr><th scope="col">Skill</th>${columns.map(({ name }) => markup`<th scope="col">${name}</th>`)}<th scope="col">Calls that succeeded</th></tr></thead>
<tbody>${rows.slice(0, shown)}</tbody>${hasMore && markup`<tbody class="rest">${rows.slice(shown)}</tbody>`}
</table></div>`
}
