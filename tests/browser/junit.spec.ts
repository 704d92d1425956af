// JUnit XML, as a real XML parser reads it.
import { expect, test, type Page } from '@playwright/test'
import {
  finding,
  fullReport,
  hostileText,
  releaseReport,
  report,
  suite,
} from '../../fixtures/sample-reports/index.ts'
import type { Report } from '../../harness/core/report.ts'
import { renderJunit } from '../../harness/reporters/junit.ts'

const read = (page: Page, shown: Report) =>
  page.evaluate((xml) => {
    const root = new DOMParser().parseFromString(xml, 'application/xml').documentElement
    const tests = [...root.querySelectorAll('testcase')]
    return {
      isWellFormed: !root.querySelector('parsererror'),
      totals: ['tests', 'failures', 'errors', 'skipped'].map((name) => Number(root.getAttribute(name))),
      tests: tests.map((one) => `${one.getAttribute('name')} ${one.firstElementChild?.tagName ?? 'passed'}`),
      located: [...root.querySelectorAll('testcase[file]')].map(
        (one) => `${one.getAttribute('name')} ${one.getAttribute('file')}:${one.getAttribute('line')}`,
      ),
    }
  }, renderJunit(shown))

test('has a test for each failure, each passing skill, each gap and each problem', async ({ page }) => {
  expect(await read(page, fullReport())).toMatchObject({
    isWellFormed: true,
    totals: [11, 2, 2, 2],
    tests: [
      'book: crash (a1b2c3) failure',
      'p50: crash (d4) failure',
      'find passed',
      'find (not checked) skipped',
      'the suite finishes error',
      'book passed',
      'find system-out',
      'wipe passed',
      'the library system-out',
      'the library skipped',
      'problem 1 error',
    ],
  })
})

test('gives the failures by cause, the worst first, with their lines', async ({ page }) => {
  expect((await read(page, releaseReport())).located).toEqual([
    'find: secret-leak (s1) src/shop.ts:7',
    'book: raw-error (t1) src/shop.ts:40',
    'cancel: raw-error (t2) src/shop.ts:40',
  ])
})

test('stays well formed with hostile text', async ({ page }) => {
  expect(await read(page, fullReport(hostileText))).toMatchObject({
    isWellFormed: true,
    totals: [11, 2, 2, 2],
  })
})

test('fails on a warning only under --strict', async ({ page }) => {
  const parts = { suites: [suite()], findings: [finding({ severity: 'warning' })] }
  expect((await read(page, report(parts))).totals).toEqual([1, 0, 0, 0])
  expect((await read(page, report({ ...parts, strict: true }))).totals).toEqual([1, 1, 0, 0])
})
