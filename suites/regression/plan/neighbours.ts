import type { Constant } from '../../../harness/core/coverage.ts'
import type { SkillInputs } from '../../../harness/core/inputs.ts'
import {
  forEachLeaf,
  isObject,
  mapStrings,
  placeOf,
  valueAt,
  withValueAt,
  type JsonObject,
  type Path,
} from '../../../harness/core/json.ts'
import type { Sequence } from '../../../harness/core/sequence.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'

/** Arguments that differ from a call that works, mostly in one place. */
export interface Neighbour {
  args: unknown
  place: string
  /** It lies at a bound or is one of few choices, so it is worth keeping whatever it is answered. */
  isEdge?: boolean
}

/** What the library is known to hold and to compare with. */
export interface Surroundings {
  /** The scalars that earlier calls sent, by the name of their field. */
  sent: [name: string, value: Constant][]
  /** The literals of the code that the call ran, nearest first. */
  constants: Constant[]
}

export function sentIn(steps: Sequence): Surroundings['sent'] {
  const sent: Surroundings['sent'] = []
  for (const { args } of steps)
    forEachLeaf(args, (leaf, path) => {
      if (typeof leaf === 'number' || (typeof leaf === 'string' && leaf.length < 200))
        sent.push([String(path.findLast((key) => typeof key === 'string')), leaf])
    })
  return sent
}

/** For each text of a call, what earlier calls sent under its name, and under each other, as a search may look in any. */
export function heldValues(
  args: JsonObject,
  fixed: readonly Path[],
  sent: Surroundings['sent'],
): [Path, Constant][] {
  const texts = sent.filter(([, value]) => typeof value === 'string')
  const ofEachField = [...groupBy(texts, ([field]) => field).values()].map((own) => own[0]!)
  const paths: Path[] = []
  forEachLeaf(args, (leaf, path) => {
    if (typeof leaf === 'string' && !fixed.some((at) => at.join() === path.join())) paths.push(path)
  })
  return paths.slice(0, 4).flatMap((path) =>
    ofEachField
      .toSorted(([a], [b]) => Number(path.includes(b)) - Number(path.includes(a)))
      .slice(0, 8 / paths.length + 1)
      .map(([, value]): [Path, Constant] => [path, value]),
  )
}

/** The item with its numbers moved on, as for a second range. */
function shifted(item: unknown, by: number): unknown {
  let moved = item
  forEachLeaf(
    item,
    (leaf, path) => void (typeof leaf === 'number' && (moved = withValueAt(moved, path, leaf + by))),
  )
  return moved
}

const primes = [3, 7, 2, 11, 5, 13, 17]

/** With every optional field. */
export function withOptional(inputs: SkillInputs, base: JsonObject): JsonObject {
  return inputs.valid(base).reduce((args, { path, args: other }) => {
    const isLacking = path !== undefined && valueAt(args, path) === undefined
    return (isLacking && inputs.withField(args, path, valueAt(other, path))) || args
  }, base)
}

/**
 * No two numbers are equal or neutral, so that a swap or a wrong operator shows. Each further `variant` has other
 * numbers, choices and dates, so that records differ in whatever they are filtered or sorted by.
 */
export function telling(
  inputs: SkillInputs,
  base: JsonObject,
  fixed: readonly Path[],
  variant = 0,
): JsonObject {
  let args = base
  let turn = variant
  const pick = (values: unknown[]): unknown => values[(values.length - variant) % values.length]
  forEachLeaf(base, (leaf, path) => {
    const choices = inputs.fields.find((field) => placeOf(field.path) === placeOf(path))?.schema.enum
    const others = Array.isArray(choices)
      ? choices
      : typeof leaf === 'boolean'
        ? [false, true]
        : calendarEdges(String(leaf))
    const value =
      typeof leaf === 'number' ? primes[turn++ % primes.length] : variant > 0 ? pick(others) : undefined
    if (value !== undefined && !fixed.some((at) => at.join() === path.join()))
      args = inputs.withField(args, path, value) ?? args
  })
  return args
}

/** Of a path, only the last name changes. The first three show whether a text is folded, trimmed or matched in part. */
function nearMisses(text: string): string[] {
  const [, folder = '', name = ''] = /^(\/.*\/)?(.*)$/s.exec(text)!
  const otherCase = name.replace(/\p{L}/gu, (one) =>
    /\p{Ll}/u.test(one) ? one.toUpperCase() : one.toLowerCase(),
  )
  const misses = [otherCase, `  ${name} `, name.slice(1, -1), `${name}\n  Second Line\n`, `${name}x`]
  const patterns = ['**/*', '', ' ', `*${name.slice(1)}`]
  return [...misses.slice(0, 3), ...interleaved(patterns, [...misses.slice(3), ...name.split(/\s+/, 2)])].map(
    (miss) => (patterns.includes(miss) ? miss : folder + miss),
  )
}

const timeZones = new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])

