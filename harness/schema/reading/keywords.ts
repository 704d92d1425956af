import { isObject, type JsonObject } from '../../core/json.ts'

export const jsonTypes = ['string', 'integer', 'number', 'boolean', 'object', 'array', 'null'] as const
export type JsonType = (typeof jsonTypes)[number]

export function isJsonType(name: string): name is JsonType {
  return jsonTypes.some((type) => type === name)
}

export function typeOf(value: unknown): JsonType {
  if (value === null) return 'null'
  if (Array.isArray(value)) return 'array'
  return Number.isInteger(value) ? 'integer' : (typeof value as JsonType)
}

export function hasType(value: unknown, type: JsonType): boolean {
  return type === 'number' ? typeof value === 'number' : typeOf(value) === type
}

// A declared schema may hold anything under any keyword. These read a keyword as what it should be.

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

export function namesOf(value: unknown): string[] {
  return typeof value === 'string' ? [value] : listOf(value).filter((item) => typeof item === 'string')
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}

export function numberOf(value: unknown, fallback: number): number {
  return typeof value === 'number' ? value : fallback
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

/** The values that `const` or `enum` allows, if the schema has either. */
export function choicesOf(schema: JsonObject): unknown[] | undefined {
  if ('const' in schema) return [schema.const]
  return Array.isArray(schema.enum) ? schema.enum : undefined
}

/** The schemas of an array's leading items and of the rest, in either dialect's spelling. */
export function itemsOf(schema: JsonObject): { leading: unknown[]; rest: unknown } {
  return Array.isArray(schema.items)
    ? { leading: schema.items, rest: schema.additionalItems ?? true }
    : { leading: listOf(schema.prefixItems), rest: schema.items ?? schema.unevaluatedItems ?? true }
}

/** The properties that must be present when `name` is. */
export function dependentsOf(schema: JsonObject, name: string): string[] {
  if (!(schema.dependentRequired ?? schema.dependencies ?? schema.dependentSchemas)) return []
  return [schema.dependentRequired, schema.dependencies, schema.dependentSchemas].flatMap((rules) => {
    const rule = isObject(rules) && Object.hasOwn(rules, name) ? rules[name] : undefined
    return namesOf(isObject(rule) ? rule.required : rule)
  })
}
