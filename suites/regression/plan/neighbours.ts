import type { Constant } from '../../../harness/core/coverage.ts'
import type { Field, SkillInputs } from '../../../harness/core/inputs.ts'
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
import { distinct, groupBy } from '../../../harness/evidence/groups.ts'
import { nearMisses } from '../../../harness/search/mutations/links.ts'
import { variantsOfFormula } from './formulas.ts'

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
  /** The short texts of the files that it ran, in their order. */
  literals: string[]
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
      .filter(([, value]) => isPath(value) === isPath(valueAt(args, path)))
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

const isPath = (value: unknown): boolean => String(value).startsWith('/')

const primes = [3, 7, 2, 11, 5, 13, 17]

/** Knows the places of `args` that the schema leaves open too, and lets no value past the safe defaults. */
export function inputsAround(inputs: SkillInputs, args: unknown): SkillInputs {
  const places = new Set(inputs.fields.map(({ path }) => placeOf(path)))
  const open: Field[] = []
  forEachLeaf(args, (leaf, path) => {
    if (!places.has(placeOf(path)))
      open.push({
        path,
        name: String(path.at(-1)),
        schema: {},
        types: [typeof leaf],
        required: false,
        role: 'other',
      })
  })
  const withField: SkillInputs['withField'] = (base, path, value) => {
    if (!inputs.isSafe(path, value)) return undefined
    if (places.has(placeOf(path))) return inputs.withField(base, path, value)
    const changed = withValueAt(base, path, value) as JsonObject
    return inputs.isValid(changed) ? changed : undefined
  }
  return { ...inputs, fields: [...inputs.fields, ...open.slice(0, 8)], withField }
}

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

const timeZones = new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])

/** Where reckoning with time goes wrong: the ends of a day, a month and a year, and offsets that are no whole hours. */
function calendarEdges(text: string): string[] {
  if (timeZones.has(text)) return ['Asia/Kathmandu', 'America/St_Johns', 'Pacific/Auckland']
  if (/^\d\d:\d\d/.test(text)) return ['00:00', '23:59'].map((time) => time + text.slice(5))
  const days = ['2024-02-29', '2025-12-31', '2025-05-13', '2025-05-14', '2025-05-17', '2025-05-18']
  return /^\d{4}-\d\d-\d\d/.test(text) ? days.map((day) => day + text.slice(10)) : []
}

/** In seconds: one of each unit, a few, and spans at which a wrong divisor shows. */
const spans = [1, 47, 97, 11_227, 86_400, 59 * 86_400, 400 * 86_400]

/** Times that lie near another one of the same call, in its layout. */
function timesAfter(other: unknown): string[] {
  const [start] = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?/.exec(String(other)) ?? []
  const time = Date.parse(start?.length === 10 ? start : `${start?.replace(' ', 'T')}Z`)
  if (!start || Number.isNaN(time)) return []
  const moved = spans.map((span) => new Date(time + span * 1000).toISOString().replace('T', start[10] ?? 'T'))
  return distinct(moved.map((text) => String(other).replace(start, text.slice(0, start.length))))
}

/** The values to try in the place of one: first those that are worth keeping whatever they are answered. */
function otherValues(value: unknown, around: Surroundings): [edges: unknown[], others: unknown[]] {
  const { sent, constants, literals } = around
  const alike = sent.filter(([, item]) => typeof item === typeof [value].flat()[0])
  const held = distinct(alike.map(([, item]) => item))
  if (Array.isArray(value) && value.length > 0) {
    const [first] = value
    const other = mapStrings(first, (text) => `${text}x`)
    // A second record that shares all but one text, so that a choice stays valid and is made twice.
    const twins: unknown[] = []
    forEachLeaf(first, (leaf, path) => {
      if (typeof leaf === 'string' && path.length > 0) twins.push(withValueAt(first, path, `${leaf}x`))
    })
    const seconds = [...twins.slice(0, 3), shifted(first, 5), other, ...held.slice(0, 2)]
    const pairs = seconds.map((second) => [first, second])
    return [[], [...pairs, [shifted(first, 1), first], [other, first], value.toReversed(), []]]
  }
  if (typeof value === 'number') return [[1234.56789], [-4, 2.5, ...held.slice(0, 3).flatMap(nearMisses)]]
  if (typeof value !== 'string') return [[], []]
  const calendar = calendarEdges(value)
  const misses = nearMisses(value)
  const named = constants.filter((item) => typeof item === 'string' && item.length < 30).slice(0, 6)
  // One key of a table suggests that the literals beside it are keys too.
  const at = literals.indexOf(value)
  const keys = at < 0 ? [] : literals.slice(Math.max(0, at - 12), at + 20)
  const patterns = ['**/*', '', `${value}\n  Second Line\n`, ...value.split(/\s+/, 2)]
  return calendar.length > 0
    ? [calendar, misses]
    : [
        [misses[0], ...misses.slice(-3, -1)],
        [
          ...variantsOfFormula(value, constants),
          ...keys,
          ...patterns,
          ...misses.slice(1),
          ...held.slice(0, 4),
          ...named,
        ],
      ]
}

/** For a skill that makes requests: in each text, what means something in a URL. */
export function needingEscapes(inputs: SkillInputs, base: JsonObject): Neighbour[] {
  return inputs.fields.flatMap(({ path, types }) => {
    const args = types.includes('string') && inputs.withField(base, path, 'a/b?c&d#e 中')
    return args ? { args, place: placeOf(path), isEdge: true } : []
  })
}

/** Without each optional field, which shows its default. */
export function omissionsOf(inputs: SkillInputs, base: JsonObject, isEdge: boolean): Neighbour[] {
  return inputs.fields.flatMap(({ path }) => {
    const args = valueAt(base, path) !== undefined && withValueAt(base, path, undefined)
    return isObject(args) && inputs.isValid(args) ? { args, place: placeOf(path), isEdge } : []
  })
}

/** The places take turns, so that a cap falls on all alike. */
export function inTurns(neighbours: Neighbour[]): Neighbour[] {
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
  for (const [at, { path, name, schema }] of inputs.fields.entries()) {
    const place = placeOf(path)
    const present = valueAt(base, path)
    const example =
      present ?? valid.map(({ args }) => valueAt(args, path)).find((value) => value !== undefined)
    const [edges, plain]: [unknown[], unknown[]] = 'enum' in schema ? [[], []] : otherValues(example, around)
    const before = inputs.fields.slice(0, at).flatMap((field) => timesAfter(valueAt(base, field.path)))
    if (timesAfter(example).length > 0) edges.unshift(...before.slice(0, spans.length))
    // What was stored under a field's name is what a filter of that name finds.
    const stored = around.sent.filter(
      ([field]) => isWide && (field.startsWith(name) || name.startsWith(field)),
    )
    const namesakes = distinct(stored.map(([, item]) => (Array.isArray(example) ? [item] : item))).slice(0, 3)
    for (const value of [...namesakes, ...edges, ...plain]) {
      const args = value !== example && inputs.withField(base, path, value)
      const isEdge =
        present === undefined ? namesakes.includes(value as Constant) : isWide && edges.includes(value)
      if (args) (isEdge ? choices : others).push({ args, place, isEdge })
    }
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
