// Input-to-state correspondence: where one side of a comparison is a value that was sent, the other says what to send.
import { itemsOf, type Comparison, type Constant, type Operand } from '../../core/coverage.ts'
import type { Field } from '../../core/inputs.ts'
import { isObject, placeOf, type JsonObject } from '../../core/json.ts'
import { escapeRegExp } from '../../evidence/text.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { credentialWord, keyOfAccess } from '../../lexicon/machine/credentials.ts'
import { stringsMatching } from '../../schema/values/matching.ts'
import { inLayout } from '../../schema/values/moments.ts'
import { marksIn } from '../marks.ts'
import type { Mutator } from '../mutator.ts'
import { holdsRecord, resized, slotsOf, type Slot } from '../slots.ts'
import type { Draft, Entry, Move } from '../types.ts'
import { likely } from '../values/dictionary.ts'
import { usualValueFor } from '../values/forms.ts'
import { pickToken } from './links.ts'

type Drafts = (Draft | undefined)[]

const sampleMoment = new Date(Date.UTC(2024, 1, 29, 10, 30))

const isScalar = (operand: Operand): operand is Constant => typeof operand !== 'object'
const isGenerated = (value: Constant): boolean => /\d/.test(String(value)) || marksIn(value).length > 0

/** What such a field is compared with must not get into a trace or a snapshot. */
const takesCredential = (field: Field): boolean =>
  [credentialWord, keyOfAccess].some((sign) => sign.test(glossed(field)))

/** Where the slot's text holds the operand: as all of it, in any case, or as one of its words. */
function matchIn({ value }: Slot, operand: Operand): RegExp | undefined {
  if (!isScalar(operand) || (typeof value !== 'string' && typeof value !== 'number')) return undefined
  const text = escapeRegExp(String(operand))
  const isWord = typeof operand === 'string' && typeof value === 'string' && operand.length > 1
  const pattern = new RegExp(isWord ? `(?<![a-z\\d])${text}(?![a-z\\d])` : `^${text}$`, 'i')
  return pattern.test(String(value)) ? pattern : undefined
}

/** The slot with `wanted` in the place of `seen`. What the library made itself has to come from an answer. */
function replacing(mutator: Mutator, slot: Slot, seen: Operand, wanted: Constant): Draft | undefined {
  const pattern = wanted === seen ? undefined : matchIn(slot, seen)
  if (!pattern) return undefined
  const token = typeof wanted === 'string' && isGenerated(wanted) ? mutator.shared.shown(wanted) : undefined
  if (!token && isGenerated(wanted) && String(wanted).length > 12) return undefined
  if (typeof slot.value === 'number') return typeof wanted === 'number' ? slot.put(wanted) : undefined
  return slot.put(
    String(slot.value).replace(pattern, () => String(wanted)),
    token,
  )
}

/** Whether the operand is the free-form object in the slot. */
function isRecordIn(slot: Slot, operand: Operand): boolean {
  if (!holdsRecord(slot) || isScalar(operand) || Array.isArray(operand)) return false
  return (
    Object.keys(slot.value as JsonObject)
      .sort()
      .join() === operand.keys.toSorted().join()
  )
}

export function withKeys(mutator: Mutator, slot: Slot, keys: readonly string[]): Draft | undefined {
  // The generator's own key may be refused as unknown.
  const { sample: _sample, ...record } = isObject(slot.value) ? slot.value : {}
  const added = keys.map((name) => [name, mutator.marked(usualValueFor(name, mutator.shared.scratch))])
  const draft = slot.put({ ...record, ...Object.fromEntries(added) })
  return keys.reduce((linked, name) => {
    const field = { ...slot.field, name, path: [...slot.field.path, name], types: ['string', 'number'] }
    const token = pickToken(mutator, { ...field, role: 'text' }, likely + 2)
    return (token && mutator.link(linked, field, token)) ?? linked
  }, draft)
}

function withPart(slot: Slot, { kind, left, right }: Comparison): Drafts {
  const [text, part] = kind === 'is-in' ? [right, left] : [left, right]
  if (typeof part !== 'string' || typeof text !== 'string' || typeof slot.value !== 'string') return []
  const forms: Partial<Record<Comparison['kind'], () => string[]>> = {
    'is-in': () => (text.includes(part) ? [] : [text + part, `${text}${part}2`]),
    'starts-with': () => [part + text],
    'ends-with': () => [text + part],
    'splits-at': () => (text.includes(part) ? [] : [`${text}${part}${text}`, `2${part}3`]),
    matches: () => stringsMatching(part.replaceAll('(?P<', '(?<')).slice(0, 2),
    'fits-layout': () => inLayout(part, sampleMoment),
  }
  const pattern = matchIn(slot, text)
  const whole = slot.value
  const made = pattern ? (forms[kind]?.() ?? []) : []
  const isSameText = made.length === 0 || marksIn(part).length > 0
  return isSameText ? [] : made.map((form) => slot.put(whole.replace(pattern!, () => form)))
}

