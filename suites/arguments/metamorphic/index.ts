import { type Call } from '../../../harness/core/call.ts'
import { type Field } from '../../../harness/core/inputs.ts'
import { isObject, valueAt, withValueAt } from '../../../harness/core/json.ts'
import { type Skill } from '../../../harness/core/skill.ts'
import { mayAnnounce } from '../../../harness/inference/announcements.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { type Context } from '../codes.ts'
import { findCrossTalk } from '../cross-talk.ts'
import type { Investigation } from '../investigate.ts'
import { FollowUps, type Relation, choicesOf } from './follow-ups.ts'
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

/** The library has done its part if the argument changes what it asks of a service. */
async function isPassedOn(
  { instruments, library, inputs }: Context,
  call: Call,
  field: Field,
): Promise<boolean> {
  const requestsOf = async (args: unknown): Promise<string> => {
    const { requests } = await instruments.upstreams.record(() => library.call({ ...call, args }))
    return JSON.stringify(requests.map(({ url, body }) => [url, body]))
  }
  const sent = valueAt(call.args, field.path)
  const { isValid } = inputs(library.skill(call.skill) as Skill)
  const other = [...choicesOf(field), Number(sent) + 1, undefined]
    .filter((value) => value !== sent && !Number.isNaN(value))
    .map((value) => withValueAt(call.args, field.path, value))
    .find(isValid)
  if (other === undefined) return false
  const [own, others] = [await requestsOf(call.args), await requestsOf(other)]
  // Behind a cache nothing leaves a second time, and what it holds is a mock's.
  return own !== others || (own === '[]' && instruments.upstreams.isImitated(call.skill))
}

/** Defects of a read that no single answer shows: answers that contradict each other. */
export async function checkRelations(investigation: Investigation): Promise<void> {
  const { context, subject, sender } = investigation
  if (!looksReadOnly(subject.skill) || subject.successes.length === 0 || !isObject(sender.base)) return
  await findCrossTalk(investigation)
  const followUps = new FollowUps(investigation, sender.base)
  for (const field of followUps.fields) {
    for (const compare of relations) {
      // The answers of a list that is shuffled or alive contradict each other too, but never twice alike.
      const first = await compare(field, followUps)
      if (!first) continue
      const again = await compare(field, followUps)
      if (again?.what !== first.what) continue
      const { code, what, hint, answer, earlier = [], mayBeMeant } = again
      if (code === 'argument-ignored' && (await isPassedOn(context, answer.call, again.ignored ?? field)))
        continue
      context.report({
        code,
        severity: (mayBeMeant ?? mayAnnounce(subject.skill, field)) ? 'warning' : 'error',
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
