// Other suites judge a skill by its answers. Where those come from an upstream, the skill may not be to blame.
import type { Finding } from '../core/finding.ts'
import type { OutboundRequest } from '../core/instruments.ts'
import { mapStrings, valueAt } from '../core/json.ts'
import type { SuiteContext } from '../core/suite.ts'
import { holdsValue, isTokenEndpoint, leavesOf } from './requests.ts'

/** These follow from the content of an answer. */
const ofContent = new Set([
  'raw-error',
  'stack-trace',
  'corrupt-result',
  'output-schema-broken',
  'wrongly-missing',
])

async function requestsFor(
  context: SuiteContext,
  { skill = '', input }: Finding,
  args = input,
): Promise<OutboundRequest[]> {
  const call = { skill, args: mapStrings(args, context.launcher.expand) }
  const { requests } = await context.instruments.upstreams.record(() => context.library.call(call))
  return requests.filter((request) => !isTokenEndpoint(request))
}

const doubted = (finding: Finding, why: string): Finding => ({
  ...finding,
  severity: 'warning',
  message: `${finding.message} ${why}`,
})

async function weighIgnored(context: SuiteContext, finding: Finding): Promise<Finding | undefined> {
  const { input, place = '' } = finding
  const value = valueAt(input, [place])
  const requests = await requestsFor(context, finding)
  const without = await requestsFor(context, finding, { ...(input as object), [place]: undefined })
  const keysOf = (list: OutboundRequest[]): string => JSON.stringify(list.map(({ url, body }) => [url, body]))
  const holds = requests.some((request) => leavesOf(request).some((leaf) => holdsValue(leaf, value)))
  const isPassedOn =
    without.length === 0 ? holds : requests.length > 0 && keysOf(requests) !== keysOf(without)
  // Behind a cache, nothing leaves the second time.
  const isUnseen = requests.length === 0 && context.instruments.upstreams.isImitated(finding.skill!)
  if (!isPassedOn && !isUnseen) return finding
  const isMock = isUnseen || requests.some(({ answeredBy }) => answeredBy)
  return isMock
    ? undefined
    : doubted(finding, 'It does pass the argument on, so the upstream may be what ignores it.')
}

async function weigh(context: SuiteContext, finding: Finding): Promise<Finding | undefined> {
  const { upstreams } = context.instruments
  const { suite, code, skill, severity, reproduction, input } = finding
  const skills = [
    skill,
    ...[reproduction?.before, reproduction?.together].flatMap(
      (calls) => calls?.map((one) => one.skill) ?? [],
    ),
  ]
  if (
    suite === 'state' &&
    !/^(?:crash|hang|secret-leak|raw-error|read-only-writes|crossed-answer)$/.test(code) &&
    skills.some((name) => name && upstreams.isImitated(name))
  ) {
    context.notChecked({
      skill,
      reason: 'what it stores: an OpenAPI file or a recording answers for its upstream',
    })
    return undefined
  }
  if (skill === undefined || input === undefined) return finding
  if (code === 'argument-ignored') return weighIgnored(context, finding)
  if (severity !== 'error') return finding
  if (code === 'invalid-accepted' && (await requestsFor(context, finding)).length > 0)
    return doubted(finding, 'It passed them on for the upstream to judge.')
  if (
    ofContent.has(code) &&
    upstreams.isImitated(skill) &&
    (await requestsFor(context, finding)).some(({ isGuessed }) => isGuessed)
  )
    return doubted(
      finding,
      "The OpenAPI file does not describe the upstream's answer, so the mock made one up.",
    )
  return finding
}

/** Drops the findings that rest on what a mock ignores, and makes warnings of those that an upstream may explain. */
export async function weighAgainstUpstreams(
  context: SuiteContext,
  findings: Map<string, Finding>,
): Promise<void> {
  if (!context.instruments.upstreams.wereCalled()) return
  for (const [id, finding] of findings) {
    const weighed = await weigh(context, finding)
    if (weighed) findings.set(id, weighed)
    else findings.delete(id)
  }
}

/**
 * A library may keep what a stand-in told it, and fail on that in a later call that sends nothing. From a fresh
 * state, such a call needs the upstream.
 */
export async function dropGuessedFindings(
  context: SuiteContext,
  findings: Map<string, Finding>,
): Promise<void> {
  const { upstreams } = context.instruments
  let guessesAtReset = 0
  if (upstreams.guesses() === 0) return
  for (const [id, { code, skill, input, reproduction }] of findings) {
    const isOfAnswer = ofContent.has(code) || code === 'failure-as-success'
    if (!isOfAnswer || skill === undefined || input === undefined || reproduction?.before?.length) continue
    if (upstreams.guesses() > guessesAtReset) await context.reset()
    guessesAtReset = upstreams.guesses()
    const outcome = await context.library.call({ skill, args: mapStrings(input, context.launcher.expand) })
    if (outcome.kind === 'withheld' && outcome.unproven) findings.delete(id)
  }
}
