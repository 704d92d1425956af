import { expect, test } from 'vitest'
import {
  finding,
  fullReport,
  hostileText,
  largeReport,
  releaseReport,
  report,
  suite,
} from '../../../fixtures/sample-reports/index.ts'
import { renderTerminal } from './index.ts'

test('a flood of one code does not hide another', () => {
  const flood = Array.from({ length: 60 }, (_, at) =>
    finding({ id: `f${at}`, skill: `skill_${at}`, code: 'same' }),
  )
  const findings = [finding({ code: 'rare', hint: 'Mend the rare one.' }), ...flood]
  const text = renderTerminal(report({ findings, suites: [suite()] }), 'reports')
  expect(text).toContain('Mend the rare one.')
  expect(text).toMatch(/^error skill_\d+, .* and \d+ more same .* and \d+ more causes/m)
})

test('hostile text moves no cursor and starts no CI command', () => {
  const text = renderTerminal(fullReport(hostileText), 'reports')
  expect(text).toContain('\\u001b[31m')
  expect(text).not.toMatch(/\0|\x1b\[31m\ud800|^\s*::/m)
})

test('a run that never began does not boast of no findings', () => {
  const text = renderTerminal(
    report({ verdict: 'error', problems: ['No target.'], suites: [], findings: [] }),
    '.',
  )
  expect(text).toContain('Nothing was checked')
})

test('1,000 failing skills fit on about one screen, and --verbose prints them all', () => {
  const large = { ...largeReport(1000), library: {} }
  expect(renderTerminal(large, 'reports').split('\n').length).toBeLessThan(50)
  expect(renderTerminal(large, 'reports', true)).toContain('error skill_999 crash')
})

test('a cause is shown once and the worst comes first, with its line from the current folder', () => {
  const text = renderTerminal(releaseReport(), 'api/reports')
  expect(text).toMatch(/^error find secret-leak \(arguments, s1\) api\/src\/shop.ts:7\n/)
  expect(text.match(/raw-error/g)).toHaveLength(1)
  expect(text).toContain('cancel')
})

test('tables wait for --verbose', () => {
  expect(renderTerminal(releaseReport(), '.')).not.toContain('GET /v1/orders')
  expect(renderTerminal(releaseReport(), '.', true)).toContain('GET /v1/orders')
})

test('a cause is shown by a finding with a short input, and a crash by its complaint', () => {
  const observed = 'The library exited with code 1:\nTraceback:\n  File "a.py"\n    go()\nKeyError: 7'
  const findings = ['x'.repeat(200), 'short'].map((text, at) =>
    finding({ id: `id${at}`, code: 'crash', cause: 'one', input: { text }, observed }),
  )
  expect(renderTerminal(report({ findings }), 'reports')).toMatch(/"short"}\n.*code 1:\n +KeyError: 7\n/)
})

test('a gap that several suites share is told once', () => {
  const gaps = [{ reason: 'time ran out' }]
  const suites = ['state', 'search'].map((name) => suite({ name, gaps }))
  expect(renderTerminal(report({ suites }), 'reports')).toContain(
    'Not checked\n  state, search: time ran out\n\n',
  )
})
