import { posix } from 'node:path'
import { notNamed } from '../../core/reasons.ts'
import type { Report, SuiteReport, Verdict } from '../../core/report.ts'
import { groupBy } from '../../evidence/groups.ts'
import { plural } from '../../evidence/text.ts'
import { causesByStanding, type Cause } from '../causes.ts'
import { inline, seconds } from '../format.ts'
import { tallyOf } from '../summary.ts'
import { renderExhibit } from './exhibits.ts'
import { renderCause, renderBriefly, renderWholeCause } from './finding.ts'
import { renderOmissions } from './omissions.ts'
import { firstOf, hanging, paint, rowsOf } from './style.ts'

/** Together these make about one screen. */
const room = { rowsInFull: 22, otherErrors: 8, warnings: 4 }

const marks: Record<SuiteReport['status'], string> = {
  failed: paint.red('FAIL'),
  errored: paint.yellow('STOP'),
  passed: paint.green('pass'),
  skipped: paint.dim('skip'),
}

const verdictMarks: Record<Verdict, string> = {
  pass: paint.green('SHIP'),
  fail: paint.red('DO NOT SHIP'),
  error: paint.yellow('NO VERDICT'),
}

/** The worst in full, as many as there is room for, and the others in brief. */
function renderFailing(causes: readonly Cause[]): string[] {
  const inFull: string[] = []
  for (const cause of causes) {
    const text = renderCause(cause)
    if (inFull.length > 0 && rowsOf([...inFull, text].join('\n\n')) > room.rowsInFull) break
    inFull.push(text)
  }
  const others = causes.slice(inFull.length)
  // Many causes of one code would push the other codes off the screen.
  const lines = others.length > room.otherErrors ? byCode(others) : others.map((one) => renderBriefly([one]))
  return [...inFull, firstOf(lines, room.otherErrors).join('\n')]
}

function byCode(causes: readonly Cause[]): string[] {
  return Array.from(groupBy(causes, ({ lead }) => lead.code).values(), renderBriefly)
}

/** Of a library that never started, the problem says all. */
const suitesOf = ({ suites, library }: Report): SuiteReport[] =>
  library ? suites.filter(({ reason }) => reason !== notNamed) : []

function renderSuitesBriefly(report: Report): string {
  const byStatus = groupBy(suitesOf(report), ({ status }) => status)
  const rows = Object.entries(marks).flatMap(([status, mark]) => {
    const suites = byStatus.get(status as SuiteReport['status'])
    if (!suites) return []
    const cases = suites.reduce((sum, suite) => sum + suite.cases, 0)
    const work = status === 'skipped' ? '' : paint.dim(`  ${plural(cases, 'case')}`)
    return `${mark}  ${suites.map(({ name }) => inline(name)).join(', ')}${work}`
  })
  return rows.join('\n')
}

function renderSuites(report: Report): string {
  const rows = suitesOf(report).map(({ name, status, reason, cases, durationMs }) => {
    const detail =
      status === 'skipped'
        ? paint.dim(inline(reason ?? ''))
        : `${plural(cases, 'case')} in ${seconds(durationMs)}`
    return `  ${marks[status]}  ${inline(name).padEnd(12)} ${detail}`
  })
  return rows.length > 0 ? [paint.bold('Suites'), ...rows].join('\n') : ''
}

function renderVerdict(report: Report, out: string, verbose: boolean): string {
  const { verdict, library, seed, durationMs } = report
  const more = verbose ? '' : '; --verbose prints all'
  const facts = `seed ${seed}, ${seconds(durationMs)}, reports in ${inline(out)}${more}`
  return [
    ...report.problems.map((problem) => `${paint.yellow('problem')} ${hanging(problem, 2)}`),
    `${paint.bold(verdictMarks[verdict])}  ${tallyOf(report)}${library ? paint.dim(`  ${facts}`) : ''}`,
  ].join('\n')
}

function shortBlocks(report: Report): (string | undefined)[] {
  const { failing, warnings } = causesByStanding(report)
  const [only, ...others] = suitesOf(report)
  // Whoever runs one suite came for what it has to say.
  const notes = only && others.length === 0 ? only.exhibits.filter(({ kind }) => kind === 'note') : []
  return [
    ...renderFailing(failing),
    firstOf(byCode(warnings), room.warnings).join('\n'),
    notes.map((note) => renderExhibit(only!.name, note)).join('\n'),
    renderOmissions(report, false),
    renderSuitesBriefly(report),
  ]
}

function verboseBlocks(report: Report): (string | undefined)[] {
  const { failing, warnings } = causesByStanding(report)
  return [
    ...report.suites.flatMap(({ name, exhibits }) => exhibits.map((one) => renderExhibit(name, one))),
    ...[...failing, ...warnings].map(renderWholeCause),
    renderOmissions(report, true),
    renderSuites(report),
  ]
}

/** A terminal links a path that starts at the current folder. `folder` is the config's, from there. */
function seenFrom(folder: string, report: Report): Report {
  const findings = report.findings.map(({ location, ...finding }) => ({
    ...finding,
    location: location && { ...location, file: posix.join(folder, location.file) },
  }))
  return { ...report, findings }
}

/** The causes, the worst first, then the gaps and the verdict. `verbose` leaves nothing out. */
export function renderTerminal(stored: Report, out: string, verbose = false): string {
  const report = seenFrom(posix.relative('.', posix.join(out, stored.invocation.root)), stored)
  const blocks = [...(verbose ? verboseBlocks : shortBlocks)(report), renderVerdict(report, out, verbose)]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
