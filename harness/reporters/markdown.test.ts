import { expect, test } from 'vitest'
import { fullReport, hostileText, largeReport } from '../../fixtures/sample-reports/index.ts'
import { renderMarkdown } from './markdown.ts'

test('it gives the verdict, the suites, the failures and what was not checked', () => {
  expect(renderMarkdown(fullReport())).toMatchSnapshot()
})

test('hostile text makes no tag, link, mention or table cell, and ends no fence', () => {
  const markdown = renderMarkdown(fullReport(hostileText))
  const prose = markdown.replace(/^(`{3,})text\n[^]*?^\1$/gm, '')
  expect(prose).not.toMatch(/(?<!\\)<(?!\/?(details|summary)>)|@octocat|https:\/\/|(?<!\\)`|[\0\x1b]/)
  const cellCounts = prose
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .map((row) => row.split(/(?<!\\)\|/).length)
  expect(new Set(cellCounts)).toEqual(new Set([7]))
})

test('1,000 failing skills fit in a comment, which says what was left out', () => {
  const markdown = renderMarkdown(largeReport(1000))
  expect(markdown.length).toBeLessThan(65_536)
  expect(markdown).toMatch(/\d+ more are in the HTML report/)
})
