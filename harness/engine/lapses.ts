import { looksReadOnly } from '../inference/effects.ts'
import { clip } from '../evidence/text.ts'
import { outOfQuota, signedOut } from '../lexicon/failures.ts'
import { wasRefused } from '../oracle/classifier.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'

/** The refusal that a read now gives to the last arguments that succeeded, if it speaks of a token or a quota. */
async function lapseOf(name: string, { callLog }: RunState, session: Session): Promise<string | undefined> {
  const isLapse = (text: string): boolean => signedOut.test(text) || outOfQuota.test(text)
  const { lastSuccess, failedSince } = callLog.tallies.get(name) ?? {}
  if (lastSuccess === undefined || !failedSince || !isLapse(failedSince)) return undefined
  // What the run itself has made, such as a session, may rightly have expired.
  if (session.knowledge.prerequisites(lastSuccess).length > 0) return undefined
  const outcome = await session.library.call({ skill: name, args: lastSuccess })
  return wasRefused(outcome) && isLapse(outcome.text) ? outcome.text : undefined
}

/** Calls that met an expired token or a rate limit checked nothing. Gives why the suite cannot conclude, if it cannot. */
export async function checkLapses(run: RunState, session: Session): Promise<string | undefined> {
  const { library } = session
  const limited = run.callLog.rateLimit.unresolved
  if (limited)
    return `${limited.call.skill} is rate limited, and waiting did not get its calls through: ${clip(limited.outcome.text, 300)}\nLift the limit for this run.`
  if (run.callLog.turnedAway && library.info.mcp?.transport === 'http')
    return `The server turned calls away: ${clip(run.callLog.turnedAway, 300)}\nRenew its token with "auth.command", or lift its rate limit for this run.`
  for (const { name } of library.callable.filter(looksReadOnly)) {
    const refusal = await lapseOf(name, run, session)
    if (refusal !== undefined)
      return `${name} succeeded at first, and now refuses the same arguments: ${clip(refusal, 300)}\nGive it a token and a quota that last for the run.`
  }
  return undefined
}
