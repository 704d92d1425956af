import type { Outcome } from '../../../harness/core/call.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import type { Cause } from '../failure.ts'
import type { Shortcoming } from '../rubric/remark.ts'
import { hasMessage, provoked, type Context, type Provoked } from './provoked.ts'

/** A failure that can be switched on behind a library. */
export interface Fault {
  cause: Cause
  /** Completes "When …". */
  occasion: string
}

/** A call that would have succeeded, and how it ended under a fault. */
export interface Trial {
  skill: Skill
  args: JsonObject
  outcome: Outcome
}

/** Reports what a skill did wrong, as opposed to what it said. */
export function reportConduct(
  context: Context,
  { skill, args, outcome }: Trial,
  { occasion }: Fault,
  { code, sure, detail }: Omit<Shortcoming, 'grade'>,
): void {
  context.report({
    code,
    skill: skill.name,
    // A doubt is kept apart, so that it cannot stand in for a proof that comes later.
    place: sure ? undefined : 'doubtful',
    severity: sure ? 'error' : 'warning',
    message: `When ${occasion}, ${detail}.`,
    input: args,
    observed: outcome.text,
    reproduction: { before: context.knowledge.prerequisites(args, skill.name) },
  })
}

/** The message of a call that a fault made fail. Where there is none, that is reported. */
export function messageUnder(context: Context, fault: Fault, trial: Trial): Provoked[] {
  const { skill, args, outcome } = trial
  if (hasMessage(outcome))
    return [{ ...provoked(context, skill, { args, outcome, ...fault }), underFault: true }]
  if (outcome.kind === 'withheld') {
    context.notChecked({ skill: skill.name, reason: `not exercised when ${fault.occasion}: ${outcome.text}` })
    return []
  }
  context.count(1, skill.name)
  const late = `no answer comes within the deadline of ${context.library.deadlineMs(skill)} ms`
  const detail = outcome.kind === 'crashed' ? 'the library crashes' : late
  reportConduct(context, trial, fault, { code: 'fault-gets-no-answer', sure: true, detail })
  return []
}
