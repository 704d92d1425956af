import { expect, test } from 'vitest'
import { finding, fullReport, hostileText, largeReport, report } from '../../fixtures/sample-reports/index.ts'
import { renderAnnotations } from './github.ts'

const linesOf = (text: string) => text.trimEnd().split('\n')

test('a finding is one command, with its title and text encoded', () => {
  const findings = [finding({ skill: 'a,b', message: '100% broken', input: { n: 1 } })]
  expect(renderAnnotations(report({ findings }))).toBe(
    '::error title=a%2Cb%3A crash (arguments)::100%25 broken%0AInput: {"n":1}%0AFix: Check the title.%0AReplay: skillgate replay a1b2c3\n',
  )
})

test('hostile text starts no command, and accepted findings are left out', () => {
  const levels = linesOf(renderAnnotations(fullReport(hostileText))).map((line) => line.split(' ')[0])
  expect(levels).toEqual(['::error', '::error', '::error', '::warning'])
})

test('under --strict a warning is an error', () => {
  expect(renderAnnotations(report({ strict: true, findings: [finding({ severity: 'warning' })] }))).toMatch(
    /^::error /,
  )
})

test('the last annotation that GitHub shows counts the rest', () => {
  const lines = linesOf(renderAnnotations(largeReport(30)))
  expect(lines).toHaveLength(20)
  expect(lines[9]).toContain('21 more errors')
})
