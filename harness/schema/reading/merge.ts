import { isDeepStrictEqual } from 'node:util'
import type { JsonObject } from '../../core/json.ts'
import { listOf, namesOf, objectOf } from './keywords.ts'

type Combine = (first: unknown, second: unknown) => unknown

const larger: Combine = (first, second) => Math.max(Number(first), Number(second))
const smaller: Combine = (first, second) => Math.min(Number(first), Number(second))

const both: Combine = (first, second) => {
  if (Array.isArray(first) && Array.isArray(second))
    return Array.from({ length: Math.max(first.length, second.length) }, (_, at) =>
      both(first[at] ?? true, second[at] ?? true),
    )
  if (first === false || second === false) return false
  if (first === true || Array.isArray(second)) return second
  return second === true || first === second || Array.isArray(first) ? first : { allOf: [first, second] }
}

const bothByName: Combine = (first, second) => {
  const merged = new Map(Object.entries(objectOf(first)))
  for (const [name, schema] of Object.entries(objectOf(second)))
    merged.set(name, both(merged.get(name) ?? true, schema))
  return Object.fromEntries(merged)
}

const commonTypes: Combine = (first, second) => {
  const allows = (types: unknown, type: string): boolean =>
    namesOf(types).some((name) => name === type || (name === 'number' && type === 'integer'))
  const common = [...new Set([...namesOf(first), ...namesOf(second)])].filter(
    (type) => allows(first, type) && allows(second, type),
  )
  return common.length === 1 ? common[0] : common
}

/** Every branch of one union with every branch of the other. */
const crossed: Combine = (first, second) =>
  listOf(first)
    .slice(0, 16)
    .flatMap((one) => listOf(second).map((other) => both(one, other)))

const combiners = new Map<string, Combine>([
  ...['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'].map(
    (keyword) => [keyword, larger] as const,
  ),
  ...['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'].map(
    (keyword) => [keyword, smaller] as const,
  ),
  ...['items', 'prefixItems', 'additionalProperties', 'propertyNames'].map(
    (keyword) => [keyword, both] as const,
  ),
  ['properties', bothByName],
  ['patternProperties', bothByName],
  ['type', commonTypes],
  ['anyOf', crossed],
  ['oneOf', crossed],
  ['required', (first, second) => [...new Set([...namesOf(first), ...namesOf(second)])]],
  ['uniqueItems', (first, second) => first === true || second === true],
  ['multipleOf', (first, second) => commonMultiple(Number(first), Number(second))],
  ['not', (first, second) => ({ anyOf: [first, second] })],
  [
    'enum',
    (first, second) => {
      const others = new Set(listOf(second))
      const structured = listOf(second).filter((value) => typeof value === 'object')
      return listOf(first).filter(
        (value) => others.has(value) || structured.some((other) => isDeepStrictEqual(value, other)),
      )
    },
  ],
])

function commonMultiple(first: number, second: number): number {
  if (first % second === 0) return first
  return second % first === 0 ? second : first * second
}

/**
 * One schema for what two demand. Where a keyword cannot say both, as with two patterns, the first is kept,
 * so the result may allow more than the pair does: it guides the making of values and never judges them.
 */
export function mergeSchemas(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...second, ...first }
  for (const [keyword, value] of Object.entries(second)) {
    const combine = combiners.get(keyword)
    if (combine && keyword in first) merged[keyword] = combine(first[keyword], value)
  }
  return merged
}
