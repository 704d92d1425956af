// What must hold when a skill acts on the middle one of three new records.
import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import { valueAt } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { announces, mayAnnounce, severityFor } from '../../../harness/inference/announcements.ts'
import { wordsFor } from '../../../harness/inference/effects.ts'
import { marked, type Write } from '../../../harness/inference/read-backs/index.ts'
import { openOrActiveStatus, openStatus, saysNotYet } from '../../../harness/lexicon/answers.ts'
import {
  admitsDelay,
  describesLookup,
  losesData,
  namesOtherRecords,
  takesEffectLater,
} from '../../../harness/lexicon/descriptions.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { changeInAnswer } from '../changes.ts'
import type { Failure, StateContext } from '../context.ts'
import {
  entryIn,
  isShown,
  mentions,
  objectsOf,
  ownIdOf,
  type Reading,
  readRecords,
  shownOf,
  storedIdOf,
} from '../readings.ts'
import type { TestCase } from '../test-case.ts'
import type { Property } from '../verify.ts'
import { type Action, claimsDeed } from './action.ts'

interface ThreeRecords {
  /** Shrinking may have left either neighbour out. */
  older: Write | undefined
  record: Write
  newer: Write | undefined
  write: Write
  /** What the reads showed until the write. */
  before: Reading[]
  read(): Promise<Reading[]>
}

function amongOthers(
  action: Action,
  judge: (test: TestCase, records: ThreeRecords) => Promise<Failure | undefined>,
): Property {
  const { pair, writer, pointers } = action
  return async (test) => {
    const { context } = test
    const [older, record] = [await test.create(pair), await test.create(pair)]
    // Drafting may make records of its own, which must not come after the last.
    const draft = record && (await action.on(record))
    const newer = await test.create(pair)
    if (!record || !draft || pointers.length === 0) return undefined
    // Records in the same folder, or replies to this one, are meant to share its fate.
    const named = pointers.map(({ path }) => valueAt(draft.call.args, path))
    if ([older, newer].some((other) => other && mentions(other, named))) return undefined
    const records = [older, record, newer].filter((one) => one !== undefined)
    const read = (): Promise<Reading[]> => readRecords(context, pair, ...records)
    const before = await read()
    if (!records.every((one) => isShown(before, one))) return undefined
    const contents = writer.fields.filter((field) => !pointers.includes(field))
    const write = await test.write(
      writer,
      marked(context, { call: draft.call, before: draft.before }, contents),
    )
    return write && judge(test, { older, record, newer, write, before, read })
  }
}

/** A read that showed some text of the record, which no read shows any longer. */
function loserOf(record: Write | undefined, before: Reading[], after: Reading[]): Reading | undefined {
  if (!record) return undefined
  const kept = shownOf(after, record)
  return after[
    before.findIndex((reading) => shownOf([reading], record).some((field) => !kept.includes(field)))
  ]
}

/** The records that the action does not name must stay as they are. */
export function othersStay(_: StateContext, action: Action): Property[] {
  const { skill } = action.writer
  if (action.pair === action.writer || announces([skill.description], losesData, namesOtherRecords)) return []
  const property = amongOthers(action, (test, { older, newer, before, read }) =>
    test.lasting(async () => {
      const after = await read()
      const losers = [older, newer].flatMap((other) => loserOf(other, before, after) ?? [])
      return (
        losers[0] && {
          code: 'collateral-loss',
          // A skill may discard all that came later, or earlier, on purpose.
          severity: losers.length > 1 ? 'error' : severityFor(skill),
          place: 'another record',
          message: `It was given one new record, and ${losers[0].call.skill} shows that another has lost its text.`,
          observed: losers[0].answer.text,
        }
      )
    }),
  )
  return [property]
}

/** An id that has been deleted names nothing, unless ids are positions. */
export function repeatDeletesNothing(_: StateContext, action: Action): Property {
  return amongOthers(action, async (test, { older, newer, write, read }) => {
    const before = await read()
    if (!newer || storedIdOf(before, newer) === undefined || !(await test.write(action.writer, write)))
      return undefined
    return test.lasting(async () => {
      const after = await read()
      const loser = loserOf(older, before, after) ?? loserOf(newer, before, after)
      return (
        loser && {
          code: 'collateral-loss',
          place: 'an unknown record',
          message: `Given a record that is gone already, it deletes another, as ${loser.call.skill} shows.`,
          hint: 'Check that the record was found before deleting it. findIndex() gives -1, which splice() takes for the last item.',
          observed: loser.answer.text,
        }
      )
    })
  })
}

