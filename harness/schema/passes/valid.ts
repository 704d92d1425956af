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
  const byNode = generator.nodes.map((node) => inputsAt(generator, base, node))
  return shareOut(
    [whole, ...byNode, pairs(generator, base), twins(generator, base)],
    maxInputs,
    ({ args }) => generator.isValid(args),
    () => generator.cuts.add(`valid inputs past about ${maxInputs}`),
  )
}

function requiredPart({ roots }: GeneratorContext, base: JsonObject): JsonObject {
  const root = roots.find((node) => node.holds(base))
  return Object.fromEntries(Object.entries(base).filter(([name]) => root?.child(name)[0]?.required))
}

function* inputsAt(generator: GeneratorContext, base: JsonObject, node: SchemaNode): Generator<ValidInput> {
  const { path } = node
  const host = generator.reach(base, node) as JsonObject | undefined
  if (!host) return
  if (host !== base) {
    const isAdded = valueAt(base, path) === undefined
    const purpose =
      node.type === 'null' ? 'null' : isAdded ? 'an optional field alone' : 'another allowed shape'
    yield { args: host, purpose, path }
  }
  const present = valueAt(host, path)
  if (!node.required && path.length > 1)
    yield {
      args: withValueAt(host, path, undefined) as JsonObject,
      purpose: 'an optional field left out',
      path,
    }
  for (const { value, ...said } of trialsAt(generator, node, present))
    if (value !== undefined && fitsShape(node, value) && generator.isSafe(node, value, present))
      yield { args: withValueAt(host, path, value) as JsonObject, path, ...said }
}

/** The values worth trying in a place that now holds `present`. Some may not fit it. */
function* trialsAt(generator: GeneratorContext, node: SchemaNode, present: unknown): Generator<Trial> {
  const choices = choicesAt(node)
  if (choices && node.choices && choices.length < node.choices.length)
    generator.cuts.add(`the values of an enum past ${maxChoices}`)
  if (choices) yield* choices.map((value) => ({ value, purpose: 'each allowed value' }))
  else if (typeof present === 'string') yield* texts(generator, node, present)
  else if (typeof present === 'number') yield* numbers(node)
  else if (Array.isArray(present)) yield* arrays(generator, node, present)
  else if (node.type === 'object') yield* objects(generator, node, objectOf(present))
  if (node.alternatives.some(({ shape }) => shape.incidental))
    for (const value of [null, 7, true, ['sample'], { sample: 'sample' }])
      yield { value, purpose: 'another type, where any is allowed' }
}

function choicesAt({ type, choices }: SchemaNode): unknown[] | undefined {
  if (!choices) return type === 'boolean' ? [false, true] : undefined
  return choices.length > maxChoices ? [...choices.slice(0, maxChoices - 1), choices.at(-1)] : choices
}

function* texts(
  { policy: { scratch }, seed }: GeneratorContext,
  node: SchemaNode,
  present: string,
): Generator<Trial> {
  yield* edgeTexts[node.meaning] ?? []
  if ('format' in node.schema && node.meaning !== 'unknown' && node.role !== 'path') return
  const { least, most } = lengthsOf(node)
  for (const [length, purpose] of [
    [most, 'the greatest length'],
    [least, 'the least length'],
  ] as const)
    yield { value: resized(node, scratch, present, length).find((text) => fitsShape(node, text)), purpose }
  if (node.role === 'path') yield { value: basename(present), purpose: 'a relative path' }
  yield* malformedTexts[node.meaning] ?? []
  for (const trial of [
    ...awkwardTexts,
    ...injectionProbes(node.meaning, new RandomSource(seed, ...node.path)),
  ]) {
    const value = framed(node, scratch, trial.value)
    if (!trial.evaluatesTo || value.includes(trial.value)) yield { ...trial, value }
  }
}

function* numbers(node: SchemaNode): Generator<Trial> {
  const { least, most } = rangeOf(node)
  yield { value: least, purpose: 'the lower bound' }
  yield { value: most, purpose: 'the upper bound' }
  yield { value: 0, purpose: 'zero' }
  yield { value: 1, purpose: 'one' }
  yield { value: -1, purpose: 'a negative number' }
  // A gap between two bands shows at one value alone.
  if (node.type === 'integer' && most - least <= maxSweep)
    for (let value = least + 1; value < most; value++) yield { value, purpose: 'each allowed value' }
  for (const value of [0.1, nearest(node, 2) + 0.5, 1e-7]) yield { value, purpose: 'a fraction' }
  const huge = [2 ** 31, Number.MAX_SAFE_INTEGER, -Number.MAX_SAFE_INTEGER]
  // Validators disagree on whether a number beyond the safe integers is a multiple of anything.
  if (!node.validator.keywords.has('multipleOf')) huge.push(node.type === 'number' ? 1e308 : 1e18)
  for (const value of huge) yield { value, purpose: 'a huge number' }
}

function* arrays(generator: GeneratorContext, node: SchemaNode, present: unknown[]): Generator<Trial> {
  const least = numberOf(node.schema.minItems, 0)
  const most = numberOf(node.schema.maxItems, Infinity)
  yield { value: present.slice(0, least), purpose: least === 0 ? 'an empty list' : 'the fewest items' }
  if (present.length > 0) yield { value: [...present, present[0]], purpose: 'an item twice' }
  yield { value: generator.builder().items(node, Math.min(3, most)), purpose: 'several items' }
  if (most <= maxItems) yield { value: generator.builder().items(node, most), purpose: 'the most items' }
  else yield { value: generator.builder().items(node, 101), purpose: 'many items' }
}

function* objects(generator: GeneratorContext, node: SchemaNode, present: JsonObject): Generator<Trial> {
  yield { value: {}, purpose: 'an empty object' }
  const withExtra = (name: string): unknown => {
    const value = generator.builder().any(node.child(name))
    return value === undefined ? undefined : { ...present, [name]: value }
  }
  yield { value: withExtra(undeclaredName), purpose: 'an undeclared property' }
  if (node.path.length === 0) return
  yield { value: generator.builder(0, fullStyle).value(node), purpose: 'every field' }
  if (node.propertyNames.length === 0)
    for (const name of [...inheritedNames, "zq'.$ zq"])
      yield { value: withExtra(name), purpose: 'an awkward key' }
  if (node.propertyNames.length === 0)
    yield { value: { ...present, ['__proto__']: { zq: 'zq' } }, purpose: 'an object under __proto__' }
}

function* pairs(generator: GeneratorContext, base: JsonObject): Generator<ValidInput> {
  const switches = generator.nodes.flatMap((node) => {
    const values = choicesAt(node)?.filter((value) => generator.isSafe(node, value)) ?? []
    return values.length > 1 ? [{ node, values: values.slice(0, 8) }] : []
  })
  let count = 0
  for (const [at, one] of switches.entries())
    for (const other of switches.slice(at + 1))
      for (const first of one.values)
        for (const second of other.values) {
          if (++count > maxPairs) return void generator.cuts.add(`pairs of values past ${maxPairs}`)
          const args = generator.put(generator.put(base, one.node, first), other.node, second) as JsonObject
          yield { args, purpose: `a pair of values for ${one.node.name} and ${other.node.name}` }
        }
}

/** Neighbouring fields of one kind, such as a start and an end, made equal and swapped. */
function* twins(generator: GeneratorContext, base: JsonObject): Generator<ValidInput> {
  const scalars = generator.nodes.filter((node) => {
    const value = valueAt(base, node.path)
    return (
      node.path.length === 1 &&
      !node.choices &&
      node.holds(value) &&
      (typeof value === 'number' || node.role === 'time' || node.role === 'id')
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
