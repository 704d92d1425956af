// What must hold when a skill changes the text of a record.
import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, valueAt } from '../../../harness/core/json.ts'
import { announces, nameOf, severityFor } from '../../../harness/inference/announcements.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import {
  amended,
  callFor,
  type Draft,
  historyOf,
  idsIn,
  isKey,
  soughtText,
  marked,
  markersIn,
  readAll,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import {
  admitsDelay,
  allowsUnknown,
  keepsFirst,
  losesData,
  replacesWhole,
} from '../../../harness/lexicon/descriptions.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import { bookkeeping } from '../../../harness/lexicon/ignore-rules.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import type { Failure, StateContext } from '../context.ts'
import {
  blaming,
  holds,
  isShown,
  mentions,
  objectsOf,
  type Reading,
  readRecords,
  shownOf,
} from '../readings.ts'
import { TestCase } from '../test-case.ts'
import type { Property } from '../verify.ts'
import type { Action } from './action.ts'

/** A field of the acting skill, and the field of the record that it sets. */
interface Counterpart {
  field: Field
  stored: Field
}

/** A record, and the write that has put a new marker into one of its fields. */
interface Revision extends Counterpart {
  record: Write
  write: Write
  before: Reading[]
  /** The reads by the record's old values and by its new one. */
  read(): Promise<Reading[]>
  holdsNew(reading: Reading): boolean
}

function counterpartsOf(context: StateContext, { verb, writer, pair, pointers }: Action): Counterpart[] {
  const { fields } = context.inputs(writer.skill)
  if (soughtText(fields)) return []
  const isSingle = ({ path }: Field): boolean => path.every((step) => typeof step === 'string')
  const content = verb === 'append' ? pair.fields.findLast((field) => !isKey(field)) : undefined
  return fields
    .filter((field) => field.role === 'text' && isSingle(field) && !pointers.includes(field))
    .flatMap((field) => {
      const name = glossed(field).replace(/^(new|updated) /, '')
      const stored =
        pair.fields.find((other) => isSingle(other) && glossed(other) === name) ??
        (field.required ? content : undefined)
      return stored && (verb === 'update' || !isKey(field)) ? { field, stored } : []
    })
}

/** The action on the record, with as little text as it may have, and that as the record has it already. */
export async function idleDraft(
  context: StateContext,
  action: Action,
  record: Write,
): Promise<Draft | undefined> {
  const draft = await action.on(record)
  if (!draft || action.pair === action.writer) return draft
  return counterpartsOf(context, action)
    .filter(({ field }) => valueAt(draft.call.args, field.path) !== undefined)
    .reduce(
      (idle, { field, stored }) =>
        amended(idle, field, field.required ? record.marks.get(stored) : undefined),
      draft,
    )
}

async function revise(
  test: TestCase,
  action: Action,
  { field, stored }: Counterpart,
  readsFirst = false,
): Promise<Revision | undefined> {
  const { context } = test
  const record = await test.create(action.pair)
  const idle = record && (await idleDraft(context, action, record))
  const draft = idle && marked(context, { call: idle.call, before: idle.before }, [field])
  const marker = draft?.marks.get(field)
  if (!record || !marker) return undefined
  const revised = { ...record, call: amended(record, stored, marker).call }
  const read = (): Promise<Reading[]> => readRecords(context, action.pair, record, revised)
  const before = readsFirst ? await read() : []
  const write = await test.write(action.writer, draft)
  return (
    write && {
      field,
      stored,
      record,
      write,
      before,
      read,
      holdsNew: (reading) => holds(reading, stored, marker),
    }
  )
}

/** Whether the write left the record alone and made its next version, which a read shows under a new id. */
export async function madeNewVersion(
  context: StateContext,
  { pair }: Action,
  record: Write,
  write: Write,
): Promise<boolean> {
  const known = idsIn(record).map(({ value }) => value)
  const newIds = idsIn(write).filter(({ value }) => !known.includes(value) && !mentions(write, [value]))
  const calls = pair.views.flatMap((view) => {
    const call = callFor(context, view, record)
    const byId = view.bindings.find(({ source }) => source.from === 'id')
    return call && byId ? newIds.map(({ value }) => amended({ ...record, call }, byId, value).call) : []
  })
  const markers = [...record.marks.values(), ...write.marks.values()]
  return (await readAll(context, calls)).some((answer) =>
    markers.some((marker) => markersIn(answer).has(marker)),
  )
}

/** For each text field: the new text must show, the old must not, and the other fields must stay. */
export function updatesShow(context: StateContext, action: Action): Property[] {
  return counterpartsOf(context, action).map((counterpart) => async (test) => {
    const revision = await revise(test, action, counterpart, true)
    if (!revision) return undefined
    return test.lasting(async () => {
      const after = await revision.read()
      return lostText(context, action, revision, after) ?? oldText(context, action, revision, after)
    })
  })
}

