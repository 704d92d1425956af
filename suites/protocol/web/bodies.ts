import { findStackTrace } from '../../../harness/oracle/raw-errors.ts'
import {
  describeResult,
  isSuccess,
  type HttpRequest,
  type HttpResult,
} from '../../../harness/platforms/http.ts'
import { takesConnections } from '../../../harness/platforms/readiness.ts'
import { outcomeOfResponse, type WebDriver } from '../../../harness/platforms/web/driver.ts'
import { unknownCall } from '../../../harness/platforms/values.ts'
import { likelyCalls } from '../calls.ts'
import type { Code } from '../codes.ts'
import type { AppUnderTest } from '../subject.ts'

type Web = AppUnderTest<WebDriver>

/** A permitted request that has a body, so that an app which takes the damaged one does nothing forbidden. */
async function requestWithBody(subject: Web): Promise<(HttpRequest & { body: string }) | undefined> {
  for (const call of [...subject.sendable(likelyCalls(subject.context)), unknownCall]) {
    const request = await subject.platform.encoded(call, async (body, skill) =>
      subject.driver.requestFor(body, skill),
    )
    if (request.body === undefined) continue
    if (call === unknownCall)
      subject.notChecked('bad bodies for a skill that exists, as none with a body may be called')
    return { ...request, body: request.body }
  }
  return undefined
}

function endingOf(result: HttpResult): string {
  if (result.kind === 'answer') return `gets ${result.status}`
  return result.kind === 'crashed' ? 'crashes the app' : 'gets no answer'
}

/** Express writes its error page as HTML. */
const showsStack = (page: string): boolean =>
  Boolean(findStackTrace(page.replaceAll('<br>', '\n').replaceAll('&nbsp;', ' ')))

function judge(subject: Web, code: Code, what: string, result: HttpResult): void {
  subject.count()
  const observed = describeResult(result)
  if (result.kind === 'answer' && showsStack(result.text))
    subject.report('web-error-shows-stack', `The answer to ${what} shows a stack trace.`, { observed })
  if (result.kind === 'answer' && result.status >= 400 && result.status < 500) return
  // An app that says no in the body of a 200 has at least not acted on it.
  const severity = isSuccess(result) && outcomeOfResponse(result).kind === 'refused' ? 'warning' : undefined
  subject.report(code, `A request with ${what} ${endingOf(result)}.`, { observed, severity })
}

export async function checkBadBodies(subject: Web): Promise<void> {
  const request = await requestWithBody(subject)
  if (!request) return
  const malformed = await subject.driver.send(
    { ...request, body: request.body.slice(0, -1) },
    subject.patience(),
  )
  judge(subject, 'web-bad-body-mishandled', 'malformed JSON', malformed)
  if (malformed.kind === 'crashed') return
  const headers = { ...request.headers, 'content-type': 'application/xml' }
  judge(
    subject,
    'web-bad-body-mishandled',
    'an XML body',
    await subject.driver.send({ ...request, headers, body: '<call/>' }, subject.patience()),
  )
}

export async function checkOversizedBody(subject: Web): Promise<void> {
  const request = await requestWithBody(subject)
  if (!request) return
  const { oversizedBytes } = subject.context.settings.protocol
  // Padding leaves the call as it was.
  const result = await subject.driver.send(
    { ...request, body: request.body.padEnd(oversizedBytes) },
    subject.patience(),
  )
  // Hanging up on the rest of the body is a way of refusing it.
  if (result.kind === 'threw' && (await takesConnections(new URL(subject.driver.app.url))))
    return subject.count()
  judge(subject, 'web-body-unlimited', `a body of ${oversizedBytes.toLocaleString('en-US')} bytes`, result)
}
