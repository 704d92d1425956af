import { isObject, type JsonObject } from '../../core/json.ts'
import {
  choicesOf,
  hasType,
  isJsonType,
  type JsonType,
  jsonTypes,
  listOf,
  namesOf,
  typeOf,
} from './keywords.ts'
import { mergeSchemas } from './merge.ts'
import { referenceOf, referencesIn } from './references.ts'

const maxAlternatives = 64
const maxUnionNesting = 8

/** One way to satisfy a schema: a single type, with one branch of each union merged in. */
export interface Shape {
  type: JsonType
  schema: JsonObject
  /** The union branches that were taken. */
  branches: unknown[]
  /** The schema names no type and says nothing about this one, so it is only a last resort. */
  incidental: boolean
}

export interface Resolver {
  /** What a subschema's own `$ref` points to. */
  target(schema: JsonObject): unknown
  /** A subschema with `$ref` followed and `allOf` merged, one level deep. `false` gives `{ type: [] }`. */
  resolve(schema: unknown): JsonObject
  /** Its alternatives through `anyOf`, `oneOf`, `if` and lists of types, with null last. */
  shapes(schema: unknown): Shape[]
}

const keywordsOfType: [JsonType, RegExp][] = [
  ['object', /[pP]ropert|^required$|^dependen/],
  ['array', /[iI]tems$|[cC]ontains$/],
  ['number', /imum$|^multipleOf$/],
  ['string', /Length$|^pattern$|^format$/],
]

/** Reads the subschemas of `root`, which need not be valid. Cycles of references end. */
export function createResolver(root: unknown): Resolver {
  let references: ((holder: JsonObject) => unknown) | undefined
  const target = (schema: JsonObject): unknown => (references ??= referencesIn(root))(schema)
  const resolved = new WeakMap<JsonObject, JsonObject>()
  const shaped = new Map<unknown, Shape[]>()

  function resolve(schema: unknown): JsonObject {
    if (!isObject(schema)) return schema === false ? { type: [] } : {}
    if (!referenceOf(schema) && !('allOf' in schema)) return schema
    let result = resolved.get(schema)
    if (!result) {
      const { $ref: _ref, $dynamicRef: _dynamicRef, allOf, ...own } = schema
      // A cycle that comes back here finds this much, and ends.
      resolved.set(schema, own)
      const parts = [...(referenceOf(schema) ? [target(schema)] : []), ...listOf(allOf)]
      result = parts.map(resolve).reduce(mergeSchemas, own)
      resolved.set(schema, result)
    }
    return result
  }

  function expand(schema: JsonObject, branches: unknown[], into: Shape[]): void {
    const [rest, options] = splitUnion(schema)
    if (!options || branches.length >= maxUnionNesting) into.push(...shapesByType(rest, branches))
    else
      for (const option of options)
        if (into.length < maxAlternatives)
          expand(mergeSchemas(rest, resolve(option)), [...branches, option], into)
  }

  function shapes(schema: unknown): Shape[] {
    let found = shaped.get(schema)
    if (!found) {
      found = []
      expand(resolve(schema), [], found)
      const rank = ({ incidental, type }: Shape): number => (incidental ? 2 : type === 'null' ? 1 : 0)
      found.sort((one, other) => rank(one) - rank(other))
      shaped.set(schema, found)
    }
    return found
  }

  return { target, resolve, shapes }
}

function splitUnion(schema: JsonObject): [rest: JsonObject, options?: unknown[]] {
  for (const keyword of ['anyOf', 'oneOf']) {
    const { [keyword]: options, ...rest } = schema
    if (Array.isArray(options)) return [rest, options]
  }
  const { if: condition, then: met = true, else: unmet = true, ...rest } = schema
  return condition === undefined ? [schema] : [rest, [unmet, { allOf: [condition, met] }]]
}

function shapesByType(schema: JsonObject, branches: unknown[]): Shape[] {
  const choices = choicesOf(schema)
  const shape = (type: JsonType, incidental = false): Shape => ({ type, schema, branches, incidental })
  if (schema.type !== undefined)
    return namesOf(schema.type)
      .filter(isJsonType)
      .filter((type) => choices?.some((choice) => hasType(choice, type)) ?? true)
      .map((type) => shape(type))
  if (choices) return [...new Set(choices.map(typeOf))].map((type) => shape(type))
  const keywords = Object.keys(schema)
  const implied = keywordsOfType.filter(([, sign]) => keywords.some((keyword) => sign.test(keyword)))
  const meant = implied.length > 0 ? implied.map(([type]) => type) : ['string']
  return jsonTypes.filter((type) => type !== 'integer').map((type) => shape(type, !meant.includes(type)))
}
