import type { SlackDriver, SlackRequest } from '../../../harness/platforms/slack/driver.ts'
import { unknownCall } from '../calls.ts'
import type { Subject } from '../subject.ts'

/** A run shows as a message, so an event that ran twice leaves more of them. */
export async function checkRetries(subject: Subject<SlackDriver>): Promise<void> {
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

  await platform.encoded(call, (message) =>
    driver.inChannel(async (channel, id) => {
      const request = driver.requestFor(message, id, 'event')
      await driver.play(request, channel, patience)
      if (channel.posts.length === 0) return subject.notChecked('redelivery, as an event got no answer')
      await subject.linger()
      const once = channel.posts.length
      await driver.post(request, patience, asRetry(request))

      // This one is sent later, so by the time it is answered a second run of the first would have been too.
      const alone = await driver.inChannel(async (other, otherId) => {
        const retry = driver.requestFor(message, otherId, 'event')
        await driver.play(retry, other, patience, asRetry(retry))
        return other.posts.length
      })
      await subject.linger()
      subject.context.count(2, call.skill)
      if (channel.posts.length > once)
        subject.report(
          'slack-event-runs-twice',
          'An event that is sent again with the same event_id is answered again.',
          { call },
        )
      if (alone === 0)
        subject.report('slack-retry-dropped', 'A retry of an event that never arrived is not answered.', {
          call,
        })
    }),
  )
}
