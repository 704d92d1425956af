import type { Outcome } from '../../harness/core/call.ts'
import type { Field } from '../../harness/core/inputs.ts'
import { isObject } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { reportsOnErrors } from '../../harness/inference/subject-matter.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import type { Context, Subject, Trial } from './trial.ts'

const keptSuccesses = 12

export function subjectOf(context: Context, skill: Skill): Subject {
  return {
    skill,
    inputs: context.inputs(skill),
    reportsOnErrors: reportsOnErrors(skill),
    successes: [],
    succeededWith: new Set(),
    succeededWithout: new Set(),
    wasSent: context.knowledge.wasSent,
  }
}

/** Adds an answer to what is known of the skill's ordinary behaviour. */
export function noteAnswer(subject: Subject, { args, violation }: Trial, outcome: Outcome): void {
  if (violation || !succeeded(outcome) || !isObject(args)) return
  const { successes, succeededWith, succeededWithout, inputs } = subject
  const setFor = ({ name }: Field): Set<string> =>
    args[name] === undefined ? succeededWithout : succeededWith
  const isNews = (field: Field): boolean => field.path.length === 1 && !setFor(field).has(field.name)
  if (successes.length >= keptSuccesses && !inputs.fields.some(isNews)) return

  if (successes.length < keptSuccesses) successes.push({ args, text: outcome.text })
  for (const field of inputs.fields.filter(isNews)) setFor(field).add(field.name)
}

/** Arguments that did not come from the generator, as a trial. */
export function trialOf(args: unknown, purpose: string, { inputs }: Subject): Trial {
  return { args, purpose, violation: inputs.violations(args)[0] }
}
