import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import { valueAt } from '../../../harness/core/json.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { historyOf, type Write, writeOne } from '../../../harness/pairs/index.ts'
import { marked } from '../../../harness/pairs/writes.ts'
import { readCountsToo } from '../excuses.ts'
import { entryIn } from '../facts.ts'
import type { Study } from '../study.ts'
import { compare } from '../watch.ts'
import { acknowledged, type Action } from './action.ts'
import {
  blaming,
  type Experiment,
  type Finding,
  lasting,
  mentions,
  objectsOf,
  ownIdOf,
  type Reading,
  readRecords,
  shownOf,
} from './evidence.ts'

/** Three new records, after the action on the one in the middle. */
interface Scene {
  records: [first: Write, middle: Write, last: Write]
  write: Write
  /** What the reads showed until then. */
  before: Reading[]
  read(): Promise<Reading[]>
}

const saysNotYet =
  /\b(would|will|confirm\w*|pending|request\w*|schedul\w+|queued|trash\w*|soft|dry.?run|nothing|no|not|false)\b|\b0\b/i

async function actAmongOthers(study: Study, action: Action): Promise<Scene | undefined> {
  const { pair, writer, pointers } = action
  const [first, middle] = [await writeOne(study, pair), await writeOne(study, pair)]
  // Drafting may make records of its own, which must not come after the last.
  const draft = middle && (await action.on(middle))
  const last = await writeOne(study, pair)
  if (!first || !middle || !last || !draft || pointers.length === 0) return undefined
  // Records in the same folder, or replies to this one, are meant to share its fate.
  const named = pointers.map(({ path }) => valueAt(draft.call.args, path))
  if (mentions(first, named) || mentions(last, named)) return undefined

  const records: Scene['records'] = [first, middle, last]
  const read = (): Promise<Reading[]> => readRecords(study, pair, records)
  const before = await read()
  if (records.some((record) => shownOf(before, record).length === 0)) return undefined
  const history = [...historyOf(first), ...draft.before, ...historyOf(last)]
  const contents = writer.fields.filter((field) => !pointers.includes(field))
  const write = await acknowledged(
    study,
    writer,
    marked(study, { call: draft.call, before: history }, contents),
  )
  return write && { records, write, before, read }
}

/** A read that showed some text of one of these records, which no read shows any longer. */
function loserOf(records: readonly Write[], before: Reading[], after: Reading[]): Reading | undefined {
  for (const record of records) {
    const kept = shownOf(after, record)
    const at = before.findIndex((reading) =>
      shownOf([reading], record).some((field) => !kept.includes(field)),
    )
    if (at >= 0) return after[at]
  }
  return undefined
}

/** The records that the action does not name must stay as they are. */
export function bystanders(study: Study, action: Action): Experiment {
  return async (pace) => {
    const scene = action.pair === action.writer ? undefined : await actAmongOthers(study, action)
    if (!scene) return undefined
    const [first, , last] = scene.records
    return lasting(pace, async () => {
      const loser = loserOf([first, last], scene.before, await scene.read())
      return (
        loser && {
          code: 'collateral-loss',
          ...blaming(scene.write, loser),
          place: 'another record',
          message: `It was given one of three new records, and ${loser.call.skill} shows that another has lost its text.`,
        }
      )
    })
  }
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
  study: Study,
  action: Action,
  shouldChange: (reading: Reading, record: Write) => boolean,
): Experiment {
  const needsMore = study
    .inputs(action.writer.skill)
    .fields.some(
      (field) => field.required && !field.types.includes('boolean') && !action.pointers.includes(field),
    )
  return async (pace) => {
    const scene = needsMore ? undefined : await actAmongOthers(study, action)
    if (!scene || saysNotYet.test(scene.write.outcome.text.replace(/"\w+":/g, ''))) return undefined
    const [, record] = scene.records
    return lasting(pace, async () => {
      const after = await scene.read()
      const keeper = after.find((reading) => shouldChange(reading, record))
      if (!keeper || !isUnchanged(record, scene.before, after)) return undefined
      return {
        code: 'write-not-kept',
        ...blaming(scene.write, keeper),
        message: `It acknowledged the call, but ${keeper.call.skill} still shows the record, unchanged.`,
      }
    })
  }
}

/** Some read must show a difference, if only a flag or a time of deletion. */
export function deletion(study: Study, action: Action): Experiment {
  return noEffect(study, action, (reading, record) => shownOf([reading], record).length > 0)
}

/** After `close_ticket`, a ticket that has a status or a `closed` flag must differ. */
export function finishing(study: Study, action: Action): Experiment {
  const words = wordsOf(action.writer.skill.name)
  const endsIt = words.some((word) => /^(complete|finish|close|cancel|resolve)$/.test(word))
  const isOpen = ([key, value]: [string, unknown]): boolean => {
    const name = wordsOf(key).at(-1) ?? ''
    if (name === 'status' || name === 'state')
      return endsIt && /^(open|todo|pending|new|active)$/i.test(String(value))
    return value === false && (name === 'done' ? endsIt : words.some((word) => name.startsWith(word)))
  }
  return noEffect(study, action, (reading, record) =>
    objectsOf([reading], record).some(([, shown]) => Object.entries(shown).some(isOpen)),
  )
}

/** The id that the write was answered with, if a read gives the record as an object with that id. */
function lastingId(readings: Reading[], record: Write): unknown {
  const id = ownIdOf(record)
  const isKept = id && objectsOf(readings, record).some(([, object]) => object[id.key] === id.value)
  return isKept ? id.value : undefined
}

/** An id that has been deleted names nothing, unless ids are positions. */
export function repeatedDeletion(study: Study, action: Action): Experiment {
  return async (pace) => {
    const scene = await actAmongOthers(study, action)
    const before = (await scene?.read()) ?? []
    if (!scene || lastingId(before, scene.records[2]) === undefined) return undefined
    const [first, , last] = scene.records
    const again = await acknowledged(study, action.writer, { ...scene.write, before: historyOf(scene.write) })
    if (!again) return undefined
    return lasting(pace, async () => {
      const loser = loserOf([first, last], before, await scene.read())
      return (
        loser && {
          code: 'collateral-loss',
          ...blaming(again, loser),
          place: 'an unknown record',
          message: `Given a record that is gone already, it deletes another, as ${loser.call.skill} shows.`,
          hint: 'Check that the record was found before deleting it. findIndex() gives -1, which splice() takes for the last item.',
        }
      )
    })
  }
}

/** An id that is made from the number of records is taken once one of them has been deleted. */
export function reusedId(study: Study, action: Action): Experiment {
  return async (): Promise<Finding | undefined> => {
    const scene = await actAmongOthers(study, action)
    const id = scene && lastingId(await scene.read(), scene.records[2])
    const next = id === undefined ? undefined : await writeOne(study, action.pair)
    if (!scene || !next || ownIdOf(next)?.value !== id) return undefined
    return {
      code: 'collateral-loss',
      skill: next.call.skill,
      place: 'id',
      message: `After ${scene.write.call.skill} has deleted a record, it gives a new one the id ${JSON.stringify(id)}, which another still has.`,
      hint: 'Take ids from a counter that never goes back, or from a UUID, and not from the number of records.',
      input: next.call.args,
      observed: next.outcome.text,
      reproduction: { before: historyOf(scene.write) },
    }
  }
}
