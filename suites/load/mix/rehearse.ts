import pLimit from 'p-limit'
import type { Transport } from '../../../harness/cases/transports.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { clip } from '../../../harness/evidence/text.ts'
import { allSucceeded, casePlayer, sendTimed, type Sample, type Task } from './task.ts'

/** A task that can be repeated, or why there is none. */
export type Rehearsed = Task | string

const mostArgumentSets = 8
const tries = 4

/**
 * What it answered, if it cannot be repeated. One more success is enough: a skill that fails now and then
 * belongs in the mix, where the gate will see it.
 */
export async function whyNotRepeatable(play: Task['play'], successesNeeded = 2): Promise<string | undefined> {
  let successes = 0
  let answer = 'what it refers to cannot be made anew'
  for (let attempt = 0; attempt < tries; attempt++) {
    const samples = await play()
    const failed = samples.find((sample) => !sample.succeeded)
    if (samples.length > 0 && !failed && ++successes === successesNeeded) return undefined
    if (failed) answer = clip(failed.outcome.text, 120)
    if (failed?.outcome.kind === 'timed-out') break
  }
  return answer
}

/** Repeats known arguments as they are. A write that refuses that, as a taken name must, gets new ones each time. */
async function rehearseArguments(
  context: SuiteContext,
  transport: Transport,
  skill: Skill,
  known: JsonObject[],
): Promise<Rehearsed> {
  const { knowledge, settings } = context
  const [base] = known
  if (!base) return 'no call to it is known to succeed; give it a case'
  const send = async (args: unknown): Promise<Sample[]> => [
    await sendTimed(transport, { skill: skill.name, args }),
  ]
  const task = (play: Task['play'], renews = false): Task => ({
    transport,
    skills: [skill.name],
    weight: settings.load.skills[skill.name]?.weight ?? 1,
    writes: mayWrite(skill),
    exhaustible: !looksReadOnly(skill) || known.some((args) => knowledge.prerequisites(args).length > 0),
    renews,
    takesTurns: false,
    repeated: [],
    play,
  })

  const carried = known.filter((args) => !transport.cannotCarry(skill, args)).slice(0, mostArgumentSets)
  if (carried.length === 0) return transport.cannotCarry(skill, base) ?? ''
  const repeatable: JsonObject[] = []
  for (const args of carried)
    if ((await whyNotRepeatable(() => send(args))) === undefined) repeatable.push(args)
  if (repeatable.length > 0) {
    let turn = 0
    return { ...task(() => send(repeatable[turn++ % repeatable.length])), repeated: repeatable }
  }

  // What the arguments refer to may be gone: a case may have deleted it, or this very call.
  const before = knowledge.prerequisites(base)
  const recreate = (): Promise<unknown> => knowledge.recreate(before, base)
  const renewals = [() => knowledge.fresh(skill), ...(before.length > 0 ? [recreate] : [])]
  let answer: string | undefined
  for (const renew of renewals) {
    const once = mayWrite(skill) ? undefined : await renew()
    const play = async (): Promise<Sample[]> => {
      const args = once ?? (await renew())
      return args ? send(args) : []
    }
    answer = await whyNotRepeatable(play)
    if (answer === undefined) return task(play, !once)
  }
  return `it does not succeed over and over (${answer}); give it a case whose steps create what it needs`
}

export async function rehearseSkill(
  context: SuiteContext,
  transport: Transport,
  skill: Skill,
): Promise<Rehearsed> {
  return rehearseArguments(context, transport, skill, await context.knowledge.successes(skill))
}

export async function rehearseCase(
  context: SuiteContext,
  transport: Transport,
  userCase: Case,
  skills: Skill[],
): Promise<Rehearsed> {
  const { steps, weight = 1 } = userCase
  const [first] = steps
  if (steps.length === 1 && skills[0] && isObject(first?.args) && first.expect?.outcome !== 'refused') {
    const rehearsed = await rehearseArguments(context, transport, skills[0], [first.args])
    return typeof rehearsed === 'string' ? rehearsed : { ...rehearsed, weight: rehearsed.weight * weight }
  }

  const play = casePlayer(transport, userCase)
  const answer = await whyNotRepeatable(play)
  if (answer !== undefined) return `its case does not succeed over and over (${answer})`
  const writes = skills.some(mayWrite)
  // Copies keep apart when each works on a record of its own, which later steps refer to.
  const keepsApart = async (): Promise<boolean> =>
    steps.some((step) => step.as) && (await Promise.all([play(), play(), play()])).every(allSucceeded)
  const takesTurns = writes && steps.length > 1 && !(await keepsApart())
  const inTurn = pLimit(1)
  return {
    transport,
    skills: [...new Set(skills.map((skill) => skill.name))],
    weight,
    writes,
    exhaustible: writes,
    renews: false,
    takesTurns,
    repeated: [],
    play: takesTurns ? () => inTurn(play) : play,
  }
}
