import type { Call, Outcome } from '../../../harness/core/call.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { severityOf } from '../counters.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { isDiary } from '../fixture.ts'
import type { StateContext } from '../context.ts'
import { type Change, compare, watch } from '../watch.ts'

const confirmations = 2

/**
 * Checks read-only skills against each other on the data that the library already has, which needs no writer.
 * An answer that changes while the others are called, but not while it is asked alone, points to one of them.
 */
export async function checkSideEffects(context: StateContext): Promise<void> {
  const calls: Call[] = []
  for (const skill of context.callable.filter((skill) => !mayWrite(skill))) {
    const [args] = await context.knowledge.successes(skill)
    if (args) calls.push({ skill: skill.name, args })
  }
  if (calls.length < 2) return
  const [before, after] = [await context.library.callEach(calls), await context.library.callEach(calls)]
  for (const { skill } of calls) context.count(1, skill)
  const victims = calls.filter(
    ({ skill }, at) =>
      !isDiary(context.library.skill(skill) as Skill) &&
      compare(before[at] as Outcome, after[at] as Outcome, readCountsToo).flat().length > 0,
  )
  for (const victim of victims) {
    const found = await findCause(
      context,
      victim,
      calls.filter((call) => call !== victim),
    )
    if (!found) continue
    context.report({
      code: 'read-only-writes',
      severity: severityOf(found.change, found.call),
      skill: found.call.skill,
      message: `It claims readOnlyHint, but each call changes what ${victim.skill} shows.`,
      input: found.call.args,
      diff: found.change.diff,
    })
  }
}

async function findCause(
  context: StateContext,
  victim: Call,
  others: Call[],
): Promise<{ call: Call; change: Change } | undefined> {
  // What varies by itself, such as a throw of dice, may repeat once by chance, but not this often.
  const alone = await context.library.callEach(Array.from({ length: 12 }, () => victim))
  if (alone.some((answer) => compare(alone[0] as Outcome, answer, readCountsToo).flat().length > 0))
    return undefined
  const changed = await watch(context, [victim], 'quick', readCountsToo)
  let suspects = others
  while (suspects.length > 1) {
    const half = suspects.slice(0, suspects.length >> 1)
    await context.library.callEach(half)
    suspects = (await changed()) ? half : suspects.slice(half.length)
  }
  const call = suspects[0] as Call
  const carefully = await watch(context, [victim], 'careful', readCountsToo)
  let change: Change | undefined
  for (let round = 0; round < confirmations; round++) {
    await context.library.call(call)
    change = await carefully()
    if (!change) return undefined
  }
  return change && { call, change }
}
