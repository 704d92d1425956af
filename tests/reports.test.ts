import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Browser, BrowserContextOptions } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import {
  finding,
  fullReport,
  hostileText,
  largeReport,
  report,
  suite,
} from '../fixtures/sample-reports/index.ts'
import type { Report } from '../harness/core/report.ts'
import { renderHtml } from '../harness/reporters/html/index.ts'
import { renderJunit } from '../harness/reporters/junit.ts'
import { launchChromium } from '../harness/system/chromium.ts'
import { project } from './support/gate.ts'

let browser: Browser
beforeAll(async () => void (browser = await launchChromium()))
afterAll(() => browser.close())

async function open(shown: Report, options: BrowserContextOptions = {}) {
  const page = await browser.newPage(options)
  onTestFinished(() => page.close())
  const [requests, errors] = [[] as string[], [] as string[]]
  page.on('request', (request) => requests.push(request.url()))
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => errors.push(message.text()))
  await page.goto(pathToFileURL(join(project({ 'report.html': renderHtml(shown) }), 'report.html')).href)
  const listed = () =>
    page.locator('#findings .finding:not([hidden])').evaluateAll((all) => all.map(({ id }) => id))
  return { page, requests, errors, listed }
}

describe('the HTML report', () => {
  test('shows the verdict, the grid, the gaps and every kind of exhibit, and loads nothing', async () => {
    const { page, requests, errors } = await open(fullReport())
    expect(await page.textContent('h1')).toBe('Do not ship')
    const rows = await page.locator('.grid tbody tr').allInnerTexts()
    expect(rows.map((row) => row.replace(/\s+/g, ' ').trim())).toEqual([
      'book ✕ 1 – ✓',
      'p50 ✕ 1 – –',
      'whole library – ! 1',
      'find ◐ – ○ 1',
      'wipe – – ✓',
    ])
    expect(await page.innerText('#not-checked')).toMatch(
      /drift skipped: there is no lock file[^]*wipe These look destructive.*--allow wipe/,
    )
    expect(await page.textContent('#accepted')).toContain('Known p50 (until 2031-01-01)')
    expect(await page.locator('ins').allTextContents()).toEqual(['"', '"'])
    expect(await page.locator('polyline').count()).toBe(3)
    expect(await page.innerHTML('#measurements')).not.toContain('NaN')
    expect(await page.innerText('.timeline')).toMatch(/Revert failed\s+2.8 s/)
    expect([requests.length, errors]).toEqual([1, []])
  })

  test('filters findings, by keyboard too', async () => {
    const { page, listed } = await open(fullReport())
    await page.getByLabel('Severity').selectOption('warning')
    expect(await listed()).toEqual(['finding-e5'])
    await page.getByRole('link', { name: '1 error: book, arguments' }).press('Enter')
    expect(await listed()).toEqual(['finding-a1b2c3'])
    await page.getByRole('button', { name: 'Clear' }).press('Enter')
    await expect.poll(listed).toHaveLength(3)
    await page.getByRole('searchbox').pressSequentially('VAGUE')
    expect(await listed()).toEqual(['finding-e5'])
    expect(await page.textContent('output')).toBe('1 of 3 shown')
  })

  test('copies a replay command', async () => {
    const { page } = await open(fullReport(), { permissions: ['clipboard-read', 'clipboard-write'] })
    await page.getByRole('button', { name: 'Copy' }).first().click()
    await page.getByRole('button', { name: 'Copied' }).waitFor()
    expect(await page.evaluate('navigator.clipboard.readText()')).toBe('skillgate replay a1b2c3')
  })

  test('keeps hostile text as text, and within the width of a phone', async () => {
    const text = hostileText + 'w'.repeat(300)
    const { page, requests, errors } = await open(fullReport(text), { viewport: { width: 360, height: 700 } })
    expect(await page.locator('img').count()).toBe(0)
    expect(await page.locator('script').count()).toBe(1)
    expect(await page.textContent('#finding-d4 .message')).toContain(
      '<img src=x onerror="document.title=1"></script>',
    )
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360)
    expect([requests.length, errors]).toEqual([1, []])
  })

  test('follows the dark scheme, and can be read without its script', async () => {
    const dark = await open(fullReport(), { colorScheme: 'dark' })
    expect(await dark.page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(
      'rgb(17, 21, 27)',
    )
    const { page } = await open(fullReport(), { javaScriptEnabled: false })
    expect(await page.getByText('Check the title.').first().isVisible()).toBe(true)
    expect(await page.isVisible('#filters')).toBe(false)
  })

  test('folds the grid of 1,000 skills, and still reaches each of them', async () => {
    const { page, listed } = await open(largeReport(1000))
    const last = page.locator('a[data-skill="skill_999"][data-suite="contract"]')
    expect(await last.isVisible()).toBe(false)
    await page.check('#every-skill')
    await last.click()
    expect(await listed()).toEqual(['finding-w-skill_999'])
  })
})

describe('JUnit XML, as a real XML parser reads it', () => {
  async function read(shown: Report) {
    const page = await browser.newPage()
    onTestFinished(() => page.close())
    return page.evaluate((xml) => {
      const root = new DOMParser().parseFromString(xml, 'application/xml').documentElement
      const tests = [...root.querySelectorAll('testcase')]
      return {
        isWellFormed: !root.querySelector('parsererror'),
        totals: ['tests', 'failures', 'errors', 'skipped'].map((name) => Number(root.getAttribute(name))),
        tests: tests.map(
          (test) => `${test.getAttribute('name')} ${test.firstElementChild?.tagName ?? 'passed'}`,
        ),
      }
    }, renderJunit(shown))
  }

  test('has a test for each failure, each passing skill, each gap and each problem', async () => {
    expect(await read(fullReport())).toEqual({
      isWellFormed: true,
      totals: [11, 2, 2, 2],
      tests: [
        'book: crash (a1b2c3) failure',
        'find passed',
        'p50: crash (d4) failure',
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

  test('stays well formed with hostile text', async () => {
    expect(await read(fullReport(hostileText))).toMatchObject({ isWellFormed: true, totals: [11, 2, 2, 2] })
  })

  test('fails on a warning only under --strict', async () => {
    const parts = { suites: [suite()], findings: [finding({ severity: 'warning' })] }
    expect((await read(report(parts))).totals).toEqual([1, 0, 0, 0])
    expect((await read(report({ ...parts, strict: true }))).totals).toEqual([1, 1, 0, 0])
  })
})
