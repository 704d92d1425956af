import { isObject, type JsonObject, valueAt } from '../../../harness/core/json.ts'
import { namesOf } from '../../../harness/schema/reading/keywords.ts'
import { forEachSubschema } from '../../../harness/schema/reading/walk.ts'

/** An operation, an RPC method or a type, seen from the library's side. */
export interface Item {
  /** For an operation or a method, an object with `body`, `query.NAME` and `headers.NAME`. */
  sends?: unknown
  receives?: unknown
  deprecated?: true
}

export type Direction = 'sends' | 'receives'

/** An API in one form, whichever way it was published. */
export interface Surface {
  version?: string
  items: Record<string, Item>
  /** What the items' schemas refer to, as `#/$defs/NAME`. */
  definitions: Record<string, unknown>
}

const definitionsAt = '#/$defs/'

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

/** One side of an item as a schema that stands alone, with the definitions that it reaches. */
export function schemaOf({ definitions }: Surface, item: Item, side: Direction): unknown {
  const schema = item[side]
  if (!isObject(schema)) return schema
  const reached = new Map<string, unknown>()
  const gather = (from: unknown): void =>
    forEachSubschema(from, ({ $ref }) => {
      if (typeof $ref === 'string') reached.set(nameIn($ref), valueAt(definitions, [nameIn($ref)]))
    })
  gather(schema)
  for (const definition of reached.values()) gather(definition)
  const whole = { ...schema, $defs: Object.fromEntries(reached) }
  if (side === 'receives') return whole
  const sent = structuredClone(whole)
  forEachSubschema(sent, (part) => unrequire(part, 'readOnly'))
  return sent
}

/** OpenAPI requires a property with one of these marks in one direction only. */
export function unrequire(schema: JsonObject, mark: 'readOnly' | 'writeOnly'): void {
  if (!('required' in schema)) return
  const isMarked = (name: string): boolean => valueAt(schema.properties, [name, mark]) === true
  schema.required = [...new Set(namesOf(schema.required))].filter((name) => !isMarked(name))
}
