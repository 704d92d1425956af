import type { Exchange } from '../../../harness/core/call.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { assess } from '../rubric/index.ts'
import { hasMessage, provoked, type Context, type Provoked } from './provoked.ts'

/** The systematic pass of awkward valid inputs, for a run in which the arguments suite has not made it. */
export async function fuzz(context: Context, skill: Skill): Promise<Exchange[]> {
  const inputs = context.inputs(skill).valid(await context.knowledge.fresh(skill))
  const calls = inputs.map(({ args }) => ({ skill: skill.name, args }))
  const outcomes = await context.library.callEach(calls)
  return calls.map((call, at) => ({ call, outcome: outcomes[at]! }))
}

/** The unforeseen failures among these calls. A considered refusal, such as "no such order", is none. */
export function exceptionsIn(context: Context, skill: Skill, exchanges: readonly Exchange[]): Provoked[] {
  const seen = new Set<string>()
  return exchanges.flatMap(({ call: { args }, outcome }) => {
    if (!hasMessage(outcome) || seen.has(outcome.text)) return []
    seen.add(outcome.text)
    const cause = { kind: 'exception' } as const
    const failure = provoked(context, skill, { args, outcome, cause, occasion: 'a call fails unexpectedly' })
    const codes = assess(failure).shortcomings.map(
      ({ code, sure }) => (sure || code === 'error-says-nothing') && code,
    )
    if (codes.includes('error-leaks-internals')) return failure
    const isUnforeseen = outcome.kind === 'threw' || codes.includes('error-says-nothing')
    return isUnforeseen && context.inputs(skill).isValid(args) ? failure : []
  })
}
