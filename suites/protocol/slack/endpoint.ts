import { parseJson, valueAt } from '../../../harness/core/json.ts'
import { describeResult, isSuccess } from '../../../harness/platforms/http.ts'
import { serial } from '../../../harness/platforms/ids.ts'
import { eventRequest, type SlackDriver, type SlackRequest } from '../../../harness/platforms/slack/driver.ts'
import { freshChannel, slackSignature, urlVerification } from '../../../harness/platforms/slack/payloads.ts'
import type { Code } from '../codes.ts'
import type { AppUnderTest } from '../subject.ts'

const staleMs = 10 * 60_000

export async function checkSlackSignatures(subject: AppUnderTest<SlackDriver>): Promise<void> {
  const { driver, platform } = subject
  const forgeries: [Code, string, (request: SlackRequest) => Record<string, string>][] = [
    [
      'slack-signature-unchecked',
      'signed with another secret',
      ({ body }) => slackSignature('another secret', body),
    ],
    [
      'slack-replay-accepted',
      'signed ten minutes ago',
      (request) => driver.sign(request, Date.now() - staleMs),
    ],
    ['slack-signature-unchecked', 'with no signature', () => ({})],
  ]
  const call = subject.anyCall()
  for (const kind of driver.kinds) {
    for (const [code, forgery, sign] of forgeries) {
      const result = await platform.encoded(call, (message) => {
        const request = driver.requestFor(message, freshChannel(), kind)
        return driver.post(request, subject.patience(call), sign(request))
      })
      subject.requireAnswer(result)
      subject.count()
      if (!isSuccess(result) && result.kind !== 'crashed') continue
      const message = `${kind === 'event' ? 'An event' : 'A command'} ${forgery} ${result.kind === 'crashed' ? 'crashes the app' : 'is accepted'}.`
      return subject.report(code, message, { observed: describeResult(result) })
    }
  }
}

export async function checkChallenge(subject: AppUnderTest<SlackDriver>): Promise<void> {
  if (!subject.driver.settings.event)
    return subject.notChecked(
      'url_verification and redelivery; name the "event" that the app answers, if it takes events',
    )
  const challenge = `challenge${serial()}`
  const result = await subject.driver.post(eventRequest(urlVerification(challenge)), subject.patience())
  subject.count()
  const text = isSuccess(result) ? result.text.trim() : ''
  if (
    [text, new URLSearchParams(text).get('challenge'), valueAt(parseJson(text), ['challenge'])].includes(
      challenge,
    )
  )
    return
  subject.report('slack-challenge-unanswered', 'A signed url_verification does not get its challenge back.', {
    observed: describeResult(result),
  })
}
