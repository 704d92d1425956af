import { expect, test } from 'vitest'
import { finding, fullReport, hostileText, report, suite } from '../../../fixtures/sample-reports/index.ts'
import { renderTerminal } from './index.ts'

test('a flood of one code does not hide another', () => {
  const flood = Array.from({ length: 60 }, (_, at) =>
    finding({ id: `f${at}`, skill: `skill_${at}`, code: 'same' }),
  )
  const findings = [finding({ code: 'rare', hint: 'Mend the rare one.' }), ...flood]
  const text = renderTerminal(report({ findings, suites: [suite()] }), 'reports')
  expect(text).toContain('Mend the rare one.')
  expect(text).toMatch(/^error skill_\d+, skill_\d+ and \d+ more same .* and \d+ more causes/m)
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
