import { isObject } from '../../../harness/core/json.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { findCrossTalk } from '../cross-talk.ts'
import type { Investigation } from '../investigate.ts'
import { FollowUps, type Relation } from './follow-ups.ts'
import { ignoredFilter, wrongOrder } from './filters.ts'
import { inheritedKey } from './inherited-key.ts'
import { cachedWithoutOption, gatheredText, stickyOption } from './memory.ts'
import { ignoredLimit, ignoredOffset, skippedFirstPage } from './paging.ts'
import { zeroForDefault } from './zero.ts'

const relations: Relation[] = [
  ignoredLimit,
  ignoredOffset,
  skippedFirstPage,
  ignoredFilter,
  wrongOrder,
  zeroForDefault,
  inheritedKey,
  stickyOption,
  cachedWithoutOption,
  gatheredText,
]
const maxFields = 12

/** Defects of a read that no single answer shows: answers that contradict each other. */
export async function checkRelations(investigation: Investigation): Promise<void> {
  const { context, subject, sender } = investigation
  if (!looksReadOnly(subject.skill) || subject.successes.length === 0 || !isObject(sender.base)) return
  await findCrossTalk(investigation)
  const followUps = new FollowUps(investigation, sender.base)
  for (const field of followUps.fields.slice(0, maxFields)) {
    for (const compare of relations) {
      // The answers of a list that is shuffled or alive contradict each other too, but never twice alike.
      const first = await compare(field, followUps)
      const again = first && (await compare(field, followUps))
      if (!again || again.what !== first.what) continue
      const { code, what, hint, answer, earlier = [] } = again
      context.report({
        code,
        skill: subject.skill.name,
        place: field.name,
        message: `It ${what}.`,
        hint,
        input: answer.call.args,
        observed: answer.outcome.text,
        reproduction: {
          before: [...context.knowledge.prerequisites(answer.call.args), ...earlier.map(({ call }) => call)],
        },
      })
      break
    }
  }
}
