import { fullFormats } from 'ajv-formats/dist/formats.js'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import { modernise } from '../../../harness/schema/reading/dialect.ts'
import {
  isJsonType,
  itemsOf,
  listOf,
  namesOf,
  numberOf,
  objectOf,
} from '../../../harness/schema/reading/keywords.ts'
import { referenceOf, referencesIn } from '../../../harness/schema/reading/references.ts'
import { forEachSubschema } from '../../../harness/schema/reading/walk.ts'
import { compileSchema } from '../../../harness/schema/validator.ts'
import { anything, type Demand, makeRule, nothing, type Rule, type RuleOf } from './rule.ts'

const bounds = [
  ['minimum', 'number', 'least'],
  ['maximum', 'number', 'most'],
  ['exclusiveMinimum', 'number', 'least'],
  ['exclusiveMaximum', 'number', 'most'],
  ['minLength', 'string', 'least'],
  ['maxLength', 'string', 'most'],
  ['minItems', 'array', 'least'],
  ['maxItems', 'array', 'most'],
  ['minProperties', 'object', 'least'],
  ['maxProperties', 'object', 'most'],
] as const

/** Formats that ajv does not check on text, with what it demands instead. */
const otherFormats: Record<string, JsonObject> = {
  int32: { multipleOf: 1, minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
  int64: { multipleOf: 1 },
  float: {},
  double: {},
  password: {},
  binary: {},
}

/** The rule that a schema stands for. Annotations and unknown formats leave no trace in it. */
export function readRule(schema: unknown, declares = false): Rule {
  const root = structuredClone(schema)
  forEachSubschema(root, modernise)
  return new RuleReader(root, declares).read(root)
}

class RuleReader {
  readonly #rules = new Map<JsonObject, Rule>()
  readonly #follow: (holder: JsonObject) => unknown
  readonly #declares: boolean

  constructor(root: unknown, declares: boolean) {
    this.#follow = referencesIn(root)
    this.#declares = declares
  }

  read(schema: unknown): Rule {
    if (!isObject(schema)) return schema === false ? nothing() : anything()
    const known = this.#rules.get(schema)
    if (known) return known
    const rule = this.#rule(schema.deprecated === true ? 'deprecated' : '', {
      kind: 'all',
      rules: [],
    }) as RuleOf<'all'>
    this.#rules.set(schema, rule)
    rule.rules = [
      ...this.#scalars(schema),
      ...this.#object(schema),
      ...this.#array(schema),
      ...this.#combinations(schema),
    ]
    return rule
  }

  #rule(keyword: string, demand: Demand): Rule {
    return makeRule(demand, keyword, this.#declares)
  }

  *#scalars(schema: JsonObject): Iterable<Rule> {
    const { type, multipleOf, pattern, format } = schema
    const types = namesOf(type).sort()
    // Published specs have types such as `int` and `String`, which would otherwise take no value at all.
    if (types.length > 0 && types.every(isJsonType)) yield this.#rule('type', { kind: 'type', types })
    if ('const' in schema) yield this.#rule('const', { kind: 'enum', values: [schema.const] })
    if (Array.isArray(schema.enum)) yield this.#rule('enum', { kind: 'enum', values: schema.enum })
    for (const [keyword, of, side] of bounds) {
      const limit = schema[keyword]
      if (typeof limit === 'number')
        yield this.#rule(keyword, {
          kind: 'bound',
          of,
          side,
          limit,
          exclusive: keyword.startsWith('exclusive'),
        })
    }
    if (typeof multipleOf === 'number') yield this.#rule('multipleOf', { kind: 'multiple', step: multipleOf })
    if (typeof pattern === 'string') yield this.#rule('pattern', { kind: 'pattern', source: pattern })
    if (typeof format !== 'string' || !Object.hasOwn(fullFormats, format)) return
    if (otherFormats[format]) return yield* this.#scalars(otherFormats[format])
    const test = (text: string): boolean => {
      const validator = compileSchema({ format })
      return validator.ok && validator.isValid(text)
    }
    yield this.#rule('format', { kind: 'format', name: format, test })
  }

  *#object(schema: JsonObject): Iterable<Rule> {
    for (const name of namesOf(schema.required).sort())
      yield this.#rule('required', { kind: 'required', name })
    const properties = objectOf(schema.properties)
    for (const name of Object.keys(properties).sort())
      yield this.#rule('properties', { kind: 'property', name, rule: this.read(properties[name]) })
    for (const [pattern, inner] of Object.entries(objectOf(schema.patternProperties)))
      yield this.#properties('patternProperties', { pattern }, inner)
    if ('propertyNames' in schema)
      yield this.#properties('propertyNames', { not: schema.propertyNames }, false)
    if ('additionalProperties' in schema)
      yield this.#properties('additionalProperties', namesBeyond([schema]), schema.additionalProperties)
    else if ('unevaluatedProperties' in schema) {
      const evaluating = [...this.#inPlace(schema)]
      if (!evaluating.some((part) => 'additionalProperties' in part))
        yield this.#properties('unevaluatedProperties', namesBeyond(evaluating), schema.unevaluatedProperties)
    }
    for (const keyword of ['dependencies', 'dependentRequired', 'dependentSchemas'])
      for (const [name, then] of Object.entries(objectOf(schema[keyword])))
        yield this.#when(
          { type: 'object', required: [name] },
          Array.isArray(then) ? { required: then } : then,
        )
  }

  #properties(keyword: string, names: JsonObject, schema: unknown): Rule {
    return this.#rule(keyword, { kind: 'properties', names: this.read(names), rule: this.read(schema) })
  }

  /** The schema and all that may apply to the same value. */
  #inPlace(schema: JsonObject): Set<JsonObject> {
    const found = new Set([schema])
    for (const part of found) {
      const { allOf, anyOf, oneOf, dependentSchemas } = part
      const inner = [
        allOf,
        anyOf,
        oneOf,
        part.if,
        part.then,
        part.else,
        Object.values(objectOf(dependentSchemas)),
      ]
      if (referenceOf(part)) inner.push(this.#follow(part))
      for (const next of inner.flat().filter(isObject)) found.add(next)
    }
    return found
  }

  *#array(schema: JsonObject): Iterable<Rule> {
    const { leading, rest } = itemsOf(schema)
    for (const [index, item] of leading.entries())
      yield this.#rule('prefixItems', { kind: 'item', index, rule: this.read(item) })
    if (rest !== true)
      yield this.#rule('items', { kind: 'items', from: leading.length, rule: this.read(rest) })
    if (schema.uniqueItems === true) yield this.#rule('uniqueItems', { kind: 'unique' })
    if (!('contains' in schema)) return
    const [least, most] = [numberOf(schema.minContains, 1), numberOf(schema.maxContains, Infinity)]
    yield this.#rule('contains', { kind: 'contains', rule: this.read(schema.contains), least, most })
  }

  *#combinations(schema: JsonObject): Iterable<Rule> {
    if (referenceOf(schema)) yield this.read(this.#follow(schema))
    for (const part of listOf(schema.allOf)) yield this.read(part)
    if (Array.isArray(schema.anyOf)) yield this.#union('any', schema.anyOf)
    if (Array.isArray(schema.oneOf)) yield this.#union('one', schema.oneOf)
    if ('not' in schema) yield this.#rule('not', { kind: 'not', rule: this.read(schema.not) })
    if ('if' in schema) yield this.#when(schema.if, schema.then, schema.else)
  }

  #union(kind: 'any' | 'one', branches: unknown[]): Rule {
    const rules = branches.map((branch) => this.read(branch))
    // A union of constants is an enum with a title for each value, and may be as long as one.
    const values = branches.map((branch) => objectOf(branch).const)
    const isEnum =
      new Set(values).size === values.length &&
      values.every((value) => value !== undefined && typeof value !== 'object') &&
      rules.every((rule) => rule.kind === 'all' && rule.rules.length === 1)
    return isEnum ? this.#rule('enum', { kind: 'enum', values }) : this.#rule(`${kind}Of`, { kind, rules })
  }

  #when(condition: unknown, met: unknown, unmet?: unknown): Rule {
    return this.#rule('if', {
      kind: 'when',
      condition: this.read(condition),
      met: this.read(met),
      unmet: this.read(unmet),
    })
  }
}

/** A schema for the property names that none of these schemas describes. */
function namesBeyond(schemas: JsonObject[]): JsonObject {
  const keysOf = (keyword: string): string[] =>
    schemas.flatMap((schema) => Object.keys(objectOf(schema[keyword]))).sort()
  const patterns = keysOf('patternProperties').map((pattern) => ({ pattern }))
  return { not: { anyOf: [{ enum: keysOf('properties') }, ...patterns] } }
}
