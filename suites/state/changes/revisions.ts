import type { Call } from '../../../harness/core/call.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { valueAt } from '../../../harness/core/json.ts'
import { idsIn } from '../../../harness/inference/read-backs/templates.ts'
import { isKey, isSoughtText, spelt } from '../../../harness/inference/read-backs/fields.ts'
import {
  callFor,
  type Draft,
  readAll,
  type Survey,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { markersIn } from '../../../harness/inference/read-backs/markers.ts'
import { amended, marked } from '../../../harness/inference/read-backs/writes.ts'
import type { StateContext } from '../context.ts'
import type { Action } from './action.ts'
import { mentions } from './evidence.ts'

/** A field of the acting skill, and the field of the record that it sets. */
export interface Counterpart {
  field: Field
  stored: Field
}

/** A record, and a write that puts a new marker into one of its fields. */
export interface Revision extends Counterpart {
  record: Write
  draft: Draft
  marker: string
  /** The record as it would be had it been written so. */
  revised: Write
}

export function counterpartsOf(
  context: StateContext,
  { verb, writer, pair, pointers }: Action,
): Counterpart[] {
  const { fields } = context.inputs(writer.skill)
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

export async function revise(
  context: StateContext,
  action: Action,
  counterpart: Counterpart,
): Promise<Revision | undefined> {
  const record = await writeOne(context, action.pair)
  const idle = record && (await idleDraft(context, action, record))
  const draft = idle && marked(context, { call: idle.call, before: idle.before }, [counterpart.field])
  const marker = draft?.marks.get(counterpart.field)
  if (!record || !draft || !marker) return undefined
  const revised = { ...record, call: amended(record, counterpart.stored, marker).call }
  return { ...counterpart, record, draft, marker, revised }
}

/** Whether the write left the record alone and made its next version, which a read shows under a new id. */
export async function madeNewVersion(
  context: StateContext,
  pair: Survey,
  record: Write,
  write: Write,
): Promise<boolean> {
  const known = idsIn(record).map(({ value }) => value)
  const newIds = idsIn(write).filter(({ value }) => !known.includes(value) && !mentions(write, [value]))
  const calls = pair.views.flatMap((view): Call[] => {
    const call = callFor(context, view, record)
    const byId = view.bindings.find(({ source }) => source.from === 'id')
    return call && byId ? newIds.map(({ value }) => amended({ ...record, call }, byId, value).call) : []
  })
  const markers = [...record.marks.values(), ...write.marks.values()]
  const answers = await readAll(context, calls)
  return answers.some((answer) => markers.some((marker) => markersIn(answer).has(marker)))
}