/** Where reckoning with time goes wrong: the ends of a day, a month and a year, and offsets that are no whole hours. */
function calendarEdges(text: string): string[] {
  if (timeZones.has(text)) return ['Asia/Kathmandu', 'America/St_Johns', 'Pacific/Auckland']
  if (/^\d\d:\d\d/.test(text)) return ['00:00', '23:59'].map((time) => time + text.slice(5))
  const days = ['2024-02-29', '2025-12-31', '2025-05-13', '2025-05-14', '2025-05-17']
  return /^\d{4}-\d\d-\d\d/.test(text) ? days.map((day) => day + text.slice(10)) : []
}

function otherValues(value: unknown, name: string, { sent, constants }: Surroundings): unknown[] {
  if (Array.isArray(value)) {
    const [first] = value
    if (first === undefined) return []
    const other = mapStrings(first, (text) => `${text}x`)
    const known = sent.flatMap(([, item]) =>
      typeof item === typeof first && item !== first ? [[first, item]] : [],
    )
    const ranges = [
      [first, shifted(first, 5)],
      [shifted(first, 1), first],
    ]
    return [
      ...ranges,
      ...known.slice(0, 3),
      [first, other],
      [other, first],
      [first, first],
      value.toReversed(),
      [],
    ]
  }
  const alike = sent.filter(([, item]) => typeof item === typeof value)
  const known = [...alike.filter(([field]) => field === name).slice(0, 2), ...alike]
  const held = [...new Set(known.map(([, item]) => item))].slice(0, 6)
  if (typeof value === 'number')
    return [2.5, 12.345, -4, ...held.slice(0, 4).flatMap((item) => [item, +item + 1, +item - 1])]
  if (typeof value !== 'string') return []
  const literals = constants.filter((item) => typeof item === 'string' && item.length < 30).slice(0, 8)
  return [
    ...calendarEdges(value),
    ...interleaved<Constant>(nearMisses(value), held),
    ...held.slice(0, 3).map((item) => String(item).toUpperCase()),
    ...literals,
  ]
}

const interleaved = <Item>(one: Item[], other: Item[]): Item[] =>
  [...one, ...other].flatMap((_, at) => [one[at], other[at]]).filter((item) => item !== undefined)

/** For a skill that makes requests: in each text, what means something in a URL. */
export function needingEscapes(inputs: SkillInputs, base: JsonObject): Neighbour[] {
  return inputs.fields.flatMap(({ path, types }) => {
    const args = types.includes('string') && inputs.withField(base, path, 'a/b?c&d#e 中')
    return args ? { args, place: placeOf(path), isEdge: true } : []
  })
}

/** The places take turns, so that a cap falls on all alike. */
function inTurns(neighbours: Neighbour[]): Neighbour[] {
  return [...groupBy(neighbours, ({ place }) => place).values()]
    .flatMap((own) => own.map((neighbour, turn) => ({ neighbour, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ neighbour }) => neighbour)
}

export function neighboursOf(
  inputs: SkillInputs,
  base: JsonObject,
  around: Surroundings,
  isWide: boolean,
): Neighbour[] {
  const choices: Neighbour[] = []
  const others: Neighbour[] = []
  const valid = inputs.valid(base)
  let texts = 0
  for (const { path, name, schema } of inputs.fields) {
    const place = placeOf(path)
    const present = valueAt(base, path)
    if (path.length === 0 || 'enum' in schema) continue
    const example =
      present ?? valid.map(({ args }) => valueAt(args, path)).find((value) => value !== undefined)
    const edges = isWide && typeof present === 'string' && texts++ < 3 ? nearMisses(present).slice(0, 3) : []
    for (const value of otherValues(example, name, around)) {
      const args = inputs.withField(base, path, value)
      const isEdge = edges.includes(value as string)
      if (args) (isEdge ? choices : others).push({ args, place, isEdge })
    }
    const without = withValueAt(base, path, undefined)
    if (present !== undefined && isObject(without) && inputs.isValid(without))
      choices.push({ args: without, place, isEdge: isWide })
  }
  for (const { args, path = [], purpose } of valid) {
    const value = valueAt(args, path)
    const schema = inputs.fields.find((field) => placeOf(field.path) === placeOf(path))?.schema ?? {}
    const isEdge = typeof value === 'boolean' || 'enum' in schema || /\bbound\b/.test(purpose)
    ;(isEdge ? choices : others).push({ args, place: placeOf(path), isEdge: isEdge && isWide })
  }
  const invalid = (isWide ? inputs.invalid(base) : [])
    .filter(({ args }) => isObject(args))
    .map(({ args, violation: { path, keyword } }) => ({ args, place: `${placeOf(path)} ${keyword}` }))
  const firstInvalid = [...groupBy(invalid, ({ place }) => place).values()].flatMap((own) =>
    own.slice(0, own[0]!.place.endsWith(' type') ? 1 : 2),
  )
  return [...inTurns(choices), ...inTurns([...others, ...firstInvalid])]
}
