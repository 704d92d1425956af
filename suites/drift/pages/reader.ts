import { setTimeout } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Browser, Locator, Page as Tab } from 'playwright-core'
import { GateError, messageOf } from '../../../harness/core/errors.ts'
import type { PageSource } from '../../../harness/core/settings/drift.ts'
import type { Settings } from '../../../harness/core/settings/index.ts'
import { launchChromium } from '../../../harness/system/chromium.ts'
import { within } from '../../../harness/system/wait.ts'
import { type Page, pageOf } from './passages.ts'

const tabsAtOnce = 3
const quietWaitMs = 10_000
const stillMs = 500
const maxCharacters = 5_000_000
const contentSelectors = ['main, [role=main]', 'article', 'body']

/** Hides what surrounds the content, and opens what is folded. */
const plainStyle = `
  nav, footer, button, dialog, body > aside, body > header, header:not(:has(h1, h2, h3)), aside:has(nav),
  [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog],
  [aria-hidden=true], [class*=breadcrumb i], [class*=table-of-contents i], #table-of-contents, .toc
    { display: none !important }
  * { text-transform: none !important; content-visibility: visible !important }
  details::details-content { content-visibility: visible !important }
`

/** Reads pages in one browser, which starts with the first of them. */
export class PageReader {
  readonly #settings: Settings
  readonly #limit = pLimit(tabsAtOnce)
  #browser: Promise<Browser> | undefined

  constructor(settings: Settings) {
    this.#settings = settings
  }

  read(source: PageSource): Promise<Page> {
    const { chromium, drift } = this.#settings
    return this.#limit(async () => {
      const browser = await (this.#browser ??= launchChromium(chromium))
      const tab = await browser.newPage({
        bypassCSP: true,
        acceptDownloads: false,
        locale: 'en-US',
        timezoneId: 'UTC',
      })
      try {
        tab.setDefaultTimeout(drift.timeout)
        const page = await within(drift.timeout, contentOf(tab, source))
        if (!page) throw new Error(`it does not finish loading in ${drift.timeout / 1000} s.`)
        return page
      } catch (error) {
        throw new GateError(`${source.page} cannot be read: ${messageOf(error).split('\n')[0]}`)
      } finally {
        await tab.close()
      }
    })
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined)
    await browser?.close()
  }
}

async function contentOf(tab: Tab, { page: url, selector }: PageSource): Promise<Page> {
  const response = await tab.goto(url)
  if (!response?.ok()) throw new Error(`it answers with HTTP ${response?.status()}.`)
  // A page that polls never falls quiet, and is read as it stands.
  await tab.waitForLoadState('networkidle', { timeout: quietWaitMs }).catch(() => {})
  await tab.addStyleTag({ content: plainStyle })
  await untilStill(tab.locator('body'))
  // A paragraph in a cell would break its row into lines.
  await tab.locator('td, th').evaluateAll((cells: { innerText: string }[]) => {
    const texts = cells.map(({ innerText }) => innerText.replace(/\s+/g, ' '))
    cells.forEach((cell, at) => (cell.innerText = texts[at]!))
  })
  const counts = await Promise.all(contentSelectors.map((candidate) => tab.locator(candidate).count()))
  const content = tab.locator(selector ?? contentSelectors[counts.indexOf(1)]!)
  const text = (await content.allInnerTexts()).join('\n')
  if (text.length > maxCharacters) throw new Error(`it has more than ${maxCharacters} characters.`)
  const page = pageOf(text, await content.locator('h1, h2, h3, h4, h5, h6').allInnerTexts())
  if (page.sections.length === 0) throw new Error(`it shows no text${selector ? ` in ${selector}` : ''}.`)
  return page
}

/** A script may go on writing after the network is quiet. A page with a clock on it never stops. */
async function untilStill(body: Locator): Promise<void> {
  let text = await body.innerText()
  for (let waitedMs = 0; waitedMs < quietWaitMs; waitedMs += stillMs) {
    await setTimeout(stillMs)
    const earlier = text
    text = await body.innerText()
    if (text === earlier && !/^\W*(loading\W*)?$/i.test(text)) return
  }
}
