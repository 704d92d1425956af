import type { Call, Outcome } from '../../../harness/core/call.ts'
import { parseJson } from '../../../harness/core/json.ts'
import { describeResult, type HttpAnswer, type HttpResult } from '../../../harness/platforms/http.ts'
import { outcomeOfResponse, type WebDriver } from '../../../harness/platforms/web/driver.ts'
import { callsWithText, likelyCalls } from '../calls.ts'
import type { AppUnderTest } from '../subject.ts'

type Web = AppUnderTest<WebDriver>

const inertTag = '<i>skillgate</i>'

function play(subject: Web, call: Call): Promise<{ result: HttpResult; outcome: Outcome }> {
  const { driver, platform } = subject
  return platform.played(call, async (body, skill) => {
    const result = await driver.send(driver.requestFor(body, skill), subject.patience(call))
    return { result, outcome: outcomeOfResponse(result) }
  })
}

function checkContentType(subject: Web, call: Call, { text, contentType }: HttpAnswer): void {
  if (/\bjson\b/i.test(contentType)) return
  if (typeof parseJson(text) === 'object') {
    const has = contentType ? `the content type "${contentType}"` : 'no content type'
    subject.report('web-content-type-wrong', `An answer in JSON has ${has}.`, { call })
  } else if (/\bhtml\b/i.test(contentType) && text.includes(inertTag)) {
    const message = `The answer repeats ${inertTag} from the arguments as it is, and is served as HTML.`
    subject.report('web-echo-unescaped', message, { call, observed: text })
  }
}

export async function checkContentTypes(subject: Web): Promise<void> {
  const { context } = subject
  const first = subject.anyCall()
  subject.requireAnswer((await play(subject, first)).result)

  const calls = subject.sendable([...likelyCalls(context), ...callsWithText(context, () => inertTag)])
  if (calls.length === 0) return subject.notChecked('content types, as no skill may be called')
  for (const { call, played } of await subject.playEach(calls, (call) => play(subject, call)))
    if (played.result.kind === 'answer') checkContentType(subject, call, played.result)
}

export async function checkRefusals(subject: Web): Promise<void> {
  const calls = await subject.refusedCalls()
  for (const { call, played } of await subject.playEach(calls, (call) => play(subject, call))) {
    const { result } = played
    if (result.kind === 'answer' && result.status >= 500)
      subject.report('web-refusal-as-failure', `Invalid arguments get ${result.status}.`, {
        call,
        observed: describeResult(result),
      })
  }
}
