import type { Outcome } from '../../../harness/core/call.ts'
import { GateError } from '../../../harness/core/errors.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { anyOf } from '../../../harness/lexicon/concept.ts'
import { rateLimited, signedOut } from '../../../harness/lexicon/failures.ts'
import { namesOutage, namesThrottling, namesSignOut } from '../../../harness/lexicon/fields.ts'
import { skeletonOf } from '../skeleton.ts'
import { unmarkedFailure } from './false-success.ts'
import { hasMessage, type Context, type Provoked } from './provoked.ts'
import { messageUnder, reportConduct, type Fault, type Trial } from './under-fault.ts'

const meanings = {
  '429': anyOf(namesThrottling, rateLimited),
  '401': anyOf(namesSignOut, signedOut),
  service: namesOutage,
}

/** What a fault stands for: the config's word, or else its name's. The least is asked of an exception. */
function faultNamed(context: Context, name: string): Fault {
  const words = wordsOf(name).join(' ')
  const guess = (['429', '401', 'service'] as const).find((meaning) => meanings[meaning].test(words))
  const meaning = context.settings.errors.faults[name] ?? guess ?? 'exception'
  const occasion = `the fault "${name}" is on`
  if (meaning === 'exception') return { occasion, cause: { kind: 'exception' } }
  return { occasion, cause: { kind: 'service', trouble: meaning === 'service' ? 'down' : meaning } }
}

/** The fault is switched for each call, since a call that hangs or crashes restarts the library without it. */
async function callUnder({ library }: Context, name: string, skill: Skill, args: unknown): Promise<Outcome> {
  const switched = await library.send({ kind: 'fault', name, on: true })
  if (switched.kind !== 'ok')
    throw new GateError(`The adapter's fault "${name}" cannot be switched on: ${switched.text}`)
  const outcome = await library.call({ skill: skill.name, args }, { timeoutMs: library.deadlineMs(skill) })
  await library.send({ kind: 'fault', name, on: false })
  return outcome
}

/** The messages that the fault brought about, or `undefined` if the skill did not notice it. */
async function tryFault(context: Context, name: string, skill: Skill): Promise<Provoked[] | undefined> {
  const args = await context.knowledge.fresh(skill)
  if (!args) return undefined
  const fault = faultNamed(context, name)
  const trial: Trial = { skill, args, outcome: await callUnder(context, name, skill, args) }
  const { outcome } = trial
  const again =
    outcome.kind === 'ok' && mayWrite(skill) ? ((await context.knowledge.fresh(skill)) ?? args) : args
  const control = await context.library.call({ skill: skill.name, args: again })

  if (outcome.kind !== 'ok') {
    const template = ({ text }: Outcome): string => skeletonOf({ text, args, cause: fault.cause })
    const failsAnyway = hasMessage(control) && template(control) === template(outcome)
    return failsAnyway ? undefined : messageUnder(context, fault, trial)
  }
  const unmarked = control.kind === 'ok' ? unmarkedFailure(outcome, control) : undefined
  if (!unmarked) return undefined
  context.count(1, skill.name)
  reportConduct(context, trial, fault, unmarked)
  return []
}

/** Calls each skill under each of the adapter's own faults. */
export async function provokeAdapterFaults(context: Context, skills: readonly Skill[]): Promise<Provoked[]> {
  const messages: Provoked[] = []
  for (const name of context.library.abilities.faults) {
    const results = []
    for (const skill of skills) results.push(await tryFault(context, name, skill))
    if (results.every((result) => result === undefined))
      context.notChecked({
        reason: `the fault "${name}" was not exercised: it changed the answer of no skill`,
      })
    messages.push(...results.flatMap((result) => result ?? []))
  }
  return messages
}
