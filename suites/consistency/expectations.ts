import type { PlayedStep } from '../../harness/core/knowledge.ts'
import type { Context } from './codes.ts'

/** Reports the step at which a case fell short at the library's own door, if it did. */
export function reportUnmet(context: Context, step: PlayedStep | undefined): void {
  if (!step?.unmet) return
  const { call, outcome, unmet } = step
  context.report({
    code: 'case-unmet',
    skill: call.skill,
    message: `At the library's own door, ${unmet}.`,
    input: call.args,
    observed: outcome.text,
  })
}
