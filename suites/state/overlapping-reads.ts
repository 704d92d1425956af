import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import {
  argumentsToOverlap,
  describeWrongAnswer,
  overlapReads,
  readAlone,
} from '../../harness/overlap/index.ts'
import type { Code } from './codes.ts'

export async function checkOverlappingReads(context: SuiteContext<Code>, skill: Skill): Promise<void> {
  const calls = (await argumentsToOverlap(context, skill)).map((args) => ({ skill: skill.name, args }))
  const reads = await readAlone(context.library, calls)
  const wrong = reads.length > 1 && (await overlapReads(context, context.library, reads))
  if (!wrong) return
  const draft = describeWrongAnswer(wrong, 'When reads overlap')
  const before = draft.reproduction?.together?.flatMap(({ args }) =>
    context.knowledge.prerequisites(args, skill.name),
  )
  context.report({ code: 'crossed-answer', ...draft, reproduction: { ...draft.reproduction, before } })
}
