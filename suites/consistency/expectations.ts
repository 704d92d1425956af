import type { PlayedStep } from '../../harness/core/knowledge.ts'
import type { Context } from './codes.ts'

/** Reports the step at which a case fell short in a direct call, if it did. */
export function reportUnmet(context: Context, step: PlayedStep | undefined): void {
  if (!step?.unmet) return
  const { call, outcome, unmet } = step
  context.report({
    code: 'case-unmet',
    skill: call.skill,
    message: `In a direct call, ${unmet}.`,
    input: call.args,
    observed: outcome.text,
  })
}
