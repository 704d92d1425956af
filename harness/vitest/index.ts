import { describe, test } from 'vitest'
import { failsGate, type Finding } from '../core/finding.ts'
import type { Report, SuiteReport } from '../core/report.ts'
import type { Config } from '../core/settings/index.ts'
import { groupBy } from '../evidence/groups.ts'
import { printable } from '../evidence/text.ts'
import { runGate, type GateOptions } from '../index.ts'
import { renderFinding } from '../reporters/terminal/finding.ts'

const wholeLibrary = 'the library as a whole'

/** The gate's own words are the message. A stack would only point into this file. */
function fail(message: string): never {
  throw Object.assign(new Error(message), { name: 'skillgate', stack: '' })
}

function describeSuite({ name, status, reason, skills, gaps }: SuiteReport, report: Report): void {
  const findings = groupBy(
    report.findings.filter(({ suite }) => suite === name),
    ({ skill }) => skill ?? wholeLibrary,
  )
  if (status === 'skipped' && findings.size === 0)
    return void test(name, (context) => context.skip(printable(reason ?? '')))
  const checked = new Set([...Object.keys(skills), ...findings.keys()])
  const judge = (found: Finding[] = []): void => {
    const failing = found.filter((finding) => failsGate(finding, report.strict))
    if (failing.length > 0) fail(`${failing.map(renderFinding).join('\n\n')}\n\nseed ${report.seed}`)
  }
  describe(name, () => {
    if (status === 'errored') test('can be checked', () => fail(printable(reason ?? '')))
    else if (checked.size === 0) checked.add(wholeLibrary)
    for (const skill of checked) test(printable(skill), () => judge(findings.get(skill)))
    for (const [skill, [gap]] of groupBy(gaps, (known) => known.skill)) {
      if (skill !== undefined && !checked.has(skill))
        test(printable(skill), (context) => context.skip(printable(gap?.reason ?? '')))
    }
  })
}

/**
 * Turns a config into Vitest tests, one for each suite and skill, with the verdicts of `skillgate run`. The gate
 * runs once, while the tests are collected, so no test timeout applies to it.
 *
 * @example
 * import { describeGate } from 'skillgate/vitest'
 *
 * describeGate({ target: './tools.ts', allow: ['get_*'] })
 */
export function describeGate(
  config: Config,
  { name = 'skillgate', ...options }: GateOptions & { name?: string } = {},
): void {
  describe(name, async () => {
    const report = await runGate(config, options)
    for (const suite of report.suites) describeSuite(suite, report)
    test('the gate could do all that was asked', () => {
      if (report.problems.length > 0) fail(printable(report.problems.join('\n')))
    })
  })
}
