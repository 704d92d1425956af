import type { Finding } from '../../core/finding.ts'
import { notNamed } from '../../core/reasons.ts'
import type { Report, SuiteReport } from '../../core/report.ts'
import { plural } from '../../evidence/text.ts'
import { byStanding, countsOf } from '../summary.ts'
import { renderExhibit } from './exhibits.ts'
import { renderBriefly, renderFinding } from './finding.ts'
import { renderGaps } from './gaps.ts'
import { hanging, inline, paint, seconds, someOf } from './style.ts'

const maxInFull = 40
const briefPerCode = 3

const marks: Record<SuiteReport['status'], string> = {
  passed: paint.green('pass'),
  failed: paint.red('FAIL'),
  errored: paint.yellow('STOP'),
  skipped: paint.dim('skip'),
}

/** Findings of one code often come by the dozen, and would bury the rest. */
function renderBriefByCode(findings: readonly Finding[]): string[] {
  return [...new Set(findings.map(({ code }) => code))].map((code) => {
    const alike = findings.filter((finding) => finding.code === code)
    const rest = alike.slice(briefPerCode)
    const more =
      rest.length > 0
        ? [
            paint.dim(
              `  and ${rest.length} more: ${someOf([...new Set(rest.map(({ skill, id }) => skill ?? id))])}`,
            ),
          ]
        : []
    return [...alike.slice(0, briefPerCode).map(renderBriefly), ...more].join('\n')
  })
}

function renderSuites({ suites, library }: Report): string {
  // Of a library that never started, the problem says all.
  if (!library) return ''
  const rows = suites
    .filter(({ reason }) => reason !== notNamed)
    .map(({ name, status, reason, cases, durationMs }) => {
      const detail =
        status === 'skipped'
          ? paint.dim(inline(reason ?? ''))
          : `${plural(cases, 'case')} in ${seconds(durationMs)}`
      return `  ${marks[status]}  ${inline(name).padEnd(12)} ${detail}`
    })
  return rows.length > 0 ? [paint.bold('Suites'), ...rows].join('\n') : ''
}

function renderVerdict(report: Report, out: string): string {
  const word = {
    pass: paint.green('SHIP'),
    fail: paint.red('DO NOT SHIP'),
    error: paint.yellow('NO VERDICT'),
  }[report.verdict]
  return [
    ...report.problems.map((problem) => `${paint.yellow('problem')} ${hanging(problem, 2)}`),
    `${paint.bold(word)}  ${countsOf(report.findings)}  ${paint.dim(`seed ${report.seed}, ${seconds(report.durationMs)}, reports in ${inline(out)}`)}`,
  ].join('\n')
}

/** The most important things come last, where the eye lands. */
export function renderTerminal(report: Report, out: string): string {
  const { error: errors, warning: warnings } = byStanding(report.findings)
  const failing = report.strict ? [...warnings, ...errors] : errors
  const blocks = [
    ...report.suites.flatMap(({ name, exhibits }) => exhibits.map((exhibit) => renderExhibit(name, exhibit))),
    ...(report.strict ? [] : renderBriefByCode(warnings)),
    renderGaps(report),
    renderSuites(report),
    ...renderBriefByCode(failing.slice(0, -maxInFull)),
    ...failing.slice(-maxInFull).map(renderFinding),
    renderVerdict(report, out),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
