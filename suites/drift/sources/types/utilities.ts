import type { JsonObject } from '../../../../harness/core/json.ts'
import { choicesOf, listOf, namesOf, objectOf } from '../../../../harness/schema/reading/keywords.ts'
import { type Member, objectWith } from '../surface.ts'

/** Gives what a reference stands for, and any other schema as it is. */
type Expand = (schema: JsonObject) => JsonObject

/** One of TypeScript's own generic types, applied. What is not understood allows more, never less. */
export function applyUtility(
  name: string,
  [first = {}, second = {}]: JsonObject[],
  expand: Expand,
): JsonObject {
  switch (name) {
    case 'Array':
    case 'ReadonlyArray':
      return { type: 'array', items: first }
    case 'Record':
      return objectWith([], second)
    case 'Readonly':
    case 'NonNullable':
    case 'Exclude':
    case 'Extract':
      return first
    case 'Partial':
    case 'Required':
      return mapMembers(first, expand, (members) =>
        members.map(([key, schema]) => [key, schema, name === 'Required']),
      )
    case 'Pick':
    case 'Omit': {
      const keys = choicesOf(expand(second))
      return mapMembers(first, expand, (members) =>
        members.filter(([key]) => keys && keys.includes(key) === (name === 'Pick')),
      )
    }
    default:
      return {}
  }
}

/** `T['key']`. */
export function memberOf(object: JsonObject, key: JsonObject, expand: Expand): JsonObject {
  const keys = choicesOf(expand(key)) ?? []
  const anyOf: unknown[] = []
  mapMembers(object, expand, (members) => {
    anyOf.push(...members.filter(([name]) => keys.includes(name)).map(([, schema]) => schema))
    return members
  })
  return anyOf.length > 0 ? { anyOf } : {}
}

function mapMembers(schema: JsonObject, expand: Expand, change: (members: Member[]) => Member[]): JsonObject {
  const expanded = expand(schema)
  const keyword = ['allOf', 'anyOf'].find((name) => name in expanded)
  if (keyword)
    return { [keyword]: listOf(expanded[keyword]).map((part) => mapMembers(objectOf(part), expand, change)) }
  if (expanded.type !== 'object') return expanded
  const required = namesOf(expanded.required)
  const members = Object.entries(objectOf(expanded.properties)).map(([name, inner]): Member => [
    name,
    inner,
    required.includes(name),
  ])
  return objectWith(change(members), expanded.additionalProperties)
}
