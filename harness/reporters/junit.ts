import { failsGate, type Finding } from '../core/finding.ts'
import type { Report, SuiteReport } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { clip } from '../evidence/text.ts'
import { causesOf, type Cause } from './causes.ts'
import { fileAndLine } from './format.ts'
import { markup, type Markup } from './markup.ts'
import { findingsBySkill, plainTextOf, reachOf, standingOf, titleOf, wholeLibrary } from './summary.ts'

const valueLength = 4000
const messageLength = 500

type TestCase = { name: string } & (
  | { outcome: 'passed'; output: string }
  | { outcome: 'skipped' | 'error'; message: string }
  | { outcome: 'failure'; finding: Finding; cause: Cause }
)

interface TestSuite {
  name: string
  durationMs: number
  cases: TestCase[]
}

/** A test for each finding that fails the gate, by cause, for each skill that has none, and for each thing not checked. */
function casesOf(suite: SuiteReport, { findings, strict }: Report): TestCase[] {
  const { status, reason: message = '', gaps } = suite
  const bySkill = findingsBySkill(suite, findings)
  if (status === 'skipped' && bySkill.size === 0) return [{ name: wholeLibrary, outcome: 'skipped', message }]
  const fails = (finding: Finding): boolean => failsGate(finding, strict)
  const failures = causesOf([...bySkill.values()].flat().filter(fails)).flatMap((cause) =>
    cause.findings.map((finding): TestCase => ({
      name: `${titleOf(finding)} (${finding.id})`,
      outcome: 'failure',
      finding,
      cause,
    })),
  )
  const passes = [...bySkill].flatMap(([name, own]): TestCase[] => {
    if (own.some(fails)) return []
    const output = own.map(
      (finding) => `${standingOf(finding)} ${finding.code}: ${plainTextOf(finding, valueLength)}`,
    )
    return [{ name, outcome: 'passed', output: output.join('\n\n') }]
  })
  const cases = [...failures, ...passes]
  for (const [name, alike] of groupBy(gaps, ({ skill }) => skill ?? wholeLibrary))
    cases.push({
      name: `${name} (not checked)`,
      outcome: 'skipped',
      message: alike.map(({ reason }) => reason).join('; '),
    })
  return status === 'errored' ? [...cases, { name: 'the suite finishes', outcome: 'error', message }] : cases
}

function bodyOf(test: TestCase): Markup | undefined {
  if (test.outcome === 'passed')
    return test.output ? markup`<system-out>${test.output}</system-out>` : undefined
  if (test.outcome !== 'failure')
    return markup`<${test.outcome} message="${clip(test.message, messageLength)}">${clip(test.message, valueLength)}</${test.outcome}>`
  const { code, message, location } = test.finding
  const reach = reachOf(test.cause)
  const text = [
    plainTextOf(test.finding, valueLength),
    location && `At: ${fileAndLine(location)}`,
    reach && `Same cause: ${reach}`,
  ]
  return markup`<failure type="${code}" message="${clip(message, messageLength)}">${text.filter(Boolean).join('\n')}</failure>`
}

function totalsOf(cases: TestCase[], durationMs: number): Markup {
  const count = (wanted: TestCase['outcome']): number =>
    cases.filter(({ outcome }) => outcome === wanted).length
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}" time="${(durationMs / 1000).toFixed(3)}"`
}

function renderSuite({ name, durationMs, cases }: TestSuite, { startedAt, seed }: Report): Markup {
  const tests = cases.map((test) => {
    const location = test.outcome === 'failure' && test.finding.location
    const at = location && markup` file="${location.file}" line="${location.line}"`
    return markup`    <testcase classname="${name}" name="${test.name}"${at}>${bodyOf(test)}</testcase>\n`
  })
  return markup`  <testsuite name="${name}" ${totalsOf(cases, durationMs)} timestamp="${startedAt}">
    <properties><property name="seed" value="${seed}"/></properties>
${tests}  </testsuite>\n`
}

/** The report as JUnit XML. It holds a failure or an error whenever the verdict is not "pass". */
export function renderJunit(report: Report): string {
  const suites = report.suites.map((suite): TestSuite => ({ ...suite, cases: casesOf(suite, report) }))
  const problems = report.problems.map((message, at): TestCase => ({
    name: `problem ${at + 1}`,
    outcome: 'error',
    message,
  }))
  if (problems.length > 0) suites.push({ name: 'skillgate', durationMs: 0, cases: problems })
  const totals = totalsOf(
    suites.flatMap(({ cases }) => cases),
    report.durationMs,
  )
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="skillgate" ${totals}>
${suites.map((suite) => renderSuite(suite, report))}</testsuites>\n`.text
}
