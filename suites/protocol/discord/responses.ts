import type { Call } from '../../../harness/core/call.ts'
import { valueAt } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { responseTypes, type Interaction } from '../../../harness/platforms/discord/api.ts'
import type { DiscordDriver, Played } from '../../../harness/platforms/discord/driver.ts'
import { isEmptyMessage, maxContentLength } from '../../../harness/platforms/discord/message.ts'
import { acknowledgeWithinMs } from '../../../harness/platforms/patience.ts'
import { callsForLongAnswers, callsWithText, likelyCalls } from '../calls.ts'
import type { Play, AppUnderTest } from '../subject.ts'
import { mentioningText, pingIn, repeatsMention } from './mentions.ts'

type Discord = AppUnderTest<DiscordDriver>

const ephemeral = 64
/** More than a message takes, and more than an embed does. */
const longLengths = [2500, 4500]

const flagsOf = (message: unknown): number => Number(valueAt(message, ['flags']) ?? 0)

const isDeferred = ({ response }: Interaction): boolean => response?.body.type === responseTypes.deferred

export function play(
  subject: Discord,
  call: Call,
  options?: Parameters<DiscordDriver['play']>[2],
): Promise<Played> {
  return subject.platform.played(call, (command) =>
    subject.driver.play(command, subject.patience(call), options),
  )
}

function isLate({ interaction, outcome }: Played): boolean {
  return interaction.response
    ? interaction.response.afterMs > acknowledgeWithinMs
    : outcome.kind === 'timed-out'
}

function flawInResponse({ interaction: { response, repeated, posts }, outcome }: Played): string | undefined {
  if (!response) return outcome.kind === 'timed-out' ? undefined : 'A signed command gets no response.'
  const { type, data } = response.body
  if (repeated && (repeated.type !== type || type !== responseTypes.deferred))
    return `A command gets two responses, of types ${preview(type)} and ${preview(repeated.type)}, and Discord refuses the second.`
  if (type === responseTypes.message)
    return isEmptyMessage(posts[0]!.body) ? 'A command gets a message of type 4 with no content.' : undefined
  if (type === responseTypes.deferred)
    return flagsOf(data) & ~ephemeral ? 'A deferral has a flag other than ephemeral (64).' : undefined
  return type === responseTypes.modal ? undefined : `A command gets a response of type ${preview(type)}.`
}

function auditResponse(subject: Discord, { call, played }: Play<Played>): void {
  const { interaction, outcome } = played
  const { response, posts } = interaction
  const flaw = flawInResponse(played)
  const observed = response ? JSON.stringify(response.body) : outcome.text
  if (flaw) subject.report('discord-response-invalid', flaw, { call, observed })
  if (isDeferred(interaction) && !flaw && posts.every(({ body }) => isEmptyMessage(body)))
    subject.report('discord-follow-up-missing', 'The app defers, and then sends nothing to show.', {
      call,
      observed: outcome.text,
    })
  else if (!interaction.wasAnswered && posts.some(({ text }) => text))
    subject.reportPlaceholderAlone('discord-follow-up-missing', call, interaction)
  const [first, second] = posts
  if (
    response?.body.type === responseTypes.message &&
    first &&
    second &&
    interaction.isPlaceholder(first.text)
  )
    subject.report(
      'discord-deferral-as-message',
      `The app responds ${preview(first.text)} as type 4, and sends the result later.`,
      { call },
    )
}

function auditMessages(subject: Discord, { call, played: { interaction } }: Play<Played>): void {
  for (const [index, { id, body, text, rejection, isTooLong }] of interaction.posts.entries()) {
    // The first message is as private as the response was, and only the caller sees a private one.
    const isOriginal = index === 0 || id === '@original'
    const isPrivate = flagsOf(isOriginal ? interaction.response?.body.data : body) & ephemeral
    const ping = !rejection && !isPrivate && pingIn(body)
    if (ping)
      subject.report('discord-echo-pings', `The answer repeats ${ping} from the arguments, and pings.`, {
        call,
        observed: JSON.stringify(body),
      })
    if (isTooLong)
      subject.report('discord-message-too-long', `A message ${rejection}.`, { call, observed: text })
    // An empty first message is the fault of the response, or a missing follow-up.
    else if (rejection && (!isEmptyMessage(body) || (index > 0 && interaction.wasAnswered)))
      subject.report('discord-message-invalid', `A message ${rejection}.`, {
        call,
        observed: JSON.stringify(body),
      })
  }
}

/** Runs each skill with likely, mentioning and long arguments, and holds every message to Discord's rules. */
export async function checkResponses(subject: Discord): Promise<void> {
  const { context } = subject
  const calls = subject.sendable([
    ...likelyCalls(context),
    ...callsWithText(context, () => mentioningText),
    ...callsForLongAnswers(context, longLengths, mentioningText),
  ])
  if (calls.length === 0) return subject.notChecked('responses and messages, as no skill may be called')
  const plays = await subject.playEach(calls, (call) => play(subject, call, { staysOpen: true }))
  await subject.linger()

  for (const made of plays) {
    auditResponse(subject, made)
    auditMessages(subject, made)
  }
  for (const { call, played } of await subject.lateAgain(plays, isLate, (late) => play(subject, late)))
    subject.reportLate(
      'discord-response-late',
      'The first response',
      call,
      played.interaction.response?.afterMs,
    )
  subject.requireSomeAnswer(
    plays.some(
      ({ played: { interaction } }) =>
        interaction.wasAnswered || interaction.response?.body.type === responseTypes.modal,
    ),
  )
  noteUnexercised(
    subject,
    plays.map(({ played }) => played),
  )
}

function noteUnexercised(subject: Discord, plays: Played[]): void {
  const posts = plays.flatMap(({ interaction }) => interaction.posts)
  if (!posts.some(({ text }) => repeatsMention(text)))
    subject.notChecked('pings, as no answer repeated the text that was sent')
  if (!posts.some(({ text, rejection }) => rejection ?? text.length > maxContentLength / 2))
    subject.notChecked(
      'the limit of 2,000 characters, as no answer came near it; a case with a long answer would check it',
    )
  if (!plays.some((played) => isDeferred(played.interaction) || isLate(played)))
    subject.notChecked('deferral, as every skill answered at once; a case with a slow skill would check it')
}
