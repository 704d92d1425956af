// The oracle judges a skill by its answer. Where that came from an upstream, the skill may not be to blame.
import type { Outcome } from '../core/call.ts'
import type { Finding } from '../core/finding.ts'
import type { OutboundRequest } from '../core/instruments.ts'
import { mapStrings } from '../core/json.ts'
import type { SuiteContext } from '../core/suite.ts'
import { answerCodes } from '../oracle/checks/codes.ts'
import { isTokenEndpoint } from './requests.ts'

/** These calls gave no answer to weigh, and to repeat one would cost a restart. */
const unanswered = new Set(['crash', 'hang', 'oversized-result'])

const isAboutAnswer = ({ code, input }: Finding): boolean =>
  input !== undefined && Object.hasOwn(answerCodes, code) && !unanswered.has(code)

interface Replay {
  outcome: Outcome
  requests: OutboundRequest[]
}

async function replay(context: SuiteContext, skill: string, finding: Finding): Promise<Replay> {
  const { library, knowledge, instruments, launcher } = context
  const { input, reproduction } = mapStrings(finding, launcher.expand)
  const args = await knowledge.recreate(reproduction?.before ?? [], input)
  const { result, requests } = await instruments.upstreams.record(() => library.call({ skill, args }))
  return { outcome: result, requests: requests.filter((request) => !isTokenEndpoint(request)) }
}

/** Why the upstream may be what made the answer look wrong. */
function doubtAbout({ code }: Finding, { outcome, requests }: Replay): string | undefined {
  // No upstream excuses what the host saw for itself, such as a changed prototype.
  if ('flaw' in outcome && outcome.flaw) return undefined
  if (code === 'invalid-accepted' && requests.length > 0)
    return 'It passed them on for the upstream to judge.'
  return requests.some(({ isGuessed }) => isGuessed)
    ? "The OpenAPI file does not describe the upstream's answer, so the mock made one up."
    : undefined
}

/**
 * Makes the call of each finding about an answer again, and watches what leaves. One that only a stand-in can have
 * led to is dropped, and one that the upstream may explain becomes a warning.
 */
export async function weighAgainstUpstreams(
  context: SuiteContext,
  findings: Map<string, Finding>,
): Promise<void> {
  const { upstreams } = context.instruments
  if (!upstreams.wereCalled()) return
  let guessesAtReset = 0
  for (const [id, finding] of findings) {
    const { skill } = finding
    const isError = finding.severity === 'error'
    if (!skill || !isAboutAnswer(finding) || !(isError || upstreams.guesses() > 0)) continue
    const lower = (doubt: string): void =>
      void findings.set(id, { ...finding, severity: 'warning', message: `${finding.message} ${doubt}` })
    const mayRemember = upstreams.guesses() > guessesAtReset
    let again = await replay(context, skill, finding)
    // A library may keep what a stand-in told it, and answer from that in a call that sends nothing.
    if (mayRemember && again.requests.length === 0) {
      if (context.timeLeftMs() === 0) {
        lower("The time limit ran out before it was tried whether a stand-in's answer is to blame.")
        continue
      }
      await context.reset()
      guessesAtReset = upstreams.guesses()
      again = await replay(context, skill, finding)
    }
    const doubt = isError && doubtAbout(finding, again)
    const needsUpstream = again.outcome.kind === 'withheld' && again.outcome.unproven !== undefined
    if (needsUpstream && upstreams.guesses() > 0) findings.delete(id)
    else if (doubt) lower(doubt)
  }
}
