import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, valueAt } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { propertyNamed } from '../../../harness/evidence/data.ts'
import { nounsOf } from '../../../harness/evidence/names.ts'
import { isKey, isSoughtText, spelt } from '../../../harness/pairs/fields.ts'
import { type Draft, type View, type Write, writeOne } from '../../../harness/pairs/index.ts'
import { amended, marked } from '../../../harness/pairs/writes.ts'
import { bookkeeping } from '../excuses.ts'
import type { Study } from '../study.ts'
import type { Pace } from '../watch.ts'
import { acknowledged, type Action } from './action.ts'
import {
  blaming,
  type Experiment,
  type Finding,
  holds,
  lasting,
  objectsOf,
  type Reading,
  readRecords,
  shownOf,
} from './evidence.ts'

/** A field of the acting skill, and the field of the record that it sets. */
interface Counterpart {
  field: Field
  stored: Field
}

/** A record, and a write that puts a new marker into one of its fields. */
interface Revision extends Counterpart {
  record: Write
  draft: Draft
  marker: string
  /** The record as it would be had it been written so. */
  revised: Write
}

const maxCounterparts = 4
export const replacesWhole = /\b(replac|overwrit|whole|entire|full|cleared|reset)/i
const keepsFirst = /\b(absent|unless|only if|already|once|immutable)\b/i
const admitsDelay = /\b(cach|stale|eventual|snapshot|publish|draft|pending|approv|review|original|first)/i

function counterpartsOf(study: Study, { verb, writer, pair, pointers }: Action): Counterpart[] {
  const { fields } = study.inputs(writer.skill)
  if (fields.some((field) => isSoughtText(field, fields))) return []
  const isSingle = ({ path }: Field): boolean => path.every((step) => typeof step === 'string')
  const content = verb === 'append' ? pair.fields.findLast((field) => !isKey(field)) : undefined
  return fields
    .filter((field) => field.role === 'text' && isSingle(field) && !pointers.includes(field))
    .flatMap((field) => {
      const name = spelt(field).replace(/^(new|updated) /, '')
      const stored = pair.fields.find((other) => isSingle(other) && spelt(other) === name)
      const counterpart = stored ?? (field.required ? content : undefined)
      return counterpart && (verb === 'update' || !isKey(field)) ? { field, stored: counterpart } : []
    })
}

/** The action on the record, with as little text as it may have, and that as the record has it already. */
export async function idleDraft(study: Study, action: Action, record: Write): Promise<Draft | undefined> {
  const draft = await action.on(record)
  if (!draft || action.pair === action.writer) return draft
  return counterpartsOf(study, action)
    .filter(({ field }) => valueAt(draft.call.args, field.path) !== undefined)
    .reduce(
      (idle, { field, stored }) =>
        amended(idle, field, field.required ? record.marks.get(stored) : undefined),
      draft,
    )
}

async function revise(study: Study, action: Action, counterpart: Counterpart): Promise<Revision | undefined> {
  const record = await writeOne(study, action.pair)
  const idle = record && (await idleDraft(study, action, record))
  const draft = idle && marked(study, { call: idle.call, before: idle.before }, [counterpart.field])
  const marker = draft?.marks.get(counterpart.field)
  if (!record || !draft || !marker) return undefined
  const revised = { ...record, call: amended(record, counterpart.stored, marker).call }
  return { ...counterpart, record, draft, marker, revised }
}

/** For each text field: the new text must show, the old must not, and the other fields must stay. */
export function updates(study: Study, action: Action): Experiment[] {
  return counterpartsOf(study, action)
    .slice(0, maxCounterparts)
    .map((counterpart) => (pace) => tryUpdate(study, action, counterpart, pace))
}

async function tryUpdate(
  study: Study,
  action: Action,
  counterpart: Counterpart,
  pace: Pace,
): Promise<Finding | undefined> {
  const revision = await revise(study, action, counterpart)
  if (!revision) return undefined
  const read = (): Promise<Reading[]> => readRecords(study, action.pair, [revision.record, revision.revised])
  const before = await read()
  const write = await acknowledged(study, action.writer, revision.draft)
  if (!write) return undefined
  return lasting(pace, async () => {
    const after = await read()
    return lostText(action, revision, write, before, after) ?? oldText(study, action, revision, write, after)
  })
}

function lostText(
  { verb, writer }: Action,
  { record, field, stored, marker }: Revision,
  write: Write,
  before: Reading[],
  after: Reading[],
): Finding | undefined {
  if (verb === 'overwrite' || replacesWhole.test(writer.skill.description)) return undefined
  // A read by key need not show the key, so under a new name the record is known by being there.
  const found = after.filter(
    (reading, at) =>
      holds(reading, stored, marker) ||
      (reading.answer.kind === 'ok' && before[at]?.answer.kind === 'refused'),
  )
  const sameReads = before.filter(({ view }) => found.some((reading) => reading.view === view))
  const kept = shownOf(after, record)
  const lost = shownOf(sameReads, record).find(
    (other) => !kept.includes(other) && (verb === 'append' || other !== stored),
  )
  if (!lost || !found[0]) return undefined
  return {
    code: 'collateral-loss',
    ...blaming(write, found[0]),
    message:
      verb === 'append'
        ? `After it appends ${field.name}, ${found[0].call.skill} no longer shows the ${lost.name} that was there.`
        : `It was asked to change ${field.name}, and ${found[0].call.skill} shows that the record has lost its ${lost.name}.`,
  }
}

