import { basename } from 'node:path'
import type { ValidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import { Dice } from '../dice.ts'
import { numberOf, objectOf } from '../reading/keywords.ts'
import type { Site } from '../site.ts'
import { fullStyle, maxItems } from '../values/builder.ts'
import { nearest, rangeOf } from '../values/numbers.ts'
import { fitsShape } from '../values/scalars.ts'
import { framed, lengthsOf, resized } from '../values/strings.ts'
import type { Workshop } from '../workshop.ts'
import {
  awkwardTexts,
  edgeTexts,
  inheritedNames,
  injectionProbes,
  malformedTexts,
  type Trial,
} from './awkward.ts'
import { shareOut } from './share.ts'

const maxInputs = 600
const maxChoices = 100
const maxPairs = 100
const maxSweep = 31

export const undeclaredName = 'skillgateExtra'

/** The systematic pass over what the schema allows. */
export function validInputs(workshop: Workshop, base: JsonObject, minimal: unknown): ValidInput[] {
  const whole = [
    { args: minimal, purpose: 'only the required fields' },
    { args: requiredPart(workshop, base), purpose: 'only the required fields' },
    {
      args: { ...objectOf(workshop.builder(0, fullStyle).any(workshop.roots)), ...base },
      purpose: 'every field',
    },
  ] as ValidInput[]
  const bySite = workshop.sites.map((site) => inputsAt(workshop, base, site))
  return shareOut(
    [whole, ...bySite, pairs(workshop, base), twins(workshop, base)],
    maxInputs,
    ({ args }) => workshop.isValid(args),
    () => workshop.cuts.add(`valid inputs past about ${maxInputs}`),
  )
}

function requiredPart({ roots }: Workshop, base: JsonObject): JsonObject {
  const root = roots.find((site) => site.holds(base))
  return Object.fromEntries(Object.entries(base).filter(([name]) => root?.child(name)[0]?.required))
}

function* inputsAt(workshop: Workshop, base: JsonObject, site: Site): Generator<ValidInput> {
  const { path } = site
  const host = workshop.reach(base, site) as JsonObject | undefined
  if (!host) return
  if (host !== base) {
    const isAdded = valueAt(base, path) === undefined
    const purpose =
      site.type === 'null' ? 'null' : isAdded ? 'an optional field alone' : 'another allowed shape'
    yield { args: host, purpose, path }
  }
  const present = valueAt(host, path)
  if (!site.required && path.length > 1)
    yield {
      args: withValueAt(host, path, undefined) as JsonObject,
      purpose: 'an optional field left out',
      path,
    }
  for (const { value, ...said } of trialsAt(workshop, site, present))
    if (value !== undefined && fitsShape(site, value) && workshop.isSafe(site, value, present))
      yield { args: withValueAt(host, path, value) as JsonObject, path, ...said }
}

/** The values worth trying in a place that now holds `present`. Some may not fit it. */
function* trialsAt(workshop: Workshop, site: Site, present: unknown): Generator<Trial> {
  const choices = choicesAt(site)
  if (choices && site.choices && choices.length < site.choices.length)
    workshop.cuts.add(`the values of an enum past ${maxChoices}`)
  if (choices) yield* choices.map((value) => ({ value, purpose: 'each allowed value' }))
  else if (typeof present === 'string') yield* texts(workshop, site, present)
  else if (typeof present === 'number') yield* numbers(site)
  else if (Array.isArray(present)) yield* arrays(workshop, site, present)
  else if (site.type === 'object') yield* objects(workshop, site, objectOf(present))
  if (site.alternatives.some(({ shape }) => shape.incidental))
    for (const value of [null, 7, true, ['sample'], { sample: 'sample' }])
      yield { value, purpose: 'another type, where any is allowed' }
}

function choicesAt({ type, choices }: Site): unknown[] | undefined {
  if (!choices) return type === 'boolean' ? [false, true] : undefined
  return choices.length > maxChoices ? [...choices.slice(0, maxChoices - 1), choices.at(-1)] : choices
}

function* texts({ policy: { scratch }, seed }: Workshop, site: Site, present: string): Generator<Trial> {
  yield* edgeTexts[site.meaning] ?? []
  if ('format' in site.schema && site.meaning !== 'unknown' && site.role !== 'path') return
  const { least, most } = lengthsOf(site)
  for (const [length, purpose] of [
    [most, 'the greatest length'],
    [least, 'the least length'],
  ] as const)
    yield { value: resized(site, scratch, present, length).find((text) => fitsShape(site, text)), purpose }
  if (site.role === 'path') yield { value: basename(present), purpose: 'a relative path' }
  yield* malformedTexts[site.meaning] ?? []
  for (const trial of [...awkwardTexts, ...injectionProbes(site.meaning, new Dice(seed, ...site.path))]) {
    const value = framed(site, scratch, trial.value)
    if (!trial.evaluatesTo || value.includes(trial.value)) yield { ...trial, value }
  }
}

function* numbers(site: Site): Generator<Trial> {
  const { least, most } = rangeOf(site)
  yield { value: least, purpose: 'the lower bound' }
  yield { value: most, purpose: 'the upper bound' }
  yield { value: 0, purpose: 'zero' }
  yield { value: 1, purpose: 'one' }
  yield { value: -1, purpose: 'a negative number' }
  // A gap between two bands shows at one value alone.
  if (site.type === 'integer' && most - least <= maxSweep)
    for (let value = least + 1; value < most; value++) yield { value, purpose: 'each allowed value' }
  for (const value of [0.1, nearest(site, 2) + 0.5, 1e-7]) yield { value, purpose: 'a fraction' }
  const huge = [2 ** 31, Number.MAX_SAFE_INTEGER, -Number.MAX_SAFE_INTEGER]
  // Validators disagree on whether a number beyond the safe integers is a multiple of anything.
  if (!site.validator.keywords.has('multipleOf')) huge.push(site.type === 'number' ? 1e308 : 1e18)
  for (const value of huge) yield { value, purpose: 'a huge number' }
}

function* arrays(workshop: Workshop, site: Site, present: unknown[]): Generator<Trial> {
  const least = numberOf(site.schema.minItems, 0)
  const most = numberOf(site.schema.maxItems, Infinity)
  yield { value: present.slice(0, least), purpose: least === 0 ? 'an empty list' : 'the fewest items' }
  if (present.length > 0) yield { value: [...present, present[0]], purpose: 'an item twice' }
  yield { value: workshop.builder().items(site, Math.min(3, most)), purpose: 'several items' }
  if (most <= maxItems) yield { value: workshop.builder().items(site, most), purpose: 'the most items' }
  else yield { value: workshop.builder().items(site, 101), purpose: 'many items' }
}

function* objects(workshop: Workshop, site: Site, present: JsonObject): Generator<Trial> {
  yield { value: {}, purpose: 'an empty object' }
  const withExtra = (name: string): unknown => {
    const value = workshop.builder().any(site.child(name))
    return value === undefined ? undefined : { ...present, [name]: value }
  }
  yield { value: withExtra(undeclaredName), purpose: 'an undeclared property' }
  if (site.path.length === 0) return
  yield { value: workshop.builder(0, fullStyle).value(site), purpose: 'every field' }
  if (site.propertyNames.length === 0)
    for (const name of [...inheritedNames, "zq'.$ zq"])
      yield { value: withExtra(name), purpose: 'an awkward key' }
  if (site.propertyNames.length === 0)
    yield { value: { ...present, ['__proto__']: { zq: 'zq' } }, purpose: 'an object under __proto__' }
}

function* pairs(workshop: Workshop, base: JsonObject): Generator<ValidInput> {
  const switches = workshop.sites.flatMap((site) => {
    const values = choicesAt(site)?.filter((value) => workshop.isSafe(site, value)) ?? []
    return values.length > 1 ? [{ site, values: values.slice(0, 8) }] : []
  })
  let count = 0
  for (const [at, one] of switches.entries())
    for (const other of switches.slice(at + 1))
      for (const first of one.values)
        for (const second of other.values) {
          if (++count > maxPairs) return void workshop.cuts.add(`pairs of values past ${maxPairs}`)
          const args = workshop.put(workshop.put(base, one.site, first), other.site, second) as JsonObject
          yield { args, purpose: `a pair of values for ${one.site.name} and ${other.site.name}` }
        }
}

/** Neighbouring fields of one kind, such as a start and an end, made equal and swapped. */
function* twins(workshop: Workshop, base: JsonObject): Generator<ValidInput> {
  const scalars = workshop.sites.filter((site) => {
    const value = valueAt(base, site.path)
    return (
      site.path.length === 1 &&
      !site.choices &&
      site.holds(value) &&
      (typeof value === 'number' || site.role === 'time' || site.role === 'id')
    )
  })
  for (const [at, one] of scalars.entries()) {
    const other = scalars[at + 1]
    if (!other || other.type !== one.type || other.role !== one.role) continue
    const [first, second] = [valueAt(base, one.path), valueAt(base, other.path)]
    if (!workshop.isSafe(other, first)) continue
    const equal = withValueAt(base, other.path, first) as JsonObject
    const names = `${one.name} and ${other.name}`
    yield { args: equal, purpose: `the same value in ${names}` }
    if (workshop.isSafe(one, second))
      yield { args: withValueAt(equal, one.path, second) as JsonObject, purpose: `${names} swapped` }
  }
}
