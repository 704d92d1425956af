// Gemini's `Schema` is a subset of OpenAPI 3.0, written as protobuf writes JSON.
import { isObject, type JsonObject } from './json.ts'

const typeNames = new Set([
  'OBJECT',
  'STRING',
  'NUMBER',
  'INTEGER',
  'BOOLEAN',
  'ARRAY',
  'NULL',
  'TYPE_UNSPECIFIED',
])
const counts = /^(?:min|max)(?:Items|Length|Properties)$/

export const hasGeminiSchema = ({ type, parameters }: JsonObject): boolean =>
  type === undefined && isObject(parameters) && typeNames.has(parameters.type as string)

/** With protobuf's two spellings of a member as one, and without those that the Python SDK writes as null. */
export function respelt(schema: unknown): unknown {
  if (!isObject(schema)) return schema
  const members = Object.entries(schema).flatMap(([written, value]): [string, unknown][] => {
    const key = written.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase())
    return value === null ? [] : [[key, value]]
  })
  return withSubschemas(Object.fromEntries(members), respelt)
}

function withSubschemas(schema: JsonObject, change: (inner: unknown) => unknown): JsonObject {
  const { properties, items, anyOf } = schema
  return {
    ...schema,
    ...(isObject(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, change(one)])),
    }),
    ...(isObject(items) && { items: change(items) }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map((branch) => change(branch)) }),
  }
}

function convert(schema: unknown): unknown {
  if (!isObject(schema)) return schema
  const { type, nullable, example, propertyOrdering: _order, ...rest } = withSubschemas(schema, convert)
  const kind = typeNames.has(type as string) ? String(type).toLowerCase() : type
  if (kind !== undefined && kind !== 'type_unspecified') rest.type = kind
  for (const [key, value] of Object.entries(rest))
    if (counts.test(key) && typeof value === 'string' && /^\d+$/.test(value)) rest[key] = Number(value)
  if (rest.format === 'enum') delete rest.format
  if (Array.isArray(rest.enum) && (kind === 'integer' || kind === 'number')) rest.enum = rest.enum.map(Number)
  if (example !== undefined) rest.examples = [example]
  if (nullable === true) {
    if (typeof rest.type === 'string' && kind !== 'null') rest.type = [kind, 'null']
    if (Array.isArray(rest.enum)) rest.enum = [...rest.enum, null]
    if (Array.isArray(rest.anyOf)) rest.anyOf = [...rest.anyOf, { type: 'null' }]
  }
  return rest
}

/** As JSON Schema, if the declaration is in Gemini's shape. In OpenAI's, `"OBJECT"` is simply wrong. */
export function geminiParametersOf(declaration: JsonObject): unknown {
  return hasGeminiSchema(declaration) ? convert(respelt(declaration.parameters)) : undefined
}
