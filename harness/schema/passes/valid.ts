import { basename } from 'node:path'
import type { ValidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import { RandomSource } from '../random-source.ts'
import { numberOf, objectOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'
import { fullStyle, maxItems } from '../values/builder.ts'
import { nearest, rangeOf } from '../values/numbers.ts'
import { fitsShape } from '../values/scalars.ts'
import { framed, lengthsOf, resized } from '../values/strings.ts'
import type { GeneratorContext } from '../generator-context.ts'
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
export function validInputs(generator: GeneratorContext, base: JsonObject, minimal: unknown): ValidInput[] {
  const whole = [
    { args: minimal, purpose: 'only the required fields' },
    { args: requiredPart(generator, base), purpose: 'only the required fields' },
    {
      args: { ...objectOf(generator.builder(0, fullStyle).any(generator.roots)), ...base },
      purpose: 'every field',
    },
  ] as ValidInput[]
  const bySite = generator.sites.map((site) => inputsAt(generator, base, site))
  return shareOut(
    [whole, ...bySite, pairs(generator, base), twins(generator, base)],
    maxInputs,
    ({ args }) => generator.isValid(args),
    () => generator.cuts.add(`valid inputs past about ${maxInputs}`),
  )
}

function requiredPart({ roots }: GeneratorContext, base: JsonObject): JsonObject {
  const root = roots.find((site) => site.holds(base))
  return Object.fromEntries(Object.entries(base).filter(([name]) => root?.child(name)[0]?.required))
}

function* inputsAt(generator: GeneratorContext, base: JsonObject, site: SchemaNode): Generator<ValidInput> {
  const { path } = site
  const host = generator.reach(base, site) as JsonObject | undefined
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
  for (const { value, ...said } of trialsAt(generator, site, present))
    if (value !== undefined && fitsShape(site, value) && generator.isSafe(site, value, present))
      yield { args: withValueAt(host, path, value) as JsonObject, path, ...said }
}

/** The values worth trying in a place that now holds `present`. Some may not fit it. */
function* trialsAt(generator: GeneratorContext, site: SchemaNode, present: unknown): Generator<Trial> {
  const choices = choicesAt(site)
  if (choices && site.choices && choices.length < site.choices.length)
    generator.cuts.add(`the values of an enum past ${maxChoices}`)
  if (choices) yield* choices.map((value) => ({ value, purpose: 'each allowed value' }))
  else if (typeof present === 'string') yield* texts(generator, site, present)
  else if (typeof present === 'number') yield* numbers(site)
  else if (Array.isArray(present)) yield* arrays(generator, site, present)
  else if (site.type === 'object') yield* objects(generator, site, objectOf(present))
  if (site.alternatives.some(({ shape }) => shape.incidental))
    for (const value of [null, 7, true, ['sample'], { sample: 'sample' }])
      yield { value, purpose: 'another type, where any is allowed' }
}

function choicesAt({ type, choices }: SchemaNode): unknown[] | undefined {
  if (!choices) return type === 'boolean' ? [false, true] : undefined
  return choices.length > maxChoices ? [...choices.slice(0, maxChoices - 1), choices.at(-1)] : choices
}

function* texts(
  { policy: { scratch }, seed }: GeneratorContext,
  site: SchemaNode,
  present: string,
): Generator<Trial> {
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
  for (const trial of [
    ...awkwardTexts,
    ...injectionProbes(site.meaning, new RandomSource(seed, ...site.path)),
  ]) {
    const value = framed(site, scratch, trial.value)
    if (!trial.evaluatesTo || value.includes(trial.value)) yield { ...trial, value }
  }
}

function* numbers(site: SchemaNode): Generator<Trial> {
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

function* arrays(generator: GeneratorContext, site: SchemaNode, present: unknown[]): Generator<Trial> {
  const least = numberOf(site.schema.minItems, 0)
  const most = numberOf(site.schema.maxItems, Infinity)
  yield { value: present.slice(0, least), purpose: least === 0 ? 'an empty list' : 'the fewest items' }
  if (present.length > 0) yield { value: [...present, present[0]], purpose: 'an item twice' }
  yield { value: generator.builder().items(site, Math.min(3, most)), purpose: 'several items' }
  if (most <= maxItems) yield { value: generator.builder().items(site, most), purpose: 'the most items' }
  else yield { value: generator.builder().items(site, 101), purpose: 'many items' }
}

function* objects(generator: GeneratorContext, site: SchemaNode, present: JsonObject): Generator<Trial> {
  yield { value: {}, purpose: 'an empty object' }
  const withExtra = (name: string): unknown => {
    const value = generator.builder().any(site.child(name))
    return value === undefined ? undefined : { ...present, [name]: value }
  }
  yield { value: withExtra(undeclaredName), purpose: 'an undeclared property' }
  if (site.path.length === 0) return
  yield { value: generator.builder(0, fullStyle).value(site), purpose: 'every field' }
  if (site.propertyNames.length === 0)
    for (const name of [...inheritedNames, "zq'.$ zq"])
      yield { value: withExtra(name), purpose: 'an awkward key' }
  if (site.propertyNames.length === 0)
    yield { value: { ...present, ['__proto__']: { zq: 'zq' } }, purpose: 'an object under __proto__' }
}

function* pairs(generator: GeneratorContext, base: JsonObject): Generator<ValidInput> {
  const switches = generator.sites.flatMap((site) => {
    const values = choicesAt(site)?.filter((value) => generator.isSafe(site, value)) ?? []
    return values.length > 1 ? [{ site, values: values.slice(0, 8) }] : []
  })
  let count = 0
  for (const [at, one] of switches.entries())
    for (const other of switches.slice(at + 1))
      for (const first of one.values)
        for (const second of other.values) {
          if (++count > maxPairs) return void generator.cuts.add(`pairs of values past ${maxPairs}`)
          const args = generator.put(generator.put(base, one.site, first), other.site, second) as JsonObject
          yield { args, purpose: `a pair of values for ${one.site.name} and ${other.site.name}` }
        }
}

/** Neighbouring fields of one kind, such as a start and an end, made equal and swapped. */
function* twins(generator: GeneratorContext, base: JsonObject): Generator<ValidInput> {
  const scalars = generator.sites.filter((site) => {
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
    if (!generator.isSafe(other, first)) continue
    const equal = withValueAt(base, other.path, first) as JsonObject
    const names = `${one.name} and ${other.name}`
    yield { args: equal, purpose: `the same value in ${names}` }
    if (generator.isSafe(one, second))
      yield { args: withValueAt(equal, one.path, second) as JsonObject, purpose: `${names} swapped` }
  }
}
