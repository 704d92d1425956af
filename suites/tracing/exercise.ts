import { transportsOf, type Transport } from '../../harness/cases/transports.ts'
import { playCase } from '../../harness/cases/index.ts'
import type { Call } from '../../harness/core/call.ts'
import type { UpstreamFault } from '../../harness/core/instruments.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import type { Context } from './codes.ts'
import type { Collector, ObservedCall } from './collector.ts'
import { hasFailed, hasSucceeded } from './outcomes.ts'
import { traceWebRequest } from './propagation.ts'

/** An error status, an exception, and an answer that cannot be parsed take three ways out of a handler. */
const faults: UpstreamFault[] = ['503', 'reset', 'not-json']
const variedCalls = 6

/** Valid arguments that the skill has refused or thrown on, one for each message. */
function failingArguments(context: Context, skill: Skill): unknown[] {
  const { knowledge } = context
  const inputs = context.inputs(skill)
  return [...knowledge.setbacks(skill), ...knowledge.failures()]
    .filter(({ call, outcome }) => call.skill === skill.name && /^(?:refused|threw)$/.test(outcome.kind))
    .map(({ call }) => call.args)
    .filter((args) => inputs.isValid(args))
}

async function exerciseSkill(
  context: Context,
  collector: Collector,
  transport: Transport,
  skill: Skill,
): Promise<void> {
  const { knowledge, library } = context
  const inputs = context.inputs(skill)
  const fresh = async (): Promise<Call> => ({
    skill: skill.name,
    args: (await knowledge.fresh(skill)) ?? inputs.minimal(),
  })
  const call = await fresh()
  if (call.args === undefined)
    return context.notChecked({ skill: skill.name, reason: `no input could be made: ${inputs.unusable}` })
  const [invalid] = inputs.invalid()
  if (invalid) await collector.trace(transport, { ...call, args: invalid.args }, { invalid: true })
  const first = await collector.trace(transport, call)
  if (first.outcome.kind === 'withheld')
    return context.notChecked({ skill: skill.name, reason: first.outcome.text })
  for (const args of distinct([...failingArguments(context, skill), ...inputs.plausible(variedCalls)]))
    await collector.trace(transport, { ...call, args })
  if (!hasSucceeded(first)) return

  for (const fault of first.requests.length > 0 ? faults : [])
    await collector.trace(transport, await fresh(), { fault })
  for (const name of library.abilities.faults) {
    const next = await fresh()
    await library.send({ kind: 'fault', name, on: true })
    await collector.trace(transport, next, { adapterFault: name })
    await library.send({ kind: 'fault', name, on: false })
  }
}

/** Calls each skill directly: as it succeeds, as it fails, and with its upstreams failing. */
export async function exerciseLibrary(context: Context, collector: Collector): Promise<void> {
  const { library, skills, cases, knowledge } = context
  const transport = transportsOf(context).library
  const names = new Set(skills.map(({ name }) => name))
  await knowledge.playedCases()
  for (const played of cases.filter(({ steps }) => steps.some(({ skill }) => names.has(skill)))) {
    const steps: ObservedCall[] = []
    await playCase(played, async (call) => {
      const traced = await collector.trace(transport, call)
      steps.push(traced)
      return traced.outcome
    })
    // A skill that gets only the user's cases meets its faults in them.
    for (const { call, requests } of steps)
      if (requests.length > 0 && !library.callable.some(({ name }) => name === call.skill))
        for (const fault of faults) await collector.trace(transport, call, { fault })
  }
  for (const skill of skills) {
    context.progress(skill.name)
    const access = library.access(skill)
    if (library.callable.includes(skill)) await exerciseSkill(context, collector, transport, skill)
    else if (access.level === 'none') context.notChecked({ skill: skill.name, reason: access.reason })
  }
}

/** Sends one success and one failure of each skill through each app. */
export async function exercisePlatforms(
  context: Context,
  collector: Collector,
  transports: Transport[],
): Promise<void> {
  const direct = collector.calls.filter(
    ({ invalid, fault, adapterFault }) => !invalid && !fault && !adapterFault,
  )
  for (const skill of context.skills) {
    const own = direct.filter(({ call }) => call.skill === skill.name)
    const success = own.find(hasSucceeded)
    const failure = own.find(hasFailed)
    const known = success ?? failure
    for (const transport of transports) {
      if (!known || transport.cannotCarry(skill, known.call.args)) continue
      context.progress(`${skill.name} on ${transport.name}`)
      if (failure) await collector.trace(transport, failure.call)
      if (!success) continue
      const fresh = context.library.callable.includes(skill)
        ? await context.knowledge.fresh(skill)
        : undefined
      const call = { skill: skill.name, args: fresh ?? success.call.args }
      const { outcome } = await (transport.platform === 'web'
        ? traceWebRequest(context, collector, transport, call)
        : collector.trace(transport, call))
      if (outcome.kind === 'withheld') context.notChecked({ skill: skill.name, reason: outcome.text })
    }
  }
}
