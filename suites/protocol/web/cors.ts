import type { Browser } from 'playwright-core'
import type { HttpRequest } from '../../../harness/platforms/http.ts'
import type { WebDriver } from '../../../harness/platforms/web/driver.ts'
import { findChromium, launchChromium } from '../../../harness/system/chromium.ts'
import type { Subject } from '../subject.ts'

const foreignOrigin = 'https://foreign.invalid'

/** The app is on loopback only for the test, which a public page may not reach, and is served without TLS. */
const browserFlags = [
  '--disable-features=LocalNetworkAccessChecks,BlockInsecurePrivateNetworkRequests,PrivateNetworkAccessSendPreflights',
  '--allow-running-insecure-content',
]

/** What the browser says when a page at this origin may not read the answer, or `undefined` when it may. */
async function refusalAt(
  browser: Browser,
  origin: string,
  { url = '', method = 'POST', headers, body }: HttpRequest,
  timeoutMs: number,
): Promise<string | undefined> {
  const page = await browser.newPage()
  const complaint = page
    .waitForEvent('console', { predicate: (message) => message.text().includes('CORS'), timeout: 0 })
    .catch(() => undefined)
  await page.route('**', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
  )
  await page.goto(origin)
  // While requests are intercepted, Playwright answers preflights itself.
  await page.unrouteAll()
  const failure = await page.evaluate(
    (sent) =>
      fetch(sent.url, { ...sent.init, signal: AbortSignal.timeout(sent.timeoutMs) }).then(
        () => undefined,
        String,
      ),
    { url, init: { method, headers, body }, timeoutMs },
  )
  await page.close()
  return failure && ((await complaint)?.text() ?? failure)
}

export async function checkCors(subject: Subject<WebDriver>): Promise<void> {
  const { context, driver, platform } = subject
  const { chromium, platforms } = context.settings
  const origins = platforms.web?.origins
  if (!origins && !findChromium(chromium)) return subject.notChecked('CORS, as Chromium is not installed')
  if (!origins) subject.notChecked('CORS from an allowed origin; name it in "origins"')

  const call = subject.anyCall()
  const request = await platform.encoded(call, async (body, skill) => driver.requestFor(body, skill))
  // The pages are made up here, and no name but the app's is looked up.
  const resolving = `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(driver.app.url).hostname}`
  const browser = await launchChromium(chromium, [...browserFlags, resolving])
  const attempt = (origin: string): Promise<string | undefined> => {
    subject.count()
    return refusalAt(browser, origin, request, subject.patience(call))
  }
  try {
    for (const origin of origins ?? []) {
      const from = origin === '*' ? foreignOrigin : new URL(context.launcher.expand(origin)).origin
      const observed = await attempt(from)
      if (observed)
        subject.report('web-origin-blocked', `A page at ${from} cannot call the app.`, { observed })
    }
    if (origins?.includes('*') || (await attempt(foreignOrigin))) return
    // With no list of origins, the app may be meant to be public.
    subject.report(
      'web-origin-unchecked',
      `A page at ${foreignOrigin} can call the app and read its answer.`,
      { severity: origins ? 'error' : 'warning' },
    )
  } finally {
    await browser.close()
  }
}