function atBound(mutator: Mutator, slot: Slot, seen: Operand, bound: Operand): Drafts {
  if (typeof bound !== 'number' || typeof seen !== 'number') return []
  const step = seen < bound ? 1 : -1
  const sizes = [bound, bound + step, bound - step].filter((size) => size !== seen)
  const { value } = slot
  if (value === seen) return sizes.map((size) => slot.put(size))
  const length = typeof value === 'string' ? [...value.trim()].length : Array.isArray(value) && value.length
  // Most small numbers are the length of something.
  return length === seen && seen + bound > 4 ? sizes.map((size) => resized(mutator, slot, size)) : []
}

/** The values of one slot with which the comparison could come out otherwise. */
function turning(mutator: Mutator, slot: Slot, comparison: Comparison): Drafts {
  const { kind, left, right } = comparison
  const bothWays = (turn: (seen: Operand, other: Operand) => Drafts): Drafts => [
    ...turn(left, right),
    ...turn(right, left),
  ]
  if (kind === 'equals' || kind === 'orders')
    return bothWays((seen, other) =>
      typeof other === 'string'
        ? [replacing(mutator, slot, seen, other)]
        : atBound(mutator, slot, seen, other),
    )
  // The code takes for an object what no schema has described.
  if (kind === 'is-in' && slot.isOpen && slot.value === right && /^[a-z_]\w+$/i.test(String(left)))
    return [withKeys(mutator, slot, [String(left)]), ...withPart(slot, comparison)]
  // What was sent is looked for in a text of the library's, so that text holds something to send.
  if (kind === 'is-in' && typeof right === 'string' && slot.value === left && !right.includes(String(left)))
    return [right.match(/\S{3,40}/)?.[0]].map((word) =>
      word ? slot.put(word, mutator.shared.shown(word)) : undefined,
    )
  if (isScalar(right) || !isScalar(left)) return withPart(slot, comparison)
  const items = itemsOf(right)
  if (kind !== 'is-in') return items.flatMap((part) => withPart(slot, { ...comparison, right: part }))
  if (isRecordIn(slot, right)) return items.includes(left) ? [] : [withKeys(mutator, slot, [String(left)])]
  if (Array.isArray(slot.value) && slot.value.join() === items.join())
    return items.includes(left) ? [] : [slot.put([...slot.value, left])]
  // The last records are the newest, and so the likeliest to be whole.
  const inOrder = items.some((item) => marksIn(item).length > 0) ? items.slice(-2) : items
  return inOrder.map((item) => replacing(mutator, slot, left, item))
}

/** For each comparison that a value of the call took part in, the latest first, the calls that might turn it. */
function* turningEach(
  mutator: Mutator,
  entry: Entry,
): Generator<[key: string, drafts: Draft[], isTable?: boolean]> {
  const slots = slotsOf(mutator, entry).filter(({ field }) => !takesCredential(field))
  const comparisons = entry.comparisons?.toReversed() ?? []
  for (const slot of slots) {
    const lacking = comparisons.flatMap(({ kind, left, right }) =>
      kind === 'is-in' &&
      typeof left === 'string' &&
      isRecordIn(slot, right) &&
      !itemsOf(right).includes(left)
        ? left
        : [],
    )
    const filled = new Set(lacking).size > 1 && withKeys(mutator, slot, [...new Set(lacking.reverse())])
    if (filled) yield [`${placeOf(slot.field.path)} ${lacking.join()}`, [filled]]
  }
  for (const comparison of comparisons)
    for (const slot of slots) {
      const drafts = turning(mutator, slot, comparison).filter((draft) => draft !== undefined)
      const { site, left, right } = comparison
      const other = [left, right].filter((side) => !matchIn(slot, side) && typeof side === 'string')
      if (drafts.length > 0)
        yield [`${site} ${slot.field.name} ${other.join()}`, drafts, itemsOf(right).length > 1]
    }
}

/** The last comparisons that a refused call met are the likeliest to have refused it. */
export function* satisfying(mutator: Mutator, refused: Entry): Generator<Draft> {
  const lists: Draft[][] = []
  for (const [, drafts] of turningEach(mutator, refused)) if (lists.push(drafts) >= 8) break
  for (const at of [0, 1]) yield* lists.flatMap((drafts) => drafts[at] ?? [])
}

/** Every other way in which the call's comparisons can go, unless it `isFirstTry` no more. */
export function* otherOutcomes(
  mutator: Mutator,
  entry: Entry,
  isFirstTry: (key: string) => boolean,
): Generator<Move> {
  const lists = [...turningEach(mutator, entry)].filter(([key]) => isFirstTry(key))
  for (let at = 0; lists.some(([, drafts]) => at < drafts.length); at++)
    for (const [, { [at]: draft }, isTable] of lists)
      if (draft) yield { draft, isChoice: isTable && draft.links.length <= entry.links.length }
}
