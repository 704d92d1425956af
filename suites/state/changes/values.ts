import type { Field } from '../../../harness/core/inputs.ts'
import { allowsFalsy, givesZeroAMeaning } from '../../../harness/evidence/numbers.ts'
import { creates } from '../../../harness/inference/effects.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import {
  draft,
  type Draft,
  historyOf,
  type Survey,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { amended, marked } from '../../../harness/inference/read-backs/writes.ts'
import { replacesWhole } from '../../../harness/lexicon/descriptions.ts'
import { namesPosition } from '../../../harness/lexicon/fields.ts'
import type { StateContext } from '../context.ts'
import type { Pace } from '../watch.ts'
import { acknowledged, type Action } from './action.ts'
import type { Experiment, Finding } from './evidence.ts'
import { idleDraft, madeNewVersion } from './revisions.ts'
import { isSame, notKept, shownIn, type Slot } from './slots.ts'

/**
 * The values to set one after another. 0 and false come last, as `if (value)` takes them for absent. A number first
 * goes up and then down, which only plain assignment follows.
 */
function valuesOf({ types, schema }: Field, original?: unknown): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter(Boolean).slice(0, 2).toReversed()
  if (types.includes('boolean')) return [true, false]
  if (!types.includes('integer') && !types.includes('number')) return []
  const above = typeof original === 'number' ? Math.floor(original) + 1 : 0
  const high = Math.min(Math.max(3, above), Number(schema.maximum ?? Infinity))
  return [high, types.includes('integer') ? high - 1 : high / 2, 0]
}

/** Numbers, switches and choices must be kept, where a record shows them under the field's name. */
export function scalarValues(
  context: StateContext,
  writer: Survey,
  action: Action | undefined,
): Experiment[] {
  const fields = context
    .inputs(writer.skill)
    .fields.filter((field) => field.path.length === 1 && field.role !== 'id' && valuesOf(field).length > 0)
    .filter((field) => !namesPosition.test(spelt(field)))
  if (action?.verb === 'update')
    return fields
      .filter((field) => !action.pointers.includes(field))
      .map((field) => (pace) => tryUpdates(context, action, field, pace))
  if (!creates(writer.skill) || writer.views.length === 0) return []
  return fields
    .filter((field) => !field.schema.enum && allowsFalsy(field) && !givesZeroAMeaning(writer.skill, field))
    .map((field) => (pace) => tryNewRecords(context, writer, field, pace))
}

async function tryNewRecords(
  context: StateContext,
  pair: Survey,
  field: Field,
  pace: Pace,
): Promise<Finding | undefined> {
  const create = async (plain: Draft | undefined, value: unknown): Promise<Slot | undefined> => {
    const record = plain && (await acknowledged(context, pair, amended(plain, field, value)))
    return record && { context, pair, record, field }
  }
  const values = valuesOf(field)
  const [truthy, falsy] = [values[0], values.at(-1)]
  const control = await create(await draft(context, pair), truthy)
  if (!control || !isSame((await shownIn(control))?.value, truthy)) return undefined
  const slot = await create(await draft(context, pair), falsy)
  const finding = slot && (await notKept(slot, slot.record, (shown) => Number(shown) > 0, pace))
  if (!finding) return undefined
  // The first of its group may be special, as a customer's only address is the default one.
  const siblings = [slot.record, ...pair.fields.map((text) => marked(context, slot.record, [text]))]
  for (const plain of siblings) {
    const sibling = await create(plain, falsy)
    if (sibling && isSame((await shownIn(sibling))?.value, falsy)) return undefined
  }
  return finding
}

/** Whether a record that still shows `old` has surely not taken the new value. */
function mustChange({ schema }: Field, old: unknown, value: unknown, assigned: number): boolean {
  // A record may word a choice in its own way.
  if (Array.isArray(schema.enum)) return schema.enum.includes(old)
  if (typeof value === 'boolean') return true
  // A lower number may be one to add, or lose to the highest so far. A low one may be under a least that is not declared.
  return Number(value) < Number(old) ? assigned >= 2 : assigned === 0 && schema.minimum !== undefined
}

async function tryUpdates(
  context: StateContext,
  action: Action,
  field: Field,
  pace: Pace,
): Promise<Finding | undefined> {
  const { writer, pair } = action
  const record = await writeOne(context, pair)
  let latest = record && (await idleDraft(context, action, record))
  if (!record || !latest) return undefined
  const slot = { context, pair, record, field }
  const original = (await shownIn(slot))?.value
  // In an update, a default of 0 or false stands for "leave it as it is".
  const isSignal = (value: unknown): boolean =>
    !value && (value === field.schema.default || givesZeroAMeaning(writer.skill, field))

  let assigned = 0
  for (const value of valuesOf(field, original)) {
    const old = (await shownIn(slot))?.value
    if (isSame(old, value) || isSignal(value)) continue
    const write = await acknowledged(context, writer, amended(latest, field, value))
    if (!write) continue
    const isStuck = (shown: unknown): boolean => shown === old && mustChange(field, old, value, assigned)
    const stuck = await notKept(slot, write, isStuck, pace)
    if (stuck) return (await madeNewVersion(context, pair, record, write)) ? undefined : stuck
    if (isSame((await shownIn(slot))?.value, value)) assigned++
    else if (typeof value === 'number') return undefined
    const reset = isSame(original, value) ? undefined : await resetByDefault(slot, action, write, pace)
    if (reset) return reset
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
  const { context, field } = slot
  const text = writer.fields.filter((other) => !pointers.includes(other)).slice(-1)
  const isShown = async (value: unknown): Promise<boolean> => isSame((await shownIn(slot))?.value, value)
  const sent = write.call.args[field.name]
  if (field.required || (field.schema.default ?? sent) === sent || text.length === 0) return undefined
  if (replacesWhole.test(writer.skill.description) || !(await isShown(sent))) return undefined
  const without = amended(
    marked(context, { call: write.call, before: historyOf(write) }, text),
    field,
    undefined,
  )
  const later = await acknowledged(context, writer, without)
  return later && notKept(slot, later, (shown) => isSame(shown, field.schema.default), pace)
}
