import type { Field } from '../../../harness/core/inputs.ts'
import { propertyNamed } from '../../../harness/evidence/data.ts'
import { creates } from '../../../harness/evidence/names.ts'
import { allowsFalsy, givesZeroAMeaning } from '../../../harness/evidence/numbers.ts'
import { spelt } from '../../../harness/pairs/fields.ts'
import { draft, historyOf, type Survey, type Write, writeOne } from '../../../harness/pairs/index.ts'
import { amended, marked } from '../../../harness/pairs/writes.ts'
import type { Study } from '../study.ts'
import type { Pace } from '../watch.ts'
import { acknowledged, type Action } from './action.ts'
import {
  blaming,
  type Experiment,
  type Finding,
  lasting,
  objectsOf,
  type Reading,
  readRecords,
} from './evidence.ts'
import { idleDraft, replacesWhole } from './updates.ts'

/** One field of one record. */
interface Slot {
  study: Study
  pair: Survey
  record: Write
  field: Field
}

const maxFields = 4
const falsyHint =
  'Test for absence and not for falsiness, since 0 and false are values: use ?? in JavaScript and "is None" in Python.'

/** SQLite gives 1 for true. */
const isSame = (shown: unknown, value: unknown): boolean =>
  shown === value || (typeof value === 'boolean' && shown === Number(value))

/** The values to set one after another. 0 and false come last, as `if (value)` takes them for absent. */
function valuesOf({ types, schema }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter(Boolean).slice(0, 2).toReversed()
  if (types.includes('boolean')) return [true, false]
  return types.includes('integer') || types.includes('number')
    ? [Math.min(3, Number(schema.maximum ?? 3)), 0]
    : []
}

/** Numbers, switches and choices must be kept, where a record shows them under the field's name. */
export function scalarValues(study: Study, writer: Survey, action: Action | undefined): Experiment[] {
  const fields = study
    .inputs(writer.skill)
    .fields.filter((field) => field.path.length === 1 && field.role !== 'id' && valuesOf(field).length > 0)
    .filter((field) => !/\b(version|revision|rev|index|position)$/.test(spelt(field)))
    .slice(0, maxFields)
  if (action?.verb === 'update')
    return fields
      .filter((field) => !action.pointers.includes(field))
      .map((field) => (pace) => tryUpdates(study, action, field, pace))
  if (!creates(writer.skill) || writer.views.length === 0) return []
  return fields
    .filter((field) => !field.schema.enum && allowsFalsy(field) && !givesZeroAMeaning(writer.skill, field))
    .map((field) => (pace) => tryNewRecords(study, writer, field, pace))
}

/** What the first read that has such a property shows for it, unless another read disagrees. */
async function shownIn({
  study,
  pair,
  record,
  field,
}: Slot): Promise<{ reading: Reading; value: unknown } | undefined> {
  const [first, ...others] = objectsOf(await readRecords(study, pair, [record]), record)
    .map(([reading, object]) => ({ reading, value: propertyNamed(object, field.name) }))
    .filter(({ value }) => value !== undefined)
  return others.every(({ value }) => value === first?.value) ? first : undefined
}

/** A finding if the slot shows a value that `isWrong` after the write. */
function notKept(
  slot: Slot,
  write: Write,
  isWrong: (shown: unknown) => boolean,
  pace: Pace,
): Promise<Finding | undefined> {
  const { name } = slot.field
  const sent = write.call.args[name]
  return lasting(pace, async () => {
    const shown = await shownIn(slot)
    if (!shown || !isWrong(shown.value)) return undefined
    const seen = `${shown.reading.call.skill} shows ${name}: ${JSON.stringify(shown.value)}`
    const evidence = { ...blaming(write, shown.reading), place: name }
    if (sent === undefined)
      return {
        code: 'collateral-loss',
        ...evidence,
        message: `It was not given ${name}, and yet undid an earlier change to it: ${seen}.`,
        hint: 'Apply no defaults to the arguments of an update.',
      }
    const message = `It acknowledged ${name}: ${JSON.stringify(sent)}, but ${seen}.`
    return { code: 'write-not-kept', ...evidence, message, hint: sent ? undefined : falsyHint }
  })
}

async function tryNewRecords(
  study: Study,
  pair: Survey,
  field: Field,
  pace: Pace,
): Promise<Finding | undefined> {
  const create = async (value: unknown): Promise<Slot | undefined> => {
    const plain = await draft(study, pair)
    const record = plain && (await acknowledged(study, pair, amended(plain, field, value)))
    return record && { study, pair, record, field }
  }
  const [truthy, falsy] = valuesOf(field)
  const control = await create(truthy)
  const slot = control && isSame((await shownIn(control))?.value, truthy) ? await create(falsy) : undefined
  return slot && notKept(slot, slot.record, (shown) => Number(shown) > 0, pace)
}

/** Whether a record that still shows `old` has surely not taken the new value. */
function mustChange(field: Field, old: unknown, value: unknown): boolean {
  const { schema } = field
  // A record may word a choice in its own way, or raise a number to a least value that is not declared.
  if (Array.isArray(schema.enum)) return schema.enum.includes(old)
  return typeof value === 'boolean' || schema.minimum !== undefined || old === valuesOf(field)[0]
}

async function tryUpdates(
  study: Study,
  action: Action,
  field: Field,
  pace: Pace,
): Promise<Finding | undefined> {
  const { writer, pair } = action
  const record = await writeOne(study, pair)
  let latest = record && (await idleDraft(study, action, record))
  if (!record || !latest) return undefined
  const slot = { study, pair, record, field }
  const original = (await shownIn(slot))?.value
  // In an update, a default of 0 or false stands for "leave it as it is".
  const isSignal = (value: unknown): boolean =>
    !value && (value === field.schema.default || givesZeroAMeaning(writer.skill, field))

  for (const value of valuesOf(field)) {
    const old = (await shownIn(slot))?.value
    if (isSame(old, value) || isSignal(value)) continue
    const write = await acknowledged(study, writer, amended(latest, field, value))
    if (!write) continue
    const finding =
      (await notKept(slot, write, (shown) => shown === old && mustChange(field, old, value), pace)) ??
      (isSame(original, value) ? undefined : await resetByDefault(slot, action, write, pace))
    if (finding) return finding
    latest = { ...write, before: historyOf(write) }
  }
  return undefined
}

/** A default in the schema of an update, as zod's `partial()` keeps it, puts back what was left out. */
async function resetByDefault(
  slot: Slot,
  { writer, pointers }: Action,
  write: Write,
  pace: Pace,
): Promise<Finding | undefined> {
  const { study, field } = slot
  const text = writer.fields.filter((other) => !pointers.includes(other)).slice(-1)
  const isShown = async (value: unknown): Promise<boolean> => isSame((await shownIn(slot))?.value, value)
  const sent = write.call.args[field.name]
  if (field.required || (field.schema.default ?? sent) === sent || text.length === 0) return undefined
  if (replacesWhole.test(writer.skill.description) || !(await isShown(sent))) return undefined
  const without = amended(
    marked(study, { call: write.call, before: historyOf(write) }, text),
    field,
    undefined,
  )
  const later = await acknowledged(study, writer, without)
  return later && notKept(slot, later, (shown) => isSame(shown, field.schema.default), pace)
}
