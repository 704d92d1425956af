import { GateError } from '../../../harness/core/errors.ts'
import { isObject, type JsonObject, valueAt } from '../../../harness/core/json.ts'
import { listOf, namesOf, objectOf } from '../../../harness/schema/reading/keywords.ts'
import { forEachSubschema, stepsOf } from '../../../harness/schema/reading/walk.ts'

/** An operation, an RPC method or a type, seen from the library's side. */
export interface Item {
  /** For an operation or a method, an object with `body`, `query.NAME` and `headers.NAME`. */
  sends?: unknown
  receives?: unknown
  deprecated?: true
}

/** An API in one form, whichever way it was published. */
export interface Surface {
  version?: string
  items: Record<string, Item>
  /** What the items' schemas refer to, as `#/$defs/NAME`. */
  definitions: Record<string, unknown>
}

const definitionsAt = '#/$defs/'
const maxDefinitions = 20_000
const keywords = new Set(
  `$ref type nullable enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
   multipleOf items prefixItems additionalItems unevaluatedItems minItems maxItems uniqueItems contains minContains
   maxContains properties patternProperties additionalProperties unevaluatedProperties propertyNames required
   minProperties maxProperties dependencies dependentRequired dependentSchemas allOf anyOf oneOf not if then else
   deprecated`.split(/\s+/),
)

export const referenceTo = (name: string): JsonObject => ({ $ref: definitionsAt + name })
export const nameIn = (reference: string): string => reference.slice(definitionsAt.length)

export type Member = [name: string, schema: unknown, required: boolean]

export function objectWith(members: Member[], additionalProperties?: unknown): JsonObject {
  const required = members.filter(([, , isRequired]) => isRequired).map(([name]) => name)
  return {
    type: 'object',
    ...(members.length > 0 && {
      properties: Object.fromEntries(members.map(([name, schema]) => [name, schema])),
    }),
    ...(required.length > 0 && { required }),
    additionalProperties,
  }
}

/** Copies schemas without their prose and examples, and gathers what they refer to. */
export class Bundle {
  readonly #definitions = new Map<string, unknown>()
  readonly #follow: (reference: string) => unknown

  constructor(follow: (reference: string) => unknown) {
    this.#follow = follow
  }

  static of(document: unknown): Bundle {
    return new Bundle((reference) => {
      if (!/^#(\/|$)/.test(reference))
        throw new GateError(
          `It refers to ${reference}. Only pointers within one file are followed, so bundle it first.`,
        )
      const target = valueAt(document, stepsOf(decodeURIComponent(reference)))
      if (target === undefined) throw new GateError(`It refers to ${reference}, which it does not define.`)
      return target
    })
  }

  get definitions(): Record<string, unknown> {
    return Object.fromEntries(this.#definitions)
  }

  add(schema: unknown): unknown {
    const pending: [name: string, reference: string][] = []
    const copy = this.#strip(schema, pending)
    for (const [name, reference] of pending)
      this.#definitions.set(name, this.#strip(this.#follow(reference), pending))
    return copy
  }

  #strip(schema: unknown, pending: [string, string][]): unknown {
    // Through JSON, so that a part that YAML shares between two places is rewritten once in each.
    const copy: unknown = JSON.parse(JSON.stringify(schema ?? {}))
    forEachSubschema(copy, (part) => {
      // OpenAPI requires such a property in one direction only.
      const isOneWay = (name: string): boolean => {
        const { readOnly, writeOnly } = objectOf(valueAt(part.properties, [name]))
        return readOnly === true || writeOnly === true
      }
      if ('required' in part)
        part.required = [...new Set(namesOf(part.required))].filter((name) => !isOneWay(name))
      for (const keyword of Object.keys(part)) if (!keywords.has(keyword)) delete part[keyword]
      // Discord writes an empty list where the values are not published, which is no valid schema.
      for (const keyword of ['enum', 'anyOf', 'oneOf', 'allOf'])
        if (listOf(part[keyword]).length === 0) delete part[keyword]
      if (typeof part.$ref !== 'string') return
      const name =
        part.$ref
          .replace(/^#\/?(components\/schemas\/|definitions\/|\$defs\/)?/, '')
          .replace(/[^\w.-]/g, (mark) => `_${mark.charCodeAt(0)}`) || '_'
      if (!this.#definitions.has(name)) pending.push([name, part.$ref])
      if (this.#definitions.set(name, this.#definitions.get(name)).size > maxDefinitions)
        throw new GateError(`It has more than ${maxDefinitions} definitions.`)
      Object.assign(part, referenceTo(name))
    })
    return copy
  }
}

/** One of an item's schemas, standing alone with the definitions that it reaches. */
export function standalone({ definitions }: Surface, schema: unknown): unknown {
  if (!isObject(schema)) return schema
  const reached = new Map<string, unknown>()
  const gather = (from: unknown): void =>
    forEachSubschema(from, ({ $ref }) => {
      if (typeof $ref === 'string') reached.set(nameIn($ref), valueAt(definitions, [nameIn($ref)]))
    })
  gather(schema)
  for (const definition of reached.values()) gather(definition)
  return { ...schema, $defs: Object.fromEntries(reached) }
}
