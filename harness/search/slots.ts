import type { Field } from '../core/inputs.ts'
import { isObject, placeOf, unpacked, valueAt, withValueAt, type Path } from '../core/json.ts'
import type { Mutator } from './mutator.ts'
import type { Draft, Token } from './types.ts'

/** A value in a call that can be changed: an argument, a part of one, or a number or JSON in a text. */
export interface Slot {
  field: Field
  value: unknown
  /** No schema says what it is. */
  isOpen: boolean
  put(value: unknown, token?: Token): Draft | undefined
}

const maxSlots = 120

function* pathsIn(value: unknown, path: Path = []): Generator<Path> {
  yield path
  const steps = Array.isArray(value)
    ? [...value.keys()].slice(0, 3)
    : isObject(value)
      ? Object.keys(value)
      : []
  for (const step of steps) yield* pathsIn(valueAt(value, [step]), [...path, step])
}

const openField = (path: Path, within: Path = path): Field => ({
  path,
  name: String([...path, ...within].findLast((step) => typeof step === 'string')),
  schema: {},
  types: ['string', 'number'],
  required: false,
  role: 'text',
})

/** The numbers in a short text such as `2d6`, `10.0.0.0/24` or `sqrt(2)`. */
function numbersIn({ field, value, put }: Slot): Slot[] {
  const isFree = field.role !== 'id' && field.role !== 'path' && !('enum' in field.schema)
  if (typeof value !== 'string' || !isFree || value.length > 40 || /zq|\d-\d\d-\d/i.test(value)) return []
  return [...value.matchAll(/\d+(?:\.\d+(?![.\d]))?/g)].slice(-2).map(({ 0: digits, index }) => ({
    field: { ...openField(field.path), types: [digits.includes('.') ? 'number' : 'integer'], role: 'other' },
    value: Number(digits),
    isOpen: false,
    // It may be an exponent or a count of dice, and a hang would end the skill's search.
    put: (size) =>
      Math.abs(Number(size)) > 10_000
        ? undefined
        : put(value.slice(0, index) + size + value.slice(index + digits.length)),
  }))
}

function partsOf(slot: Slot): Slot[] {
  const { field, value, put } = slot
  const held = unpacked(value)
  if (held === value) return numbersIn(slot)
  return [...pathsIn(held)].map((path) => ({
    field: openField(field.path, path),
    value: valueAt(held, path),
    isOpen: true,
    put: (part) => put(JSON.stringify(withValueAt(held, path, part))),
  }))
}

export function slotsOf(mutator: Mutator, draft: Draft): Slot[] {
  const slots: Slot[] = []
  for (const path of pathsIn(draft.args)) {
    if (slots.length >= maxSlots) break
    const declared = mutator.inputs.fields.find((field) => placeOf(field.path) === placeOf(path))
    if (path.length === 0 || (declared && !mutator.fields.includes(declared))) continue
    const slot: Slot = {
      field: declared ? { ...declared, path } : openField(path),
      value: valueAt(draft.args, path),
      isOpen:
        !declared ||
        declared.types.length > 3 ||
        !['type', 'enum', 'const'].some((key) => key in declared.schema),
      put: (value, token) => mutator.put(draft, { path }, value, token),
    }
    slots.push(slot, ...partsOf(slot))
  }
  return slots
}

/** Whether it holds an object that may have any keys. */
export const holdsRecord = ({ value, field, isOpen }: Slot): boolean =>
  isObject(value) && (isOpen || Object.keys(field.schema.properties ?? {}).length === 0)

/** The slot with a text or a list of that length. */
export function resized(mutator: Mutator, { field, value, put }: Slot, length: number): Draft | undefined {
  if (!Number.isInteger(length) || length < 0) return undefined
  if (Array.isArray(value) && length < 300) {
    const item = (): unknown => mutator.madeUp({ ...field, path: [...field.path, 0] }) ?? value[0]
    return put(Array.from({ length }, (_, at) => value[at] ?? item()))
  }
  if (typeof value !== 'string' || field.role === 'path' || length > 20_000) return undefined
  const text = `${mutator.shared.newMark()} `.padEnd(length, 'long text ').slice(0, length)
  return put(text.replace(/ $/, 's'))
}
