import type { JsonObject } from '../../../harness/core/json.ts'
import { namesOf, objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { pointerTo } from '../../../harness/schema/reading/walk.ts'
import { type Objection, subschemasIn } from './provider.ts'

/** The formats of OpenAI's strict mode. Anthropic's adds `uri`. */
export const strictFormats = 'date-time time date duration email hostname ipv4 ipv6 uuid'.split(' ')

export function* arraysWithoutItems(root: JsonObject): Generator<Objection> {
  for (const { schema, location, parent } of subschemasIn(root)) {
    if (!namesOf(schema.type).includes('array') || 'items' in schema) continue
    const pointer = pointerTo(location)
    // A branch or a condition may lean on the `items` of the schema around it.
    const leans =
      (parent && 'items' in parent && /Of\/\d+$/.test(pointer)) ||
      /(?<!\/properties)\/(if|then|else|not)(\/|$)/.test(pointer)
    const hasOtherItems = ['prefixItems', '$ref', 'allOf', 'anyOf', 'oneOf'].some(
      (keyword) => keyword in schema,
    )
    yield {
      place: pointer,
      what: `an array without "items", at ${pointer}`,
      fix: 'Add "items" with the schema of an element.',
      ...((leans || hasOtherItems) && { doubt: 'unless-rewritten' }),
    }
  }
}

export function* rootCombinators(root: JsonObject, keywords: string[]): Generator<Objection> {
  for (const keyword of keywords.filter((name) => name in root))
    yield {
      place: `/${keyword}`,
      what: `"${keyword}" at the root of a schema`,
      fix: 'List the properties at the root, state the rule in the description and enforce it in the handler.',
    }
}

/** Only the names at the root are held to the rule. */
export function* parameterNames(root: JsonObject, allowed: RegExp, fix: string): Generator<Objection> {
  for (const name of Object.keys(objectOf(root.properties)))
    if (!allowed.test(name)) yield { place: `parameter ${name}`, what: `the parameter name "${name}"`, fix }
}

export function isObjectSchema(schema: JsonObject): boolean {
  return namesOf(schema.type).includes('object') || 'properties' in schema
}

/** What both strict modes refuse, given the keywords and formats of one. */
export function* strictFaults(schema: JsonObject, refused: string[], formats: string[]): Generator<string> {
  if (isObjectSchema(schema) && schema.additionalProperties !== false)
    yield 'an object without "additionalProperties": false'
  for (const keyword of refused) if (keyword in schema) yield `the keyword "${keyword}"`
  if (/^[^#]/.test(textOf(schema.$ref))) yield 'a "$ref" to another document'
  const format = textOf(schema.format)
  if (format && !formats.includes(format)) yield `the format "${format}"`
}
