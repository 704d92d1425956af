import type { OutboundRequest, UpstreamFault } from '../../../harness/core/instruments.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { aboutRecord } from '../../../harness/lexicon/failures.ts'
import type { Success } from '../../../harness/oracle/classifier.ts'
import { doubleWrite, isWrite, mattersToUser } from './double-write.ts'
import { falseSuccess } from './false-success.ts'
import { hasMessage, type Context, type Provoked } from './provoked.ts'
import { messageUnder, reportConduct, type Fault, type Trial } from './under-fault.ts'

interface Outage extends Fault {
  name: UpstreamFault
  /** What became of a request: turned down, answered with nonsense, or not known. */
  fate: 'refused' | 'garbled' | 'unknown'
  /** A skill may sit it out until its deadline. */
  slow: boolean
  only?: 'writes'
}

function outage(name: UpstreamFault, what: string, fate: Outage['fate']): Outage {
  const trouble = name === '429' || name === '401' ? name : 'down'
  const slow = name === '429' || name === 'hang'
  return { name, fate, slow, occasion: `the service ${what}`, cause: { kind: 'service', trouble } }
}

const outages = [
  outage('503', 'answers 503', 'unknown'),
  outage('401', 'answers 401', 'refused'),
  outage('reset', 'drops the connection', 'unknown'),
  outage('not-json', 'answers with a page that is no JSON', 'garbled'),
  outage('wrong-shape', 'answers with JSON of another shape', 'garbled'),
  outage('429', 'answers 429 with Retry-After: 30', 'refused'),
  outage('hang', 'does not answer', 'unknown'),
]

/** A skill that looks something up before it writes never gets as far as its write under the others. */
const writeOutages: Outage[] = [
  { ...outage('503', 'answers a write with 503', 'unknown'), only: 'writes' },
  { ...outage('reset', 'drops the connection during a write', 'unknown'), only: 'writes' },
]

/** A skill that was seen to succeed by way of a service. */
interface Dependant {
  skill: Skill
  healthy: Success
  requests: OutboundRequest[]
  /** The faults that none of its requests met, as behind a cache or an open circuit breaker. */
  unmet: Set<UpstreamFault>
}

async function observe(context: Context, skill: Skill): Promise<Dependant | undefined> {
  const args = await context.knowledge.fresh(skill)
  const call = { skill: skill.name, args }
  const seen = args && (await context.instruments.upstreams.record(() => context.library.call(call)))
  if (seen?.result.kind === 'ok')
    return { skill, healthy: seen.result, requests: seen.requests, unmet: new Set() }
  context.notChecked({
    skill: skill.name,
    reason: 'service faults were not exercised: no call succeeds without them',
  })
  return undefined
}

/** Arguments that should succeed, then for a read others that a cache has not seen. */
async function argumentsFor(context: Context, skill: Skill, fault: Outage): Promise<JsonObject[]> {
  const args = await context.knowledge.fresh(skill)
  if (!args || mayWrite(skill)) return args ? [args] : []
  const others = context.inputs(skill).plausible(2 * outages.length)
  return [args, ...others.slice(outages.length + outages.indexOf(fault)).slice(0, 1)]
}

function judgeTrial(
  context: Context,
  fault: Outage,
  dependant: Dependant,
  trial: Trial,
  requests: OutboundRequest[],
): Provoked[] {
  const { skill, outcome } = trial
  const repeated = fault.fate === 'unknown' && doubleWrite(skill, requests, dependant.requests)
  if (repeated) reportConduct(context, trial, fault, repeated)
  if (outcome.kind !== 'ok') return messageUnder(context, fault, trial)
  context.count(1, skill.name)
  const writes =
    mayWrite(skill) && fault.fate !== 'garbled'
      ? requests.filter((each) => each.faulted && isWrite(each))
      : []
  const lostWrite =
    writes.length > 0 ? { matters: writes.some((write) => mattersToUser(skill, write)) } : undefined
  const pretence = falseSuccess(outcome, dependant.healthy, lostWrite)
  if (pretence) reportConduct(context, trial, fault, pretence)
  return []
}

