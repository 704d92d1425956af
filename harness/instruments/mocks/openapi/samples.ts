import { generateSync, type JsonSchema } from 'json-schema-faker'
import { isObject, type JsonObject, valueAt } from '../../../core/json.ts'
import type { Follow } from '../../../schema/openapi.ts'
import { forEachSubschema } from '../../../schema/reading/walk.ts'
import { mediaIn, type Operation } from './operations.ts'

/** An operation's first successful response. */
export interface Sample {
  status: number
  /** Without one, it has no body. */
  type?: string
  /** `undefined` when the description says nothing of it. */
  body?: unknown
  isExample?: boolean
}

export function sampleOf({ definition }: Operation, follow: Follow, seed: number): Sample {
  const responses = follow(definition.responses)
  const code = Object.keys(responses).find((key) => key.startsWith('2')) ?? 'default'
  const status = Number(code) || 200
  const response = follow(responses[code])
  const found = mediaIn(response.content ?? swaggerContent(response), follow)
  if (!found || status === 204) return { status }
  const { media } = found
  const type = found.type.includes('*') ? 'application/json' : found.type
  const schema = follow(media.schema)
  const example = media.example ?? follow(Object.values(follow(media.examples))[0]).value ?? schema.example
  if (!isBlank(example)) return { status, type, body: example, isExample: true }
  const isDescribed = Object.keys(schema).some(
    (keyword) => keyword !== 'description' && schema[keyword] !== 'object',
  )
  const body = isDescribed ? fake(schema, follow, seed) : undefined
  return { status, type, body: isBlank(body) ? undefined : body }
}

const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || (isObject(value) && Object.keys(value).length === 0)

/** Swagger 2 keeps the schema and the examples on the response itself. */
function swaggerContent({ schema, examples }: JsonObject): JsonObject {
  const example = valueAt(examples, ['application/json'])
  return (schema ?? example) ? { 'application/json': { schema, example } } : {}
}

function fake(schema: JsonObject, follow: Follow, seed: number): unknown {
  // The faker puts null for a reference that it cannot follow, and the library would get the blame.
  const parts = new Set([schema])
  for (const part of parts) forEachSubschema(part, (inner) => void (inner.$ref && parts.add(follow(inner))))
  return generateSync(schema as JsonSchema, {
    seed,
    refResolver: ($ref) => follow({ $ref }) as JsonSchema,
    useExamplesValue: true,
    alwaysFakeOptionals: true,
    failOnInvalidTypes: false,
    minItems: 1,
    maxDefaultItems: 2,
  })
}