/** An id that is made from the number of records is taken once one of them has been deleted. */
export function deletedIdIsFree(_: StateContext, action: Action): Property[] {
  const property = amongOthers(action, async (test, { newer, write, read }) => {
    const id = newer && storedIdOf(await read(), newer)
    const next = id === undefined ? undefined : await test.create(action.pair)
    if (!next || ownIdOf(next)?.value !== id) return undefined
    return {
      code: 'collateral-loss',
      place: 'id',
      message: `After ${write.call.skill} has deleted a record, it gives a new one the id ${JSON.stringify(id)}, which another still has.`,
      hint: 'Take ids from a counter that never goes back, or from a UUID, and not from the number of records.',
      observed: next.outcome.text,
    }
  })
  return ownIdOf(action.pair.first) ? [property] : []
}

/** Whether the record has a status or a flag that the skill, such as `close_ticket`, should change. */
function isOpen(skill: Skill, reading: Reading, record: Write): boolean {
  const words = wordsFor(skill)
  const endsIt = words.some((word) => /^(complete|finish|close|cancel|resolve)$/.test(word))
  // What is active can be closed, but is not waiting to be resolved.
  const open = words.includes('resolve') ? openStatus : openOrActiveStatus
  return Object.entries(objectsOf([reading], record)[0]?.object ?? {}).some(([key, value]) => {
    const name = wordsOf(key).at(-1) ?? ''
    if (name === 'status' || name === 'state') return endsIt && open.test(String(value))
    return value === false && (name === 'done' ? endsIt : words.some((word) => name.startsWith(word)))
  })
}

/** After a deletion or the like, each read of the record must show a difference, if only a flag or a time. */
export function takesEffect(context: StateContext, action: Action): Property[] {
  const {
    verb,
    writer: { skill },
    pointers,
  } = action
  const needsMore = context
    .inputs(skill)
    .fields.some((field) => field.required && !field.types.includes('boolean') && !pointers.includes(field))
  if (needsMore || takesEffectLater.test(skill.description) || describesLookup.test(skill.description))
    return []
  const property = amongOthers(action, async (test, { record, write, before, read }) => {
    if (saysNotYet.test(write.outcome.text.replace(/"\w+":/g, ''))) return undefined
    const entries = (answer: Outcome): unknown[] =>
      [...record.marks.values()].map((marker) => entryIn(answer, marker))
    return test.lasting(async () => {
      const after = await read()
      // Timestamps count within the record, where one may be all that marks a deletion, and not around it.
      const unchanged = after.filter(
        ({ answer }, at) =>
          isDeepStrictEqual(entries(before[at]!.answer), entries(answer)) &&
          !changeInAnswer(before[at]!.answer, answer, readCountsToo),
      )
      const keeper = unchanged.find((reading) =>
        verb === 'delete' ? isShown([reading], record) : isOpen(skill, reading, record),
      )
      if (!keeper) return undefined
      const { call, answer, view } = keeper
      if (unchanged.length === after.length)
        return {
          code: 'write-not-kept',
          severity: verb === 'delete' || claimsDeed(skill, write.outcome) ? severityFor(skill) : 'warning',
          message: `It acknowledged the call, but ${call.skill} still shows the record, unchanged.`,
          observed: answer.text,
        }
      // A read by its id may go on showing what a listing has put away.
      const isGone = (reading: Reading, at: number): boolean =>
        reading.view.bindings.length > 0 && isShown([before[at]!], record) && !isShown([reading], record)
      if (verb !== 'delete' || !after.some(isGone) || admitsDelay.test(view.skill.description))
        return undefined
      return {
        code: 'deleted-still-shown',
        severity: mayAnnounce(view.skill) ? 'warning' : severityFor(skill),
        place: call.skill,
        message: `${call.skill} still shows, unchanged, a record that this has deleted and that another read no longer shows.`,
        observed: answer.text,
      }
    })
  })
  return [property]
}
