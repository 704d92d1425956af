import type { Browser } from 'playwright-core'
import { isSuccess, type HttpRequest } from '../../../harness/platforms/http.ts'
import type { WebDriver } from '../../../harness/platforms/web/driver.ts'
import { findChromium, launchChromium } from '../../../harness/system/chromium.ts'
import type { AppUnderTest } from '../subject.ts'

type Web = AppUnderTest<WebDriver>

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

/** Origins that a sloppy test of a prefix or a suffix takes for an allowed one. */
function lookAlikesOf(origin: string): string[] {
  const { protocol, host, hostname } = new URL(origin)
  const longer = `${protocol}//${hostname}.foreign.invalid`
  // Letters before a subdomain give another subdomain, which its owner may mean to allow.
  return hostname.split('.').length === 2 ? [longer, `${protocol}//foreign${host}`] : [longer]
}

/** A request with JSON needs a preflight, and no browser goes on from one that does not allow its origin. */
async function passesPreflight(
  subject: Web,
  { url, method = 'POST' }: HttpRequest,
  origin: string,
): Promise<boolean> {
  const headers = {
    origin,
    'access-control-request-method': method,
    'access-control-request-headers': 'content-type',
  }
  const result = await subject.driver.send({ url, method: 'OPTIONS', headers }, subject.patience())
  subject.count()
  return isSuccess(result) && ['*', origin].includes(String(result.headers['access-control-allow-origin']))
}

async function checkInBrowser(
  subject: Web,
  request: HttpRequest,
  origins: string[],
  timeoutMs: number,
): Promise<void> {
  const { context, driver } = subject
  // The pages are made up here, and no name but the app's is looked up.
  const resolving = `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(driver.app.url).hostname}`
  const browser = await launchChromium(context.settings.chromium, [...browserFlags, resolving])
  const attempt = (origin: string): Promise<string | undefined> => {
    subject.count()
    return refusalAt(browser, origin, request, timeoutMs)
  }
  const allowed = origins.map((origin) =>
    origin === '*' ? foreignOrigin : new URL(context.launcher.expand(origin)).origin,
  )
  const foreign = origins.includes('*') ? [] : [foreignOrigin, ...allowed.flatMap(lookAlikesOf)]
  try {
    for (const origin of allowed) {
      const observed = await attempt(origin)
      if (observed)
        subject.report('web-origin-blocked', `A page at ${origin} cannot call the app.`, { observed })
    }
    for (const origin of foreign) {
      if (!(await passesPreflight(subject, request, origin)) || (await attempt(origin))) continue
      // With no list of origins, the app may be meant to be public.
      return subject.report(
        'web-origin-unchecked',
        `A page at ${origin} can call the app and read its answer.`,
        {
          severity: origins.length > 0 ? 'error' : 'warning',
        },
      )
    }
  } finally {
    await browser.close()
  }
}

export async function checkCors(subject: Web): Promise<void> {
  const { context, driver, platform } = subject
  const { chromium, platforms } = context.settings
  const origins = platforms.web?.origins ?? []
  const call = subject.anyCall()
  const request = await platform.encoded(call, async (body, skill) => driver.requestFor(body, skill))
  if (origins.length === 0) {
    subject.notChecked('CORS from an allowed origin; name it in "origins"')
    if (!(await passesPreflight(subject, request, foreignOrigin))) return
    if (!findChromium(chromium)) return subject.notChecked('CORS, as Chromium is not installed')
  }
  await checkInBrowser(subject, request, origins, subject.patience(call))
}
