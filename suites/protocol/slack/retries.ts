import type { SlackDriver, SlackRequest } from '../../../harness/platforms/slack/driver.ts'
import { unknownCall } from '../../../harness/platforms/values.ts'
import type { AppUnderTest } from '../subject.ts'

/** A run shows as a message, so an event that ran twice leaves more of them. */
export async function checkRetries(subject: AppUnderTest<SlackDriver>): Promise<void> {
  const { driver, platform } = subject
  if (!driver.settings.event) return
  const call = subject.anyCall()
  if (call === unknownCall) return subject.notChecked('redelivery, as no skill may be called')
  const patience = subject.patience(call)
  const asRetry = (request: SlackRequest): Record<string, string> => ({
    ...driver.sign(request),
    'x-slack-retry-num': '1',
    'x-slack-retry-reason': 'http_timeout',
  })

  await platform.encoded(call, async (message) => {
    const channel = driver.openChannel()
    const event = driver.requestFor(message, channel.id, 'event')
    await driver.play(event, channel, patience)
    if (channel.posts.length === 0) return subject.notChecked('redelivery, as an event got no answer')
    await subject.linger()
    const postsOfOneRun = channel.posts.length
    await driver.post(event, patience, asRetry(event))

    // This one is sent later, so by the time it is answered a second run of the first would have been too.
    const other = driver.openChannel()
    const loneRetry = driver.requestFor(message, other.id, 'event')
    await driver.play(loneRetry, other, patience, asRetry(loneRetry))
    await subject.linger()
    subject.context.count(2, call.skill)
    if (channel.posts.length > postsOfOneRun)
      subject.report(
        'slack-event-runs-twice',
        'An event that is sent again with the same event_id is answered again.',
        { call },
      )
    if (other.posts.length === 0)
      subject.report('slack-retry-dropped', 'A retry of an event that never arrived is not answered.', {
        call,
      })
  })
}
