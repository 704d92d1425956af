import type { Call } from '../../../harness/core/call.ts'
import { valueAt } from '../../../harness/core/json.ts'
import { findRawError } from '../../../harness/evidence/raw-errors.ts'
import { preview } from '../../../harness/evidence/text.ts'
import {
  contentLength,
  isEmptyMessage,
  maxContentLength,
  responseTypes,
} from '../../../harness/platforms/discord/api.ts'
import type { DiscordDriver, Played } from '../../../harness/platforms/discord/driver.ts'
import { acknowledgeWithinMs } from '../../../harness/platforms/patience.ts'

import { callsWithText, likelyCalls, unknownCall } from '../calls.ts'
import type { Subject } from '../subject.ts'
import { mentioningText, pingIn, repeatsMention } from './mentions.ts'

type Discord = Subject<DiscordDriver>

const ephemeral = 64
const longText = (maxLength: number): string => 'long text '.repeat(250).slice(0, Math.min(maxLength, 2499))

function play(subject: Discord, call: Call, options?: Parameters<DiscordDriver['play']>[2]): Promise<Played> {
  return subject.platform.played(call, (command) =>
    subject.driver.play(command, subject.patience(call), options),
  )
}

function isLate({ interaction, outcome }: Played): boolean {
  return interaction.response
    ? interaction.response.afterMs > acknowledgeWithinMs
    : outcome.kind === 'timed-out'
}

function flawInResponse({ interaction: { response, posts }, outcome }: Played): string | undefined {
  if (!response) return outcome.kind === 'timed-out' ? undefined : 'A signed command gets no response.'
  const { type, data } = response.body
  if (type === responseTypes.message)
    return posts.some(({ id, body }) => id === '@original' && isEmptyMessage(body))
      ? 'A command gets a message of type 4 with no content.'
      : undefined
  if (type === responseTypes.deferred)
    return Number(valueAt(data, ['flags']) ?? 0) & ~ephemeral
      ? 'A deferral has a flag other than ephemeral (64).'
      : undefined
  return type === responseTypes.modal ? undefined : `A command gets a response of type ${preview(type)}.`
}

function audit(subject: Discord, call: Call, played: Played): void {
  const { interaction, outcome } = played
  const { response, posts } = interaction
  const flaw = flawInResponse(played)
  if (flaw)
    subject.report('discord-response-invalid', flaw, {
      call,
      observed: response ? JSON.stringify(response.body) : outcome.text,
    })
  if (response?.body.type === responseTypes.deferred && posts.length === 0)
    subject.report('discord-follow-up-missing', 'The app defers, and then sends nothing.', {
      call,
      observed: outcome.text,
    })
  if (
    response?.body.type === responseTypes.message &&
    posts.length > 1 &&
    interaction.isPlaceholder(posts[0]!.text)
  )
    subject.report(
      'discord-deferral-as-message',
      `The app responds ${preview(posts[0]!.text)} as type 4, and sends the result later.`,
      { call },
    )
  for (const { body, text, rejected } of posts) {
    const ping = !rejected && pingIn(body)
    if (ping)
      subject.report('discord-echo-pings', `The answer repeats ${ping} from the arguments, and pings.`, {
        call,
        observed: JSON.stringify(body),
      })
    if (contentLength(body) > maxContentLength)
      subject.report('discord-message-too-long', `A message has ${contentLength(body)} characters.`, {
        call,
        observed: text,
      })
  }
}

/** Runs each skill with likely, mentioning and long text, and holds every message to Discord's rules. */
export async function checkResponses(subject: Discord): Promise<void> {
  const { context } = subject
  const calls = subject.sendable([
    ...likelyCalls(context),
    ...callsWithText(context, () => mentioningText),
    ...callsWithText(context, longText),
  ])
  if (calls.length === 0) return subject.notChecked('responses and messages, as no skill may be called')
  const plays = await subject.each(calls, (call) => play(subject, call, { linger: () => subject.linger() }))

  for (const [index, call] of calls.entries()) {
    subject.count(call)
    audit(subject, call, plays[index]!)
  }
  for (const [call, { interaction }] of await subject.lateAgain(calls, plays, isLate, (late) =>
    play(subject, late),
  )) {
    const took = interaction.response
      ? `took ${(interaction.response.afterMs / 1000).toFixed(1)} s`
      : 'never came'
    subject.report('discord-response-late', `The first response ${took}.`, {
      skill: call.skill,
      input: call.args,
    })
  }
  noteUnexercised(subject, plays)
}

function noteUnexercised(subject: Discord, plays: Played[]): void {
  const texts = plays.flatMap(({ interaction }) => interaction.posts.map(({ text }) => text))
  if (!texts.some(repeatsMention)) subject.notChecked('pings, as no answer repeated the text that was sent')
  if (
    !plays.some(
      ({ outcome, interaction }) =>
        outcome.text.length > maxContentLength * 0.8 || interaction.posts.some(({ rejected }) => rejected),
    )
  )
    subject.notChecked(
      'the limit of 2,000 characters, as no answer came near it; a case with a long answer would check it',
    )
  if (
    !plays.some(
      (played) => played.interaction.response?.body.type === responseTypes.deferred || isLate(played),
    )
  )
    subject.notChecked('deferral, as every skill answered at once; a case with a slow skill would check it')
}

export async function checkCallers(subject: Discord): Promise<void> {
  const call = subject.anyCall()
  if (call === unknownCall) return
  const fails = async (directMessage: boolean): Promise<string | undefined> => {
    const { outcome } = await play(subject, call, { directMessage })
    return 'value' in outcome && !findRawError(outcome.text) ? undefined : outcome.text
  }
  const [inGuild, inDirectMessage] = [await fails(false), await fails(true)]
  subject.count(call)
  if (inGuild !== undefined || inDirectMessage === undefined || (await fails(true)) === undefined) return
  subject.report('discord-caller-missed', 'A command that works in a guild fails in a direct message.', {
    call,
    observed: inDirectMessage,
  })
}