/** `get_note` shows a note as it is now. `get_note_version`, `list_notifications` and `peek_queue` need not. */
function showsPresent({ skill }: View, maker: Skill): boolean {
  const made = nounsOf(maker)
  const isAboutRecords = nounsOf(skill).every(
    (noun) => made.includes(noun) || /^(id|detail|load)$/.test(noun),
  )
  return isAboutRecords && !admitsDelay.test(skill.description)
}

/** A link or an id that was made from the old title is meant to stay. */
function showsAsItself(reading: Reading, stored: Field, record: Write): boolean {
  const marker = record.marks.get(stored)
  if (!holds(reading, stored, marker)) return false
  return (
    !isKey(stored) ||
    objectsOf([reading], record).some(([, shown]) => propertyNamed(shown, stored.name) === marker)
  )
}

async function oldText(
  study: Study,
  action: Action,
  revision: Revision,
  write: Write,
  after: Reading[],
): Promise<Finding | undefined> {
  const { record, field, stored, marker } = revision
  const current = after.filter((reading) => holds(reading, stored, marker))
  const stale = after.find(
    (reading) =>
      showsAsItself(reading, stored, record) &&
      !current.some(({ view }) => view === reading.view) &&
      showsPresent(reading.view, action.pair.skill),
  )
  if (!stale || admitsDelay.test(write.outcome.text.replace(/"[^"]*":/g, ''))) return undefined
  if (keepsFirst.test(action.writer.skill.description)) return undefined
  const reader = stale.call.skill
  if (current.length === 0 && !(await showsUnread(study, action, revision)))
    return {
      code: 'write-not-kept',
      ...blaming(write, stale),
      message: `It acknowledged a new ${field.name}, but ${reader} still shows the old one.`,
    }
  if (action.verb === 'append') return undefined
  return {
    code: 'read-misses-write',
    skill: reader,
    message: `After ${write.call.skill} has changed a record's ${stored.name}, it goes on showing the old one.`,
    input: stale.call.args,
    observed: stale.answer.text,
    reproduction: { before: [...write.before, stale.call, write.call] },
  }
}

/** Whether the change shows in a record that nobody has read before. If so, a reader's cache is at fault. */
async function showsUnread(study: Study, action: Action, counterpart: Counterpart): Promise<boolean> {
  const revision = await revise(study, action, counterpart)
  if (!revision || !(await acknowledged(study, action.writer, revision.draft))) return false
  const readings = await readRecords(study, action.pair, [revision.record, revision.revised])
  return readings.some((reading) => holds(reading, revision.stored, revision.marker))
}

/** An answer without what was sent and without timestamps. */
function wordingOf({ call, outcome }: Write): string {
  let { text } = outcome
  forEachLeaf(call.args, (leaf) => (text = text.replaceAll(String(leaf), '')))
  return bookkeeping.from(text)
}

/** A change to a record that does not exist must be refused, or else make the record. */
export function unknownRecord(study: Study, action: Action): Experiment {
  const { verb, writer, pointers } = action
  const [counterpart] = counterpartsOf(study, action)
  const madeUp = study.inputs(writer.skill).minimal()
  const canAim = pointers.length > 0 && pointers.every(({ path }) => valueAt(madeUp, path) !== undefined)
  const mayCreate = verb !== 'update' || /creat|upsert/i.test(writer.skill.description)
  return async (pace) => {
    if (!counterpart || !canAim || mayCreate) return undefined
    const revision = await revise(study, action, counterpart)
    const real = revision && (await acknowledged(study, writer, revision.draft))
    const isShown = async (write: Write): Promise<boolean> =>
      shownOf(await readRecords(study, writer, [write]), write).length > 0
    if (!real || !(await isShown(real))) return undefined
    const aimless = pointers.reduce<Draft>(
      (draft, pointer) => amended(draft, pointer, valueAt(madeUp, pointer.path)),
      marked(study, real, [counterpart.field]),
    )
    const write = await acknowledged(study, writer, aimless)
    if (!write || wordingOf(write) !== wordingOf(real)) return undefined
    return lasting(pace, async () => {
      const readings = await readRecords(study, writer, [write])
      if (readings.length === 0 || shownOf(readings, write).length > 0) return undefined
      return {
        code: 'write-not-kept',
        skill: writer.skill.name,
        place: 'an unknown record',
        message:
          'Given a record that does not exist, it answers as if it had changed it. No read shows the change.',
        hint: 'Check that the record exists, or how many rows were changed, and refuse the call if there is none.',
        input: write.call.args,
        observed: write.outcome.text,
      }
    })
  }
}
