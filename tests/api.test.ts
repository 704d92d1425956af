import { x } from 'tinyexec'
import { expect, test } from 'vitest'
import { defineSuite, runGate } from '../harness/index.ts'
import { packageFile } from '../harness/system/files.ts'
import { codesOf, project } from './support/gate.ts'
import { moduleOf } from './support/library.ts'

const library = moduleOf({
  sound: 'return n',
  fragile: 'return n === 9 ? undefined.size : n',
  risky: { annotations: {}, body: 'return n' },
})

test("runGate runs a user's suite beside the built-in ones, and tells of its progress", async () => {
  const doubling = defineSuite({
    name: 'doubling',
    codes: {
      'not-doubled': { severity: 'error', title: 'Not doubled', meaning: 'Wrong sums.', fix: 'Double it.' },
    },
    async run(context) {
      const outcome = await context.library.call({ skill: 'sound', args: { n: 2 } })
      context.count(1, 'sound')
      if (outcome.text !== '4') context.report({ code: 'not-doubled', skill: 'sound', message: 'It gave 2.' })
    },
  })
  const events = []
  const config = { target: 'lib.mjs', suites: ['arguments', 'doubling'], customSuites: [doubling] }
  const report = await runGate(config, {
    root: project({ 'lib.mjs': library }),
    onEvent: (event) => events.push(event),
  })
  expect(codesOf(report)).toEqual(['fragile raw-error', 'sound not-doubled'])
  expect(report.findings.at(-1).hint).toBe('Double it.')
  expect(events).toContainEqual({ kind: 'suite-started', suite: 'doubling' })
})

test('runGate answers a bad config with a report, not an exception', async () => {
  expect(await runGate({ runs: -1 }, { root: project() })).toMatchObject({
    verdict: 'error',
    problems: [expect.stringContaining('"runs"')],
  })
})

test('describeGate makes a Vitest test of each suite and skill', async () => {
  const cwd = project({
    'lib.mjs': library,
    'gate.test.js': `import { describeGate } from ${JSON.stringify(packageFile('dist/harness/vitest/index.js'))}
      describeGate({ target: 'lib.mjs', suites: ['arguments'] })
      describeGate({ target: 'absent.mjs', out: 'other' }, { name: 'absent' })`,
  })
  const { stdout, exitCode } = await x(
    process.execPath,
    [packageFile('node_modules/vitest/vitest.mjs'), 'run', '--reporter', 'json'],
    { nodeOptions: { cwd } },
  )
  const results = JSON.parse(stdout).testResults[0].assertionResults
  expect(Object.fromEntries(results.map(({ fullName, status }) => [fullName, status]))).toMatchObject({
    'skillgate arguments sound': 'passed',
    'skillgate arguments fragile': 'failed',
    'skillgate risky gets generated calls': 'skipped',
    'skillgate load': 'skipped',
    'skillgate the gate could do all that was asked': 'passed',
    'absent the gate could do all that was asked': 'failed',
  })
  expect(exitCode).toBe(1)
})
