import type { Call } from '../../../harness/core/call.ts'
import { findRawError } from '../../../harness/oracle/raw-errors.ts'
import type { DiscordDriver, Played } from '../../../harness/platforms/discord/driver.ts'
import type { AppUnderTest } from '../subject.ts'
import { play } from './responses.ts'

function failureIn({ outcome }: Played): string | undefined {
  return 'value' in outcome && !findRawError(outcome.text) ? undefined : outcome.text
}

/** Each command has a handler of its own, which may look for the caller in its own way. */
export async function checkCallers(subject: AppUnderTest<DiscordDriver>): Promise<void> {
  const inGuild = await subject.playEach(subject.callToEachSkill(), (call) => play(subject, call))
  const working = inGuild.filter(({ played }) => failureIn(played) === undefined).map(({ call }) => call)
  const playDirect = (call: Call): Promise<Played> => play(subject, call, { directMessage: true })
  for (const { call, played } of await subject.playEach(working, playDirect)) {
    if (failureIn(played) === undefined) continue
    // Unless it ended the app, the failure may have come from repeating the call.
    if (played.outcome.kind !== 'crashed' && failureIn(await play(subject, call)) !== undefined) continue
    const observed = failureIn(await playDirect(call))
    if (observed === undefined) continue
    subject.report('discord-caller-missed', 'A command that works in a guild fails in a direct message.', {
      call,
      observed,
    })
  }
}