async function tryAlone(context: Context, fault: Outage, dependant: Dependant): Promise<Provoked[]> {
  const { library, instruments } = context
  const { skill } = dependant
  for (const args of await argumentsFor(context, skill, fault)) {
    const { result: outcome, requests } = await instruments.upstreams.withFault(
      fault.name,
      () => library.call({ skill: skill.name, args }, { timeoutMs: library.deadlineMs(skill) }),
      { only: fault.only },
    )
    if (requests.some(({ faulted }) => faulted))
      return judgeTrial(context, fault, dependant, { skill, args, outcome }, requests)
  }
  dependant.unmet.add(fault.name)
  return []
}

async function tryEach(context: Context, fault: Outage, dependants: Dependant[]): Promise<Provoked[]> {
  const messages: Provoked[] = []
  for (const dependant of dependants) messages.push(...(await tryAlone(context, fault, dependant)))
  return messages
}

/**
 * Skills with one deadline wait it out together. Whatever that leaves in doubt is tried again alone: a success,
 * a crash, a repeated write, or a call that may only have been queued behind the others.
 */
async function tryTogether(context: Context, fault: Outage, dependants: Dependant[]): Promise<Provoked[]> {
  if (dependants.length < 2) return tryEach(context, fault, dependants)
  const calls: { skill: string; args: JsonObject }[] = []
  for (const { skill } of dependants)
    calls.push({ skill: skill.name, args: (await context.knowledge.fresh(skill)) ?? {} })
  const { result: outcomes, requests } = await context.instruments.upstreams.withFault(fault.name, () =>
    context.library.callAtOnce(calls),
  )
  const met = requests.filter(({ faulted }) => faulted)
  if (met.length < dependants.length) return tryEach(context, fault, dependants)
  const posts = met.filter(({ method }) => method === 'POST').map(({ url, body }) => `${url} ${body}`)
  const mayRepeat = fault.fate === 'unknown' && new Set(posts).size < posts.length
  const allStuck = outcomes.every(({ kind }) => kind === 'timed-out')

  const messages: Provoked[] = []
  const stuck: Dependant[] = []
  for (const [at, dependant] of dependants.entries()) {
    const trial = { skill: dependant.skill, args: calls[at]!.args, outcome: outcomes[at]! }
    const isAboutFault = hasMessage(trial.outcome) && !aboutRecord.test(trial.outcome.text)
    const isClear = allStuck || (isAboutFault && dependant.unmet.size === 0)
    if (isClear && !(mayRepeat && mayWrite(trial.skill)))
      messages.push(...messageUnder(context, fault, trial))
    else if (trial.outcome.kind === 'timed-out' && !allStuck) stuck.push(dependant)
    else messages.push(...(await tryAlone(context, fault, dependant)))
  }
  return [...messages, ...(await tryTogether(context, fault, stuck))]
}

/** Makes the services fail, in every way, for the skills that were `seen` to make requests. */
export async function provokeOutages(
  context: Context,
  skills: readonly Skill[],
  seen: OutboundRequest[],
): Promise<Provoked[]> {
  const requesters = new Set(seen.map(({ skill }) => skill))
  const dependants: Dependant[] = []
  for (const skill of skills.filter(({ name }) => requesters.has(name))) {
    const dependant = await observe(context, skill)
    if (dependant) dependants.push(dependant)
  }
  if (seen.length === 0 && context.library.abilities.faults.length === 0)
    context.notChecked({
      reason: 'service faults were not exercised: no skill was seen to make an HTTP request',
    })

  const messages: Provoked[] = []
  const lateWriters = dependants.filter(
    ({ skill, requests }) => mayWrite(skill) && requests.findIndex(isWrite) > 0,
  )
  for (const fault of writeOutages) messages.push(...(await tryEach(context, fault, lateWriters)))
  const groups = [...groupBy(dependants, ({ skill }) => context.library.deadlineMs(skill)).values()]
  for (const fault of dependants.length > 0 ? outages : []) {
    context.progress(`when ${fault.occasion}`)
    for (const group of groups)
      messages.push(...(await (fault.slow ? tryTogether : tryEach)(context, fault, group)))
  }
  for (const { skill, unmet } of dependants.filter((each) => each.unmet.size > 0))
    context.notChecked({
      skill: skill.name,
      reason: `faults not exercised, as no request met them: ${[...unmet].join(', ')}`,
    })
  return messages
}