function lostText(
  context: StateContext,
  { verb, writer: { skill } }: Action,
  revision: Revision,
  after: Reading[],
): Failure | undefined {
  const { record, field, stored, before, holdsNew } = revision
  if (verb === 'overwrite' || replacesWhole.test(skill.description)) return undefined
  // A read by key need not show the key, so under a new name the record is known by being there.
  const found = after.filter(
    (reading, at) =>
      holdsNew(reading) || (reading.answer.kind === 'ok' && before[at]?.answer.kind === 'refused'),
  )
  // "Changing the country clears the region", said of the skill, of the country or of the region.
  const isAnnounced = (other: Field): boolean =>
    announces([skill.description, field.schema.description], nameOf(other), losesData) ||
    announces(
      [context.inputs(skill).fields.find(({ name }) => name === other.name)?.schema.description],
      losesData,
    )
  const sameReads = before.filter(({ view }) => found.some((reading) => reading.view === view))
  const lost = shownOf(sameReads, record).find(
    (other) =>
      !shownOf(after, record).includes(other) &&
      (verb === 'append' || other !== stored) &&
      !isAnnounced(other),
  )
  if (!lost || !found[0]) return undefined
  const reader = found[0].call.skill
  return {
    code: 'collateral-loss',
    severity: verb === 'append' ? severityFor(skill) : 'warning',
    message:
      verb === 'append'
        ? `After it appends ${field.name}, ${reader} no longer shows the ${lost.name} that was there.`
        : `It was asked to change ${field.name}, and ${reader} shows that the record has lost its ${lost.name}.`,
    observed: found[0].answer.text,
  }
}

/** `get_note` shows a note as it is now. `get_note_version` and `list_notifications` need not, nor need a link made from the old title. */
function showsOldAsPresent(reading: Reading, { pair }: Action, { record, stored }: Revision): boolean {
  const [marker, { skill }] = [record.marks.get(stored), reading.view]
  return (
    holds(reading, stored, marker) &&
    (!isKey(stored) ||
      objectsOf([reading], record).some(({ object }) => propertyNamed(object, stored.name) === marker)) &&
    nounsOf(skill).every((noun) => nounsOf(pair.skill).includes(noun) || /^(id|detail|load)$/.test(noun)) &&
    !admitsDelay.test(skill.description)
  )
}

async function oldText(
  context: StateContext,
  action: Action,
  revision: Revision,
  after: Reading[],
): Promise<Failure | undefined> {
  const { record, write, field, stored } = revision
  const { skill } = action.writer
  const current = after.filter(revision.holdsNew)
  const stale = after.find(
    (reading) =>
      showsOldAsPresent(reading, action, revision) && !current.some(({ view }) => view === reading.view),
  )
  if (
    !stale ||
    admitsDelay.test(write.outcome.text.replace(/"[^"]*":/g, '')) ||
    keepsFirst.test(skill.description)
  )
    return undefined
  if (await madeNewVersion(context, action, record, write)) return undefined
  // If the change shows in a record that nobody has read before, a reader's cache is at fault.
  const unread = current.length > 0 ? undefined : await revise(new TestCase(context), action, revision)
  if (current.length === 0 && !(await unread?.read())?.some((reading) => unread?.holdsNew(reading)))
    return {
      code: 'write-not-kept',
      // A skill that makes records may keep the first value of a key.
      severity: action.verb === 'overwrite' ? severityFor(skill) : 'error',
      message: `It acknowledged a new ${field.name}, but ${stale.call.skill} still shows the old one.`,
      observed: stale.answer.text,
    }
  if (action.verb === 'append') return undefined
  return {
    ...blaming(stale),
    code: 'read-misses-write',
    severity: severityFor(stale.view.skill),
    message: `After ${skill.name} has changed a record's ${stored.name}, it goes on showing the old one.`,
    reproduction: { before: [...historyOf(record), stale.call, write.call] },
  }
}

/** An answer without what was sent and without timestamps. */
function wordingOf({ call, outcome }: Write): string {
  let { text } = outcome
  forEachLeaf(call.args, (leaf) => (text = text.replaceAll(String(leaf), '')))
  return bookkeeping.from(text)
}

/** A change to a record that does not exist must be refused, or else make the record. */
export function unknownRecordIsRefused(context: StateContext, action: Action): Property[] {
  const { verb, writer, pointers } = action
  const [counterpart] = counterpartsOf(context, action)
  const madeUp = context.inputs(writer.skill).minimal()
  const canDangle = pointers.length > 0 && pointers.every(({ path }) => valueAt(madeUp, path) !== undefined)
  if (!counterpart || !canDangle || verb !== 'update' || allowsUnknown.test(writer.skill.description))
    return []
  const property: Property = async (test) => {
    const real = (await revise(new TestCase(context), action, counterpart))?.write
    if (!real || !isShown(await readRecords(context, writer, real), real)) return undefined
    const dangling = pointers.reduce(
      (draft, pointer) => amended(draft, pointer, valueAt(madeUp, pointer.path)),
      marked(context, { ...real, before: [] }, [counterpart.field]),
    )
    const write = await test.write(writer, dangling)
    if (!write || wordingOf(write) !== wordingOf(real)) return undefined
    return test.lasting(async () => {
      const readings = await readRecords(context, writer, write)
      if (readings.length === 0 || isShown(readings, write)) return undefined
      return {
        code: 'write-not-kept',
        severity: severityFor(writer.skill),
        place: 'an unknown record',
        message:
          'Given a record that does not exist, it answers as if it had changed it. No read shows the change.',
        hint: 'Check that the record exists, or how many rows were changed, and refuse the call if there is none.',
        observed: write.outcome.text,
      }
    })
  }
  return [property]
}
