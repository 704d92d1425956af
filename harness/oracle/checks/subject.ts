import type { Outcome } from '../../core/call.ts'
import type { Field } from '../../core/inputs.ts'
import { isObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { reportsOnErrors } from '../../inference/subject-matter.ts'
import { succeeded } from '../classifier.ts'
import type { CheckContext, Subject, TestCase } from './types.ts'

const keptSuccesses = 12

export function subjectOf(context: CheckContext, skill: Skill): Subject {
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
export function noteAnswer(subject: Subject, { args, violation }: TestCase, outcome: Outcome): void {
  if (violation || !succeeded(outcome) || !isObject(args)) return
  const { successes, succeededWith, succeededWithout, inputs } = subject
  const setFor = ({ name }: Field): Set<string> =>
    args[name] === undefined ? succeededWithout : succeededWith
  const isNews = (field: Field): boolean => field.path.length === 1 && !setFor(field).has(field.name)
  if (successes.length >= keptSuccesses && !inputs.fields.some(isNews)) return

  if (successes.length < keptSuccesses) successes.push({ args, text: outcome.text })
  for (const field of inputs.fields.filter(isNews)) setFor(field).add(field.name)
}

/** Arguments that did not come from the generator, as a test case. */
export function testCaseOf(args: unknown, purpose: string, { inputs }: Subject): TestCase {
  return { args, purpose, violation: inputs.violations(args)[0] }
}
