import { expect, test } from 'vitest'
import {
  finding,
  fullReport,
  largeReport,
  releaseReport,
  report,
} from '../../fixtures/sample-reports/index.ts'
import { renderSarif } from './sarif.ts'

const runOf = (shown, folder = '.') =>
  JSON.parse(renderSarif(shown, { folder, version: '1.0.0', codes: [] })).runs[0]
const uriOf = ({ locations }) => locations[0].physicalLocation.artifactLocation.uri

test('a cause is one result, the worst first, at a path from the top of the repository', () => {
  const { results, tool } = runOf(releaseReport(), 'api')
  expect(results.map(({ ruleId }) => ruleId)).toEqual([
    'secret-leak',
    'answer-changed',
    'revert-failed',
    'raw-error',
    'invalid-schema',
  ])
  expect(results.every(({ ruleId, ruleIndex }) => tool.driver.rules[ruleIndex].id === ruleId)).toBe(true)
  expect(results[3]).toMatchObject({
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'api/src/shop.ts' }, region: { startLine: 40 } } },
    ],
    relatedLocations: [{ message: { text: 'cancel' } }],
  })
})

test('a path is a URI, and one outside the repository gives way to the config', () => {
  const findings = ['技能 1.py', '../x.py', 'node_modules/x/y.js'].map((file) =>
    finding({ id: file, location: { file, line: 3 } }),
  )
  const invocation = { root: '..', configFile: 'skillgate.config.ts', overrides: {} }
  expect(runOf(report({ findings, invocation })).results.map(uriOf)).toEqual([
    '%E6%8A%80%E8%83%BD%201.py',
    'skillgate.config.ts',
    'skillgate.config.ts',
  ])
})

test("a library's text makes no link or placeholder", () => {
  const [{ message }] = runOf(report({ findings: [finding({ message: '[a](1) {0}' })] })).results
  expect(message.text).toContain('\\[a\\](1) {{0}}')
})

test('accepted findings are left out, and a run that did not finish says so', () => {
  const { results, invocations } = runOf(fullReport())
  expect(results.map(({ level }) => level)).toEqual(['error', 'error', 'warning'])
  expect(invocations[0].executionSuccessful).toBe(false)
})

test('past the 5,000 results that GitHub keeps, warnings go first', () => {
  const { results } = runOf(largeReport(3000))
  expect([results.length, results.filter(({ level }) => level === 'error').length]).toEqual([5000, 3000])
})
