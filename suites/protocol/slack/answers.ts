import type { Call, Outcome } from '../../../harness/core/call.ts'
import { GateError } from '../../../harness/core/errors.ts'
import { mapStrings } from '../../../harness/core/json.ts'
import { describeResult, isSuccess, type HttpResult } from '../../../harness/platforms/http.ts'
import { acknowledgeWithinMs } from '../../../harness/platforms/patience.ts'
import { maxResponseUrlUses, type Channel } from '../../../harness/platforms/slack/api.ts'
import type { SlackDriver, SlackRequest } from '../../../harness/platforms/slack/driver.ts'
import { passagesOf } from '../../../harness/platforms/slack/message.ts'
import { textOf } from '../../../harness/schema/reading/keywords.ts'
import { callsForLongAnswers, callsWithText, likelyCalls } from '../calls.ts'
import type { Play, AppUnderTest } from '../subject.ts'

type Slack = AppUnderTest<SlackDriver>

interface SlackExchange {
  ack: HttpResult
  outcome: Outcome
  channel: Channel
}

const notifying = '<!channel>'
const marker = '!channel'

/** More than a section takes. */
const longLength = 3500
/** Bolt answers 404 once 3 seconds have passed with no call of ack(). */
const notFoundHint =
  'Call ack() before the skill runs. If the app has no such command, set the platform\'s "command" or "skills".'

function play(subject: Slack, call: Call, kind: SlackRequest['kind']): Promise<SlackExchange> {
  const { driver, platform } = subject
  return platform.played(call, async (message) => {
    const channel = driver.openChannel()
    const request = driver.requestFor(message, channel.id, kind)
    return { ...(await driver.play(request, channel, subject.patience(call))), channel }
  })
}

const isLate = ({ ack }: SlackExchange): boolean =>
  ack.kind === 'answer' ? ack.durationMs > acknowledgeWithinMs : ack.kind === 'timed-out'

const hintFor = (ack: HttpResult): string | undefined =>
  ack.kind === 'answer' && ack.status === 404 ? notFoundHint : undefined

const isUnanswered = ({ ack, channel }: SlackExchange): boolean =>
  isSuccess(ack) &&
  !channel.wasAnswered &&
  channel.responseUrlUses <= maxResponseUrlUses &&
  !channel.posts.some(({ rejection }) => rejection)

/** An answer that does not come may have gone to the response_url of an earlier command. */
async function explainSilence(subject: Slack, call: Call, kind: SlackRequest['kind']): Promise<void> {
  const { api } = subject.driver
  const { lateResponses, directMessages } = api
  const again = await play(subject, call, kind)
  if (!isUnanswered(again)) return
  if (api.directMessages > directMessages)
    return subject.notChecked('answers in direct messages, which cannot be matched with their calls')
  if (api.lateResponses > lateResponses)
    return subject.report(
      'slack-response-url-kept',
      'The answer goes to the response_url of an earlier command.',
      { call },
    )
  if (again.channel.posts.some(({ text }) => text))
    return subject.reportPlaceholderAlone('slack-answer-missing', call, again.channel)
  subject.report('slack-answer-missing', `The ${kind} is acknowledged, and then nothing is posted.`, {
    call,
    observed: again.outcome.text,
  })
}

function auditDelivery(subject: Slack, { call, played }: Play<SlackExchange>, isAllAnswered: boolean): void {
  const { ack, channel } = played
  if (!isSuccess(ack) && !isLate(played))
    subject.report('slack-ack-failed', 'A signed request gets no 2xx.', {
      call,
      hint: hintFor(ack),
      observed: describeResult(ack),
    })
  if (channel.unfinished.size > 0 && channel.wasAnswered)
    subject.report('slack-answer-missing', 'A stream is started, and never stopped.', {
      call,
      place: 'slack stream',
      severity: 'warning',
    })
  // Many commands at one response_url are the defect of keeping it.
  if (channel.responseUrlUses > maxResponseUrlUses && isAllAnswered)
    subject.report(
      'slack-response-url-overused',
      `One response_url was used ${channel.responseUrlUses} times.`,
      {
        call,
      },
    )
}

function auditMessages(subject: Slack, { call, played }: Play<SlackExchange>): void {
  for (const { body, text, rejection, isTooLong } of played.channel.posts) {
    if (rejection)
      subject.report(
        isTooLong ? 'slack-message-too-long' : 'slack-message-invalid',
        `A message ${rejection}.`,
        {
          call,
          observed: isTooLong ? text : JSON.stringify(body),
        },
      )
    const formatted = passagesOf(body).flatMap((passage) => (passage.plain ? [] : [passage.text]))
    if ([textOf(body.text), ...formatted].some((written) => written.includes(notifying)))
      subject.report('slack-echo-unescaped', `The answer repeats ${notifying} from the arguments as it is.`, {
        call,
        observed: JSON.stringify(body),
        // Slack does not say whether a stream's Markdown notifies.
        ...(body.streamed === true && { place: 'slack stream', severity: 'warning' }),
      })
  }
}

async function checkKind(
  subject: Slack,
  calls: Call[],
  kind: SlackRequest['kind'],
): Promise<SlackExchange[]> {
  const send = (call: Call): Promise<SlackExchange> => play(subject, call, kind)
  const plays = await subject.playEach(calls, send)
  if (plays.every(({ played: { ack } }) => ack.kind === 'answer' && ack.status === 401))
    throw new GateError(
      'The slack app refuses a true signature. It must verify with the test secret in SLACK_SIGNING_SECRET; "env" can give that another name.',
    )
  await subject.linger()
  subject.driver.api.channels.clear()

  const unanswered = plays.find(({ played }) => isUnanswered(played))
  for (const made of plays) {
    auditDelivery(subject, made, !unanswered)
    auditMessages(subject, made)
  }
  for (const {
    call,
    played: { ack },
  } of await subject.lateAgain(plays, isLate, send)) {
    const tookMs = isSuccess(ack) ? ack.durationMs : undefined
    subject.reportLate('slack-ack-late', `The acknowledgement of the ${kind}`, call, tookMs, hintFor(ack))
  }
  if (unanswered) await explainSilence(subject, unanswered.call, kind)
  return plays.map(({ played }) => played)
}

/** Runs each skill with likely, notifying and long arguments, and holds every answer to Slack's rules. */
export async function checkAnswers(subject: Slack): Promise<void> {
  const { context, driver } = subject
  // The text is swapped in after the safe defaults are asked, since as an argument Slack could not carry it back.
  const echoes = subject
    .sendable(callsWithText(context, () => marker))
    .map((call) => ({ ...call, args: mapStrings(call.args, (text) => (text === marker ? notifying : text)) }))
  const calls = [
    ...subject.sendable([...likelyCalls(context), ...callsForLongAnswers(context, [longLength])]),
    ...echoes,
  ]
  if (calls.length === 0)
    return subject.notChecked('acknowledgements and messages, as no skill may be called')

  const plays: SlackExchange[] = []
  for (const kind of driver.kinds) plays.push(...(await checkKind(subject, calls, kind)))
  subject.requireSomeAnswer(plays.some(({ channel }) => channel.wasAnswered))
  if (!plays.some(({ outcome }) => outcome.text.includes(marker)))
    subject.notChecked('escaping, as no answer repeated the text that was sent')
}
