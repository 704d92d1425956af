import { looksReadOnly } from '../inference/effects.ts'
import { clip } from '../evidence/text.ts'
import type { Recorder } from './recorder.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'

const signedOut =
  /\b(?:token|credentials?|key|login)\b[^.\n]{0,40}\b(?:expired|revoked)\b|\bexpired (?:\w+ )?(?:token|credentials)|\bunauthori[sz]ed\b|\bnot authenticated\b/i
const throttled = /\brate.?limit|\btoo many requests\b|\bquota\b/i

/** The refusal that a read now gives to the last arguments that succeeded, if it speaks of a token or a rate. */
async function lapseOf(name: string, { ledger }: RunState, session: Session): Promise<string | undefined> {
  const isLapse = (text: string): boolean => signedOut.test(text) || throttled.test(text)
  const { lastSuccess, failedSince } = ledger.tallies.get(name) ?? {}
  if (lastSuccess === undefined || !failedSince || !isLapse(failedSince)) return undefined
  // What the run itself has made, such as a session, may rightly have expired.
  if (session.knowledge.prerequisites(lastSuccess).length > 0) return undefined
  const { kind, text } = await session.library.call({ skill: name, args: lastSuccess })
  return (kind === 'refused' || kind === 'threw') && isLapse(text) ? text : undefined
}

/**
 * Calls that met an expired token or a rate limit checked nothing. Gives why the suite cannot conclude, if it cannot,
 * and notes the skills that were only held back.
 */
export async function checkLapses(
  run: RunState,
  session: Session,
  recorder: Recorder,
): Promise<string | undefined> {
  const { library } = session
  if (run.ledger.turnedAway && library.info.mcp?.transport === 'http')
    return `The server turned calls away: ${clip(run.ledger.turnedAway, 300)}\nRenew its token with "auth.command", or lift its rate limit for this run.`
  for (const { name } of library.callable.filter(looksReadOnly)) {
    const refusal = await lapseOf(name, run, session)
    if (refusal === undefined) continue
    const account = `succeeded at first, and now refuses the same arguments: ${clip(refusal, 300)}`
    if (!throttled.test(refusal)) return `${name} ${account}\nGive it a token that lasts for the run.`
    recorder.notChecked({ skill: name, reason: `it ${account}` })
  }
  return undefined
}
