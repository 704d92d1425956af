import type { JsonObject } from '../../core/json.ts'
import { listOf, namesOf, objectOf, textOf } from './keywords.ts'
import { forEachSubschema } from './walk.ts'

export type Dialect = 'draft-07' | '2020-12'

/** By its label. Without one it is 2020-12, as MCP says, unless it writes a tuple as only draft-07 does. */
export function dialectOf(schema: unknown): Dialect {
  const label = textOf(objectOf(schema).$schema)
  if (label.includes('2020-12')) return '2020-12'
  let isOld = /draft-0\d/.test(label)
  forEachSubschema(schema, ({ items }) => (isOld ||= Array.isArray(items)))
  return isOld ? 'draft-07' : '2020-12'
}

/** Rewrites, in place, what OpenAPI 3.0 and draft-04 spell differently, and drops what only ajv would act on. */
export function modernise(schema: JsonObject): void {
  if (schema.nullable === true && schema.type !== undefined) {
    schema.type = [...new Set([...namesOf(schema.type), 'null'])]
    if (Array.isArray(schema.enum) && !schema.enum.includes(null)) schema.enum.push(null)
  } else if (schema.nullable === true) allowNull(schema)
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof schema[flag] !== 'boolean') continue
    const isExclusive = schema[flag] && bound in schema
    schema[flag] = schema[bound]
    delete schema[isExclusive ? bound : flag]
  }
  for (const keyword of ['nullable', '$schema', '$async', 'id']) delete schema[keyword]
}

function allowNull(schema: JsonObject): void {
  const union = [schema.anyOf, schema.oneOf].find(Array.isArray)
  const keyword = ['$ref', 'allOf', 'enum'].find((name) => name in schema)
  if (listOf(union).some((branch) => objectOf(branch).type === 'null')) return
  if (union) union.push({ type: 'null' })
  else if (keyword) {
    schema.anyOf = [{ [keyword]: schema[keyword] }, { type: 'null' }]
    delete schema[keyword]
  }
}
