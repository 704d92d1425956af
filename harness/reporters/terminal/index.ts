import type { Finding } from '../../core/finding.ts'
import { notNamed } from '../../core/reasons.ts'
import type { Report, SuiteReport, Verdict } from '../../core/report.ts'
import { groupBy } from '../../evidence/groups.ts'
import { plural } from '../../evidence/text.ts'
import { inline, seconds, someOf } from '../format.ts'
import { openFindings, tallyOf } from '../summary.ts'
import { renderExhibit } from './exhibits.ts'
import { renderBriefly, renderFinding } from './finding.ts'
import { renderOmissions } from './omissions.ts'
import { hanging, paint } from './style.ts'

const shownPerCode = { failing: 8, warnings: 3 }
const mostNamed = 24
const tableRows = { oneSuite: 20, several: 8 }

const marks: Record<SuiteReport['status'], string> = {
  passed: paint.green('pass'),
  failed: paint.red('FAIL'),
  errored: paint.yellow('STOP'),
  skipped: paint.dim('skip'),
}

const verdictMarks: Record<Verdict, string> = {
  pass: paint.green('SHIP'),
  fail: paint.red('DO NOT SHIP'),
  error: paint.yellow('NO VERDICT'),
}

/** Findings of one code often come by the dozen, and would bury the rest. */
function firstOfEachCode(
  findings: readonly Finding[],
  most: number,
  render: (finding: Finding) => string,
): string[][] {
  return Array.from(
    groupBy(findings, ({ code }) => code),
    ([code, alike]) => {
      const shown = alike.slice(0, most).map(render)
      const rest = alike.slice(most).map(({ skill, id }) => (skill === undefined ? id : `${skill} (${id})`))
      if (rest.length === 0) return shown
      return [...shown, paint.dim(`and ${rest.length} more ${inline(code)}: ${someOf(rest, mostNamed)}`)]
    },
  )
}

function renderExhibits({ suites }: Report): (string | undefined)[] {
  const showing = suites.filter(({ exhibits }) => exhibits.length > 0)
  const maxRows = showing.length > 1 ? tableRows.several : tableRows.oneSuite
  return showing.flatMap(({ name, exhibits }) => exhibits.map((one) => renderExhibit(name, one, maxRows)))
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
  const { verdict, library, seed, durationMs } = report
  const facts = library ? `  seed ${seed}, ${seconds(durationMs)}, reports in ${inline(out)}` : ''
  return [
    ...report.problems.map((problem) => `${paint.yellow('problem')} ${hanging(problem, 2)}`),
    `${paint.bold(verdictMarks[verdict])}  ${tallyOf(report)}${paint.dim(facts)}`,
  ].join('\n')
}

/** The most important things come last, where the eye lands. */
export function renderTerminal(report: Report, out: string): string {
  const { failing, warnings } = openFindings(report)
  const blocks = [
    ...renderExhibits(report),
    ...firstOfEachCode(warnings, shownPerCode.warnings, renderBriefly).map((lines) => lines.join('\n')),
    renderOmissions(report),
    renderSuites(report),
    ...firstOfEachCode(failing, shownPerCode.failing, renderFinding).flat(),
    renderVerdict(report, out),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
