// Values that stand in some relation to the others of a call or to its answer: equal, next to them, or between.
import { forEachLeaf } from '../../core/json.ts'
import { contentOf } from '../../sequence/index.ts'
import type { Mutator } from '../mutator.ts'
import { slotsOf, type Slot } from '../slots.ts'
import type { Draft, Entry } from '../types.ts'

const maxLookAlikes = 8
/** In seconds, with one of each unit that people count in and some between. */
const spans = [1, 2, 45, 60, 150, 3600, 7300, 86_400, 180_000, 604_800, 1_300_000, 2_700_000, 31_600_000, 7e7]
const moment = /^(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d(?::\d\d)?))?/

const formOf = (text: string): string => text.replace(/\d+/g, '0')
const isFree = ({ field }: Slot): boolean => field.role !== 'id' && !('enum' in field.schema)

/** The values that the call sent and, if it has been sent, got. */
function valuesOf(draft: Draft | Entry): unknown[] {
  const values: unknown[] = []
  for (const part of [draft.args, 'outcome' in draft ? contentOf(draft.outcome) : undefined])
    forEachLeaf(part, (leaf) => void (values.length < 200 && values.push(leaf)))
  return values
}

/** Texts of the slot's form, such as other addresses, also where they begin a longer one. */
function lookAlikesOf({ value }: Slot, values: readonly unknown[]): string[] {
  if (typeof value !== 'string' || !/\d\W+\d/.test(value) || value.length > 40) return []
  const pieces = values.flatMap((other) =>
    typeof other === 'string' ? [other, other.split(/[/ ]/)[0]!] : [],
  )
  return [...new Set(pieces)].filter((piece) => piece !== value && formOf(piece) === formOf(value))
}

/** The call with each text in turn replaced by those of its form that it sent or got. */
export function* withLookAlikes(mutator: Mutator, entry: Entry): Generator<Draft | undefined> {
  const values = valuesOf(entry)
  for (const slot of slotsOf(mutator, entry).filter(isFree))
    for (const text of lookAlikesOf(slot, values).slice(0, maxLookAlikes)) yield slot.put(text)
}

function relativeOf({ shared: { rng } }: Mutator, slot: Slot, values: readonly unknown[]): unknown {
  const { value, field } = slot
  if (typeof value === 'number') {
    const near =
      rng.pick([value, ...values.filter((other) => typeof other === 'number')])! + rng.between(-1, 1)
    const any = 10 ** (rng.fraction() * 4 - 1)
    const figure = field.types.includes('number') ? Number(any.toPrecision(3)) : Math.round(any)
    return rng.pick([near, near, rng.between(-1, 6), figure])
  }
  const [whole, , between = 'T', clock] = moment.exec(String(value)) ?? []
  if (!whole) return rng.pick(lookAlikesOf(slot, values))
  const from = moment.exec(
    String(rng.pick([value, ...values.filter((other) => moment.test(String(other)))])),
  )!
  const time = Date.parse(`${from[1]}T${from[3] ?? '00:00'}Z`) + rng.pick(spans)! * rng.pick([1000, -1000])!
  if (Number.isNaN(time)) return undefined
  // A field that takes a day may take a time too.
  const length = clock || rng.chance(0.5) || field.schema.format ? whole.length : 19
  return String(value).replace(whole, new Date(time).toISOString().replace('T', between).slice(0, length))
}

/** One number, date or address of the call, at or near another. */
export function withRelative(mutator: Mutator, draft: Draft): Draft | undefined {
  const slots = slotsOf(mutator, draft).filter(
    (slot) => isFree(slot) && typeof slot.value !== 'object' && /^[-\d]/.test(String(slot.value)),
  )
  const slot = mutator.shared.rng.pick(slots)
  const value = slot && relativeOf(mutator, slot, valuesOf(draft))
  return value === undefined ? undefined : slot!.put(value)
}
