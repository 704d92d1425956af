import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect, test, type Page } from '@playwright/test'
import { fullReport, hostileText, largeReport, releaseReport } from '../../fixtures/sample-reports/index.ts'
import type { Report } from '../../harness/core/report.ts'
import { renderHtml } from '../../harness/reporters/html/index.ts'

async function open(page: Page, shown: Report) {
  const [requests, errors] = [[] as string[], [] as string[]]
  page.on('request', (request) => requests.push(request.url()))
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => errors.push(message.text()))
  mkdirSync(test.info().outputDir, { recursive: true })
  const file = test.info().outputPath('report.html')
  writeFileSync(file, renderHtml(shown))
  await page.goto(pathToFileURL(file).href)
  const listed = () =>
    page
      .locator('#findings .finding:not([hidden])')
      .evaluateAll((all) => all.map(({ id }) => id.replace('finding-', '')))
  return { requests, errors, listed }
}

const gridOf = async (page: Page) =>
  (await page.locator('.grid tr').allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim())

test('shows the verdict, the gaps, what is accepted and every kind of exhibit, and loads nothing', async ({
  page,
}) => {
  const { requests, errors } = await open(page, fullReport())
  await expect(page.locator('h1')).toHaveText('Do not ship')
  await expect(page.locator('#not-checked')).toContainText(
    /--allow wipe[^]*drift skipped: there is no lock file/,
  )
  await expect(page.locator('#accepted')).toContainText('Known p50 (until 2031-01-01)')
  await expect(page.locator('#findings')).not.toContainText('Known p50')
  await expect(page.locator('ins')).toHaveText(['"', '"'])
  await expect(page.locator('polyline')).toHaveCount(3)
  expect(await page.innerHTML('#measurements')).not.toContain('NaN')
  expect([requests.length, errors]).toEqual([1, []])
})

test('the header leads with the worst causes, and counts the skipped suites', async ({ page }) => {
  await open(page, releaseReport())
  await expect(page.locator('.reasons a')).toHaveText([
    'find: secret-leak',
    'find: answer-changed',
    'revert-failed',
    'and 2 more causes',
  ])
  await expect(page.locator('header')).toContainText(/6 errors from 5 causes[^]*1 of 7 suites skipped/)
})

test('a cause is shown once, with its line and the skills that it touches', async ({ page }) => {
  await open(page, releaseReport())
  const cause = page.locator('[data-cause=c0ffee]')
  await cause.scrollIntoViewIfNeeded()
  await expect(cause.locator('.where').first()).toHaveText('src/shop.ts:40')
  await expect(cause.locator('#finding-t2')).toBeHidden()
  await cause.getByText('1 more finding with this cause: cancel').click()
  await expect(cause.locator('#finding-t2')).toBeVisible()
  await expect(cause.getByText('skillgate accept c0ffee')).toBeVisible()
})

test('the grid puts failing suites first, and gives no tick for calls that never succeeded', async ({
  page,
}) => {
  await open(page, releaseReport())
  const rows = await gridOf(page)
  expect(rows[0]).toBe('Skill arguments regression rollback contract errors requests Calls that succeeded')
  expect(rows.at(-1)).toBe('login ◐ ◐ ✓ ◐ – 0 of 9')
})

test('shows a changed answer, the coverage, the upstream requests and a failed rollback', async ({
  page,
}) => {
  await open(page, releaseReport())
  const diff = page.locator('#finding-r1 .diff')
  await expect(diff.locator('del, ins')).toHaveText(['30', '29'])
  await expect(diff).toContainText(/\d+ equal lines/)
  await expect(diff).not.toContainText('item 5')
  await expect(page.locator('#coverage')).toContainText(
    /Branches 75%[^]*find 25% 1 of 4\s*src\/shop.ts:12–15/,
  )
  await expect(page.locator('#requests')).toContainText('GET /v1/orders?q=tea')
  await expect(page.locator('.timeline')).toContainText(/Revert failed\s+2.8 s/)
})

