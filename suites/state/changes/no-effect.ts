import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { severityFor } from '../../../harness/inference/announcements.ts'
import { wordsFor } from '../../../harness/inference/effects.ts'
import type { Write } from '../../../harness/inference/read-backs/index.ts'
import { saysNotYet, openStatus, openOrActiveStatus, saysDone } from '../../../harness/lexicon/answers.ts'
import { takesEffectLater, describesLookup } from '../../../harness/lexicon/descriptions.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { entryIn } from '../facts.ts'
import type { StateContext } from '../context.ts'
import { compare } from '../watch.ts'
import type { Action } from './action.ts'
import { blaming, type Experiment, lasting, objectsOf, type Reading, shownOf } from './evidence.ts'
import { actAmongOthers } from './three-records.ts'

/** Whether the answer says that the deed is done. `resolve_link` and `complete_address` may only look something up. */
function claimsDeed(skill: Skill, { text }: Outcome): boolean {
  const stems = wordsFor(skill).map((word) => word.replace(/e$/, ''))
  const isClaim = (word: string): boolean =>
    saysDone.test(word) || (word.endsWith('ed') && stems.some((stem) => word.startsWith(stem)))
  const words = wordsOf(text.replace(/"\w+": ?false/g, ''))
  return words.length === 0 || words.some(isClaim)
}

/** Timestamps count within the record, where one may be all that marks a deletion, and not around it. */
function isUnchanged(record: Write, before: Reading[], after: Reading[]): boolean {
  const entries = (answer: Outcome): unknown[] =>
    [...record.marks.values()].map((marker) => entryIn(answer, marker))
  return before.every(({ answer: then }, at) => {
    const now = after[at]?.answer
    return (
      now &&
      isDeepStrictEqual(entries(then), entries(now)) &&
      compare(then, now, readCountsToo).flat().length === 0
    )
  })
}

/** A finding if the action is acknowledged as done, and a read that `shouldChange` shows no difference at all. */
function noEffect(
  context: StateContext,
  action: Action,
  shouldChange: (reading: Reading, record: Write) => boolean,
): Experiment {
  const needsMore = context
    .inputs(action.writer.skill)
    .fields.some(
      (field) => field.required && !field.types.includes('boolean') && !action.pointers.includes(field),
    )
  const { skill } = action.writer
  const isExcused =
    needsMore || takesEffectLater.test(skill.description) || describesLookup.test(skill.description)
  return async (pace) => {
    const fixture = isExcused ? undefined : await actAmongOthers(context, action)
    if (!fixture || saysNotYet.test(fixture.write.outcome.text.replace(/"\w+":/g, ''))) return undefined
    const [, record] = fixture.records
    return lasting(pace, async () => {
      const after = await fixture.read()
      const keeper = after.find((reading) => shouldChange(reading, record))
      if (!keeper || !isUnchanged(record, fixture.before, after)) return undefined
      const isSure = action.verb === 'delete' || claimsDeed(skill, fixture.write.outcome)
      return {
        code: 'write-not-kept',
        severity: isSure ? severityFor(skill) : 'warning',
        ...blaming(fixture.write, keeper),
        message: `It acknowledged the call, but ${keeper.call.skill} still shows the record, unchanged.`,
      }
    })
  }
}

/** Some read must show a difference, if only a flag or a time of deletion. */
export function deletion(context: StateContext, action: Action): Experiment {
  return noEffect(context, action, (reading, record) => shownOf([reading], record).length > 0)
}

/** After `close_ticket`, a ticket that has a status or a `closed` flag must differ. */
export function finishing(context: StateContext, action: Action): Experiment {
  const words = wordsFor(action.writer.skill)
  const endsIt = words.some((word) => /^(complete|finish|close|cancel|resolve)$/.test(word))
  // What is active can be closed, but is not waiting to be resolved.
  const open = words.includes('resolve') ? openStatus : openOrActiveStatus
  const isOpen = ([key, value]: [string, unknown]): boolean => {
    const name = wordsOf(key).at(-1) ?? ''
    if (name === 'status' || name === 'state') return endsIt && open.test(String(value))
    return value === false && (name === 'done' ? endsIt : words.some((word) => name.startsWith(word)))
  }
  return noEffect(context, action, (reading, record) =>
    objectsOf([reading], record).some(([, shown]) => Object.entries(shown).some(isOpen)),
  )
}
