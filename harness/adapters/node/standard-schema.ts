import type { JsonObject } from '../../core/json.ts'
import { schemaKeys } from '../declarations.ts'

type Verdict = { value: unknown; issues?: undefined } | { issues: { message: string; path?: unknown[] }[] }

/** The interface that zod, Valibot and ArkType share: https://standardschema.dev */
export interface StandardSchema {
  '~standard': {
    vendor: string
    validate(value: unknown): Verdict | Promise<Verdict>
    jsonSchema?: { input(options: { target: string }): JsonObject }
  }
}

export function isStandardSchema(value: unknown): value is StandardSchema {
  return '~standard' in Object(value)
}

/** The declaration, with JSON Schema in place of a schema object. */
export function withJsonSchema<Declaration extends JsonObject>(declaration: Declaration): Declaration {
  const converted = [...schemaKeys, 'outputSchema'].flatMap((key) => {
    const schema = declaration[key]
    if (!isStandardSchema(schema)) return []
    const { vendor, jsonSchema } = schema['~standard']
    if (jsonSchema) return [[key, jsonSchema.input({ target: 'draft-2020-12' })]]
    throw new Error(
      `The ${key} of ${String(declaration.name)} is a ${vendor} schema that cannot give its JSON Schema. Convert it, or upgrade ${vendor}.`,
    )
  })
  return { ...declaration, ...Object.fromEntries(converted) }
}
