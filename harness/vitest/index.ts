import { describe, test, type TestContext } from 'vitest'
import { describeFailure } from '../core/errors.ts'
import { failsGate, type Finding } from '../core/finding.ts'
import type { Report, SuiteReport } from '../core/report.ts'
import type { Config } from '../core/settings/index.ts'
import { groupBy } from '../evidence/groups.ts'
import { printable } from '../evidence/text.ts'
import { runGate, type GateOptions } from '../index.ts'
import { findingsBySkill, standingOf, wholeLibrary } from '../reporters/summary.ts'
import { renderFinding } from '../reporters/terminal/finding.ts'
import { updateSnapshots } from '../snapshots/index.ts'

/** The gate's own words are the message. A stack would only point into this file. */
function fail(message: string): never {
  throw Object.assign(new Error(message), { name: 'skillgate', stack: '' })
}

function skip(name: string, reason = ''): void {
  test(printable(name), (context) => context.skip(printable(reason)))
}

async function judge(findings: Finding[], { strict, seed }: Report, context: TestContext): Promise<void> {
  const failing = findings.filter((finding) => failsGate(finding, strict))
  for (const finding of findings.filter((one) => !failing.includes(one)))
    await context.annotate(
      printable(`${finding.code} (${finding.id}): ${finding.message}`),
      standingOf(finding),
    )
  if (failing.length > 0) fail(`${failing.map(renderFinding).join('\n\n')}\n\nseed ${seed}`)
}

function describeSuite(suite: SuiteReport, report: Report): void {
  const { name, status, reason = '', gaps } = suite
  const bySkill = findingsBySkill(suite, report.findings)
  if (status === 'skipped' && bySkill.size === 0) return skip(name, reason)
  describe(name, () => {
    if (status === 'errored') test('can be checked', () => fail(printable(reason)))
    for (const [skill, findings] of bySkill)
      test(printable(skill), (context) => judge(findings, report, context))
    for (const [skill, alike] of groupBy(gaps, (gap) => gap.skill ?? wholeLibrary))
      skip(bySkill.has(skill) ? `${skill} (in part)` : skill, alike.map((gap) => gap.reason).join('; '))
  })
}

/** Vitest tells only a running test of `-u`, and the gate runs before any. */
function isUpdating(): boolean {
  const worker = Reflect.get(globalThis, '__vitest_worker__') as {
    config: { snapshotOptions: { updateSnapshot: string } }
  }
  return worker.config.snapshotOptions.updateSnapshot === 'all'
}

/**
 * Turns a config into Vitest tests, one for each suite and skill, with the verdicts of `skillgate run`. The gate
 * runs once, while the tests are collected, so no test timeout applies to it. With `-u`, it first updates the
 * snapshots.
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
    if (isUpdating())
      await updateSnapshots(config, options).catch((error: unknown) =>
        test('the snapshots could be updated', () => fail(printable(describeFailure(error)))),
      )
    const report = await runGate(config, options)
    for (const suite of report.suites) describeSuite(suite, report)
    for (const { name: skill, needsAllow } of report.skills)
      if (needsAllow) skip(`${skill} gets generated calls`, 'name it in "allow" if that is safe')
    test('the gate could do all that was asked', () => {
      if (report.problems.length > 0) fail(printable(report.problems.join('\n')))
    })
  })
}
