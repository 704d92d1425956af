import type { Call, Outcome } from '../../../harness/core/call.ts'
import { GateError } from '../../../harness/core/errors.ts'
import { mapStrings } from '../../../harness/core/json.ts'
import { describeResult, isSuccess, type HttpResult } from '../../../harness/platforms/http.ts'
import { acknowledgeWithinMs } from '../../../harness/platforms/patience.ts'
import { maxResponseUrlUses, passagesOf, type Channel } from '../../../harness/platforms/slack/api.ts'
import type { SlackDriver, SlackRequest } from '../../../harness/platforms/slack/driver.ts'
import { textOf } from '../../../harness/schema/reading/keywords.ts'
import { callsWithText, likelyCalls } from '../calls.ts'
import type { Subject } from '../subject.ts'

type Slack = Subject<SlackDriver>

interface Played {
  ack: HttpResult
  outcome: Outcome
  channel: Channel
}

const notifying = '<!channel>'
const marker = '!channel'

function play(
  subject: Slack,
  call: Call,
  kind: SlackRequest['kind'],
  afterwards?: () => Promise<unknown>,
): Promise<Played> {
  const { driver, platform } = subject
  return platform.played(call, (message) =>
    driver.inChannel(async (channel, id) => {
      const played = await driver.play(driver.requestFor(message, id, kind), channel, subject.patience(call))
      await afterwards?.()
      return { ...played, channel }
    }),
  )
}

const isLate = ({ ack }: Played): boolean =>
  isSuccess(ack) ? ack.durationMs > acknowledgeWithinMs : ack.kind === 'timed-out'

const isUnanswered = ({ ack, channel }: Played): boolean => isSuccess(ack) && channel.posts.length === 0

/** An answer that does not come may have gone to the response_url of an earlier command. */
async function explainSilence(subject: Slack, call: Call, kind: SlackRequest['kind']): Promise<void> {
  const before = subject.driver.api.lateResponses
  const again = await play(subject, call, kind)
  if (!isUnanswered(again)) return
  if (subject.driver.api.lateResponses > before)
    return subject.report(
      'slack-response-url-kept',
      'The answer goes to the response_url of an earlier command.',
      { call },
    )
  subject.report('slack-answer-missing', `The ${kind} is acknowledged, and then nothing is posted.`, {
    call,
    observed: again.outcome.text,
  })
}

function audit(subject: Slack, call: Call, { ack, channel }: Played, isAllAnswered: boolean): void {
  const isUnhandled = ack.kind === 'answer' && ack.status === 404
  if (!isSuccess(ack) && ack.kind !== 'timed-out') {
    const hint = isUnhandled
      ? 'If the app has other commands, set the platform\'s "command" or "skills".'
      : undefined
    subject.report('slack-ack-failed', 'A signed request gets no 2xx.', {
      call,
      hint,
      observed: describeResult(ack),
    })
  }
  // Many commands at one response_url are the defect of keeping it.
  if (channel.responseUrlUses > maxResponseUrlUses && isAllAnswered)
    subject.report(
      'slack-response-url-overused',
      `One response_url was used ${channel.responseUrlUses} times.`,
      { call },
    )
  for (const { body } of channel.posts) {
    const marked = [
      textOf(body.text),
      ...passagesOf(body).flatMap(({ text, plain }) => (plain ? [] : [text])),
    ]
    if (marked.some((text) => text.includes(notifying)))
      subject.report('slack-echo-unescaped', `The answer repeats ${notifying} from the arguments as it is.`, {
        call,
        observed: JSON.stringify(body),
      })
  }
}

/** Runs each skill with likely and with notifying text, and holds every answer to Slack's rules. */
export async function checkAnswers(subject: Slack): Promise<void> {
  const { context, driver } = subject
  // The text is swapped in after the safe defaults are asked, since as an argument Slack could not carry it back.
  const echoes = subject
    .sendable(callsWithText(context, () => marker))
    .map((call) => ({ ...call, args: mapStrings(call.args, (text) => (text === marker ? notifying : text)) }))
  const calls = [...subject.sendable(likelyCalls(context)), ...echoes]
  if (calls.length === 0)
    return subject.notChecked('acknowledgements and messages, as no skill may be called')

  let isRepeated = false
  for (const kind of driver.kinds) {
    const plays = await subject.each(calls, (call) => play(subject, call, kind, () => subject.linger()))
    if (plays.every(({ ack }) => ack.kind === 'answer' && ack.status === 401))
      throw new GateError(
        'The slack app refuses a true signature. It must verify with the test secret in SLACK_SIGNING_SECRET; "env" can give that another name.',
      )
    const isAllAnswered = !plays.some(isUnanswered)
    for (const [index, call] of calls.entries()) {
      subject.count(call)
      audit(subject, call, plays[index]!, isAllAnswered)
    }
    isRepeated ||= plays.some(({ outcome }) => outcome.text.includes(marker))
    for (const [call, { ack }] of await subject.lateAgain(calls, plays, isLate, (late) =>
      play(subject, late, kind),
    )) {
      const took = ack.kind === 'answer' ? `took ${(ack.durationMs / 1000).toFixed(1)} s` : 'never came'
      subject.report('slack-ack-late', `The acknowledgement of the ${kind} ${took}.`, {
        skill: call.skill,
        input: call.args,
      })
    }

    const unanswered = calls.find((_, index) => isUnanswered(plays[index]!))
    if (unanswered) await explainSilence(subject, unanswered, kind)
  }
  if (!isRepeated) subject.notChecked('escaping, as no answer repeated the text that was sent')
}
