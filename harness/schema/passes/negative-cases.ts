import { isObject, type JsonObject, withValueAt } from '../../core/json.ts'
import { dependentsOf, itemsOf, namesOf, numberOf, textOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'
import { fullStyle, maxItems } from '../values/builder.ts'
import { beyond, nearest, stepOf } from '../values/numbers.ts'
import { framed, lengthsOf, resized, sampleHost } from '../values/strings.ts'
import type { GeneratorContext } from '../generator-context.ts'
import { undeclaredName } from './valid.ts'

/** A way to break a constraint. The first of its values that is safe and breaks nothing else is used. */
export interface Mutation {
  keyword: string
  purpose: string
  values: unknown[]
}

/** Wrong to the most lenient validator. A format that is not listed is not broken. */
const malformed: Record<string, string[]> = {
  'date-time': ['not a date', '2031-13-45T25:61:00Z'],
  date: ['not a date', '2031-13-45'],
  time: ['not a time', '25:61:00Z'],
  duration: ['not a duration'],
  email: [sampleHost],
  hostname: ['not a host!.invalid'],
  ipv4: ['192.0.2.256'],
  ipv6: ['2001:db8::zq'],
  uri: ['not a url'],
  url: ['not a url'],
  uuid: ['not-a-uuid'],
  regex: ['zq(['],
}

/** Stands in where a small number could name a record. */
const farNumber = 987_654_321

export function* negativeCasesAt(
  generator: GeneratorContext,
  node: SchemaNode,
  present: unknown,
): Generator<Mutation> {
  yield* wrongTypes(node)
  if (node.choices) yield* wrongChoices(node.choices, present)
  else if (typeof present === 'string') yield* wrongTexts(generator, node, present)
  else if (typeof present === 'number') yield* wrongNumbers(node, present)
  else if (Array.isArray(present)) yield* wrongArrays(generator, node, present)
  else if (isObject(present)) yield* wrongObjects(generator, node, present)
  if ('not' in node.schema && node.parent) {
    const forbidden = node.parent.childAs(node.path.at(-1)!, node.schema.not)
    yield { keyword: 'not', purpose: 'a forbidden value', values: [generator.builder().any(forbidden)] }
  }
}

/** Values that no library could take for a coercion between scalars. */
function* wrongTypes(node: SchemaNode): Generator<Mutation> {
  const keyword = 'type'
  const [text, object, list] = ['zq text', { zq: 'zq text' }, ['zq text', 'zq text']]
  if (node.path.length === 0) {
    for (const value of [null, text, list, farNumber, true])
      yield { keyword, purpose: 'arguments that are no object', values: [value] }
    return
  }
  if (node !== node.alternatives[0]) return
  // A lenient library would take lone text for a list of one path, and that path is not in scratch.
  const holdsPaths = node.type === 'array' && node.child(0)[0]?.role === 'path'
  const values = node.type === 'string' || holdsPaths ? [object, list] : [text, object, list]
  yield { keyword, purpose: 'the wrong type', values }
  if (node.type === 'array') yield { keyword, purpose: 'an object for a list', values: [object] }
  if (node.type === 'object') yield { keyword, purpose: 'a list for an object', values: [list] }
  yield { keyword, purpose: 'null where it is not allowed', values: [null] }
}

function* wrongChoices(choices: unknown[], present: unknown): Generator<Mutation> {
  const keyword = 'enum'
  const purpose = 'a value that is not listed'
  if (typeof present === 'string') {
    yield { keyword, purpose, values: [`${present}q`, 'zq'] }
    yield { keyword, purpose: 'the name of an inherited property', values: ['constructor'] }
  } else if (typeof present === 'number') {
    const greatest = choices.reduce<number>((most, choice) => Math.max(most, Number(choice)), present)
    yield { keyword, purpose, values: [greatest + 1, farNumber] }
  } else yield { keyword, purpose, values: [!present, { zq: 'zq' }, ['zq']] }
}

function* wrongTexts(
  { policy: { scratch } }: GeneratorContext,
  node: SchemaNode,
  present: string,
): Generator<Mutation> {
  const { least, most } = lengthsOf(node)
  yield {
    keyword: 'minLength',
    purpose: 'one character too few',
    values: resized(node, scratch, present, least - 1),
  }
  yield {
    keyword: 'maxLength',
    purpose: 'one character too many',
    values: resized(node, scratch, present, most + 1),
  }
  const format = textOf(node.schema.format)
  if (Object.hasOwn(malformed, format))
    for (const text of malformed[format]!)
      yield { keyword: 'format', purpose: `text that is no ${format}`, values: [text] }
  else if ('pattern' in node.schema) {
    const nearMisses = [
      `${present}!`,
      `${present.slice(0, -1)}!`,
      `!${present.slice(1)}`,
      present.slice(0, -1),
    ]
    const others = ['zq !', 'zqzq', '987654'].map((text) => framed(node, scratch, text))
    yield { keyword: 'pattern', purpose: 'text that misses the pattern', values: [...nearMisses, ...others] }
  }
}

function* wrongNumbers(node: SchemaNode, present: number): Generator<Mutation> {
  const bounds = [
    ['minimum', -1, 'just below the lower bound'],
    ['maximum', 1, 'just above the upper bound'],
    ['exclusiveMinimum', -1, 'the excluded lower bound'],
    ['exclusiveMaximum', 1, 'the excluded upper bound'],
  ] as const
  for (const [keyword, outward, purpose] of bounds) {
    const bound = node.schema[keyword]
    if (typeof bound !== 'number') continue
    const values = [beyond(node, bound, outward), outward * farNumber]
    yield { keyword, purpose, values: keyword.startsWith('exclusive') ? [bound, ...values] : values }
  }
  const around = (gap: number): number[] => [present + gap, present - gap, nearest(node, 0) + gap]
  if ('multipleOf' in node.schema)
    yield {
      keyword: 'multipleOf',
      purpose: 'a number between two multiples',
      values: around(node.type === 'integer' ? 1 : stepOf(node) / 2),
    }
  if (node.type === 'integer')
    yield { keyword: 'type', purpose: 'a fraction for an integer', values: around(0.5) }
}

function* wrongArrays(
  generator: GeneratorContext,
  node: SchemaNode,
  present: unknown[],
): Generator<Mutation> {
  const { schema } = node
  const least = numberOf(schema.minItems, 0)
  const most = numberOf(schema.maxItems, Infinity)
  const { leading, rest } = itemsOf(schema)
  const lengthened = (length: number): unknown[] => [
    generator.builder().items(node, length),
    generator
      .builder()
      .items(node, length - 1)
      ?.concat('zq'),
  ]
  if (least > 0)
    yield { keyword: 'minItems', purpose: 'one item too few', values: [present.slice(0, least - 1)] }
  if (most <= maxItems)
    yield { keyword: 'maxItems', purpose: 'one item too many', values: lengthened(most + 1) }
  if (rest === false) {
    const keyword = Array.isArray(schema.items) ? 'additionalItems' : 'items'
    yield { keyword, purpose: 'an item after the last', values: lengthened(leading.length + 1) }
  }
  if (schema.uniqueItems === true && present.length > 0) {
    const values = [[...present, present[0]], present.with(-1, present[0])]
    yield { keyword: 'uniqueItems', purpose: 'an item twice', values }
  }
  if ('contains' in schema) {
    const others = present.filter((item) => generator.validator.judge(item, schema.contains) === 'invalid')
    const plain = generator.builder(1).any(node.child(0))
    yield {
      keyword: 'contains',
      purpose: 'a list without the item that it needs',
      values: [others, [plain ?? null]],
    }
  }
}

function* wrongObjects(
  generator: GeneratorContext,
  node: SchemaNode,
  present: JsonObject,
): Generator<Mutation> {
  const { schema } = node
  const without = (object: unknown, name: string): unknown => withValueAt(object, [name], undefined)
  for (const name of namesOf(schema.required))
    yield { keyword: 'required', purpose: 'a required field left out', values: [without(present, name)] }
  const keyword = 'additionalProperties'
  yield { keyword, purpose: 'an undeclared property', values: [{ ...present, [undeclaredName]: 'zq' }] }

  const builder = generator.builder(0, fullStyle)
  const added = (object: JsonObject, name: string): JsonObject =>
    withValueAt(object, [name], object[name] ?? builder.any(node.child(name))) as JsonObject
  for (const name of node.propertyNames)
    for (const needed of dependentsOf(schema, name)) {
      const values = [without([name, ...dependentsOf(schema, name)].reduce(added, present), needed)]
      yield { keyword: 'required', purpose: `${name} without ${needed}`, values }
    }
  if ('propertyNames' in schema) {
    const values = ['zq !', 'q'.repeat(300), 'q'].map((name) => added(present, name))
    yield { keyword: 'propertyNames', purpose: 'a key that is not allowed', values }
  }
  const least = numberOf(schema.minProperties, 0)
  if (least > 0) {
    const values = [Object.fromEntries(Object.entries(present).slice(0, least - 1))]
    yield { keyword: 'minProperties', purpose: 'one property too few', values }
  }
  const most = numberOf(schema.maxProperties, Infinity)
  if (most <= maxItems) {
    const names = new Set([
      ...Object.keys(present),
      ...node.propertyNames,
      ...builder.extraNames(node, most + 1),
    ])
    const values = [[...names].slice(0, most + 1).reduce(added, present)]
    yield { keyword: 'maxProperties', purpose: 'one property too many', values }
  }
}
