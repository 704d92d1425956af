import { transportsOf } from '../../../harness/cases/transports.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import {
  argumentsToOverlap,
  describeWrongAnswer,
  overlapReads,
  readAlone,
} from '../../../harness/overlap/index.ts'
import type { Context } from '../codes.ts'

/** Follows up a read that differed on a platform only while others were under way. */
export async function checkOverlap(context: Context, skill: Skill, platform: string): Promise<void> {
  if (context.earlierFindings.some((found) => found.code === 'crossed-answer' && found.skill === skill.name))
    return
  const transport = (await transportsOf(context).platforms()).find(
    ({ name, costly }) => name === platform && !costly,
  )
  if (!transport) return
  const calls = (await argumentsToOverlap(context, skill)).map((args) => ({ skill: skill.name, args }))
  const reads = await readAlone(transport, calls)
  const wrong = reads.length > 1 && (await overlapReads(context, transport, reads))
  if (wrong && wrong.owner)
    context.report({
      code: 'crossed-on-platform',
      place: platform,
      ...describeWrongAnswer(wrong, `When reads overlap on ${platform}`),
    })
}
