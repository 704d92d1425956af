import type { OutboundRequest, UpstreamFault } from '../../../harness/core/instruments.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { isWrite } from '../../../harness/http/requests.ts'
import { aboutRecord } from '../../../harness/lexicon/failures.ts'
import { succeeded, type Success } from '../../../harness/oracle/classifier.ts'
import { doubleWrite, mattersToUser } from './double-write.ts'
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

/** A skill that was seen to succeed by way of a service, or to get as far as a stand-in. */
interface Dependant {
  skill: Skill
  args: JsonObject
  healthy: Success
  hasStandIn: boolean
  requests: OutboundRequest[]
  /** The faults that none of its requests met, as behind a cache or an open circuit breaker. */
  unmet: Set<UpstreamFault>
}

/** A fault takes the place of a stand-in's answer, so it does not matter whether the skill could use that answer. */
const noAnswer: Success = { kind: 'ok', text: '', value: '' }

async function observe(context: Context, skill: Skill): Promise<Dependant | undefined> {
  const { knowledge, instruments, library } = context
  const [known, inputs] = [await knowledge.fresh(skill), context.inputs(skill)]
  const offers = known ? [known] : [inputs.minimal() ?? [], inputs.plausible(3)].flat()
  for (const args of offers) {
    const { result, requests } = await instruments.upstreams.record(() =>
      library.call({ skill: skill.name, args }),
    )
    const seen = { skill, args, requests, unmet: new Set<UpstreamFault>() }
    if (known && result.kind === 'ok') return { ...seen, healthy: result, hasStandIn: false }
    if (result.kind !== 'withheld' || !requests.some(({ answeredBy }) => answeredBy === 'stand-in')) continue
    const healthy = succeeded(result.unproven) ? (result.unproven as Success) : noAnswer
    return { ...seen, healthy, hasStandIn: true }
  }
  context.notChecked({
    skill: skill.name,
    reason: 'service faults were not exercised: no call succeeds without them',
  })
  return undefined
}

/** Arguments that should succeed, then for a read others that a cache has not seen. */
async function argumentsFor(context: Context, dependant: Dependant, fault: Outage): Promise<JsonObject[]> {
  const { skill } = dependant
  const args = dependant.hasStandIn ? dependant.args : await context.knowledge.fresh(skill)
  if (!args || mayWrite(skill)) return args ? [args] : []
  const others = context.inputs(skill).plausible(2 * outages.length)
  return [args, ...others.slice(outages.length + outages.indexOf(fault)).slice(0, 1)]
}

/** API clients often wait 30 or 60 s on purpose. Behind a stand-in no answer is timed, so nobody has fitted the deadline. */
function judgeFailure(context: Context, fault: Outage, { hasStandIn }: Dependant, trial: Trial): Provoked[] {
  if (!hasStandIn || trial.outcome.kind !== 'timed-out') return messageUnder(context, fault, trial)
  const detail = `no answer comes within ${context.library.deadlineMs(trial.skill)} ms, though its client may give up later`
  context.count(1, trial.skill.name)
  reportConduct(context, trial, fault, { code: 'fault-gets-no-answer', sure: false, detail })
  return []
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
  if (outcome.kind !== 'ok') return judgeFailure(context, fault, dependant, trial)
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
  for (const args of await argumentsFor(context, dependant, fault)) {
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
  for (const { skill, args } of dependants)
    calls.push({ skill: skill.name, args: (await context.knowledge.fresh(skill)) ?? args })
  const { result: outcomes, requests } = await context.instruments.upstreams.withFault(fault.name, () =>
    context.library.callAtOnce(calls),
  )
  const met = requests.filter(({ faulted }) => faulted)
  if (met.length < dependants.length) {
    // It takes one call at a time, so each costs a deadline and a restart. One speaks for all behind a stand-in.
    const spared = dependants.filter(({ hasStandIn }) => hasStandIn).slice(1)
    for (const { skill } of spared)
      context.notChecked({
        skill: skill.name,
        reason: `another skill was tried for it when ${fault.occasion}`,
      })
    return tryEach(
      context,
      fault,
      dependants.filter((one) => !spared.includes(one)),
    )
  }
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
      messages.push(...judgeFailure(context, fault, dependant, trial))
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
  // A library with a preload that made no request needs no service.
  if (seen.length === 0 && context.library.abilities.faults.length === 0 && !context.instruments.attached())
    context.notChecked({
      reason: 'service faults were not exercised: no skill was seen to make an HTTP request',
    })

  const messages: Provoked[] = []
  const lateWriters = dependants.filter(
    ({ skill, requests, hasStandIn }) => !hasStandIn && mayWrite(skill) && requests.findIndex(isWrite) > 0,
  )
  for (const fault of writeOutages) messages.push(...(await tryEach(context, fault, lateWriters)))
  const groups = [...groupBy(dependants, ({ skill }) => context.library.deadlineMs(skill)).values()]
  for (const fault of dependants.length > 0 ? outages : []) {
    context.progress(`when ${fault.occasion}`)
    for (const group of groups) {
      // Behind a stand-in, the right shape is not known.
      const tried = group.filter(({ hasStandIn }) => !hasStandIn || fault.name !== 'wrong-shape')
      messages.push(...(await (fault.slow ? tryTogether : tryEach)(context, fault, tried)))
    }
  }
  for (const { skill, unmet } of dependants.filter((each) => each.unmet.size > 0))
    context.notChecked({
      skill: skill.name,
      reason: `faults not exercised, as no request met them: ${[...unmet].join(', ')}`,
    })
  return messages
}