test('filters by keyboard, and searches by words in any order but not by labels', async ({ page }) => {
  const { listed } = await open(page, releaseReport())
  await page.getByRole('link', { name: '1 error: cancel, arguments' }).press('Enter')
  expect(await listed()).toEqual(['t2'])
  await expect(page.locator('#finding-t2 dl')).toBeVisible()
  await page.getByRole('button', { name: 'Clear' }).press('Enter')
  await expect.poll(listed).toHaveLength(6)
  await page.getByRole('searchbox').fill('shop_token SERVICE')
  expect(await listed()).toEqual(['s1'])
  await expect(page.locator('output')).toHaveText('1 of 6 shown')
  for (const label of ['copy', 'difference']) {
    await page.getByRole('searchbox').fill(label)
    expect(await listed()).toEqual([])
  }
})

test('a link reaches a finding that a filter hides', async ({ page }) => {
  await open(page, releaseReport())
  await page.locator('select[name=suite]').selectOption('contract')
  await page.getByRole('link', { name: 'find: secret-leak' }).click()
  await expect(page.locator('#finding-s1')).toBeInViewport()
})

test('after Back, the list agrees with the filters', async ({ page }) => {
  const { listed } = await open(page, releaseReport())
  await page.locator('select[name=suite]').selectOption('contract')
  await page.goto('about:blank')
  await page.goBack()
  await expect(page.locator('select[name=suite]')).toHaveValue('=contract')
  await expect.poll(listed).toEqual(['n1'])
})

test('copies a replay command, and is then ready for another', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await open(page, fullReport())
  const button = page.locator('[data-copy]').first()
  await button.click()
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('skillgate replay a1b2c3')
  await expect(button).toHaveText('Copy')
})

test('folds the grid of 1,000 skills, but no skill with an error', async ({ page }) => {
  const large = largeReport(1000)
  const findings = large.findings.filter(({ severity }, at) => severity === 'warning' || at < 60)
  const { listed } = await open(page, { ...large, findings })
  await expect(page.locator('a[data-skill=skill_29][data-suite=arguments]')).toBeVisible()
  const last = page.locator('a[data-skill=skill_999][data-suite=contract]')
  await expect(last).toBeHidden()
  await page.check('#every-skill')
  await last.click()
  expect(await listed()).toEqual(['w-skill_999'])
})

test('opens a report of the first release, with each finding as a cause', async ({ page }) => {
  const stored = JSON.parse(
    readFileSync(new URL('../../fixtures/stored/report.v1.json', import.meta.url), 'utf8'),
  )
  const { errors } = await open(page, stored)
  await expect(page.locator('.cause')).toHaveCount(stored.findings.length)
  expect(errors).toEqual([])
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 700 } })

  test('the reasons are whole, and the failing column is in view', async ({ page }) => {
    await open(page, releaseReport())
    const isCut = await page
      .locator('.reasons li')
      .evaluateAll((all) => all.some((one) => one.scrollWidth > one.clientWidth))
    expect(isCut).toBe(false)
    const cell = await page.locator('.grid tbody td.error').first().boundingBox()
    expect(cell!.x + cell!.width).toBeLessThan(360)
  })

  test('hostile text stays text, and within the width', async ({ page }) => {
    const { requests, errors } = await open(page, fullReport(hostileText + 'w'.repeat(300)))
    await expect(page.locator('img')).toHaveCount(0)
    await expect(page.locator('script')).toHaveCount(1)
    await expect(page.locator('#finding-d4 .message')).toContainText(
      '<img src=x onerror="document.title=1"></script>',
    )
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360)
    expect([requests.length, errors]).toEqual([1, []])
  })
})

test.describe('in the dark, with no script', () => {
  test.use({ colorScheme: 'dark', javaScriptEnabled: false })

  test('it can be read, and shows no dead control', async ({ page }) => {
    await open(page, fullReport())
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(17, 21, 27)')
    await expect(page.getByText('Check the title.').first()).toBeVisible()
    await expect(page.locator('#filters')).toBeHidden()
    await expect(page.locator('[data-copy]').first()).toBeHidden()
  })
})
