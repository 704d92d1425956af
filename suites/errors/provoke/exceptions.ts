import type { Call, Exchange, Outcome } from '../../../harness/core/call.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { hasHugeNumber } from '../../../harness/evidence/numbers.ts'
import { sendInChunks } from '../../../harness/system/chunks.ts'
import { assess } from '../rubric/index.ts'
import { hasMessage, provoked, type Context, type Provoked } from './provoked.ts'

/** Fuzzing is not this suite's job, so a slow library gets this long in all, and each skill a second at least. */
const budgetMs = 40_000
const leastBudgetMs = 1000

/** The systematic pass of awkward valid inputs, for a run in which the arguments suite has not made it. */
export async function fuzz(context: Context, skill: Skill, skillCount: number): Promise<Exchange[]> {
  const inputs = context.inputs(skill).valid(await context.knowledge.fresh(skill))
  // A huge number is the likeliest to cost a whole deadline.
  const calls = inputs
    .map(({ args }) => ({ skill: skill.name, args }))
    .toSorted((a, b) => Number(hasHugeNumber(a.args)) - Number(hasHugeNumber(b.args)))
  const failures: Exchange[] = []
  const isComplete = await sendInChunks<Call, Outcome>(calls, {
    budgetMs: Math.max(leastBudgetMs, budgetMs / skillCount),
    oneByOne: mayWrite(skill),
    send: (chunk) => context.library.callEach(chunk),
    judge: (call, outcome) => hasMessage(outcome) && failures.push({ call, outcome }),
  })
  if (!isComplete)
    context.notChecked({
      skill: skill.name,
      reason: 'it is slow, so it got only some awkward inputs; run the arguments suite too',
    })
  return failures
}

/** The unforeseen failures among these calls. A considered refusal, such as "no such order", is none. */
export function exceptionsIn(context: Context, skill: Skill, exchanges: readonly Exchange[]): Provoked[] {
  const seen = new Set<string>()
  return exchanges.flatMap(({ call: { args }, outcome }) => {
    if (!hasMessage(outcome) || seen.has(outcome.text)) return []
    seen.add(outcome.text)
    const cause = { kind: 'exception' } as const
    const failure = provoked(context, skill, { args, outcome, cause, occasion: 'a call fails unexpectedly' })
    const { shortcomings } = assess(failure)
    if (shortcomings.some(({ code, sure }) => sure && code === 'error-leaks-internals')) return failure
    const isUnforeseen =
      outcome.kind === 'threw' || shortcomings.some(({ code }) => code === 'error-says-nothing')
    return isUnforeseen && context.inputs(skill).isValid(args) ? failure : []
  })
}
