import { isObject, type JsonObject } from '../../core/json.ts'
import { listOf } from './keywords.ts'
import type { Resolver } from './resolver.ts'
import { forEachSubschema } from './walk.ts'

const maxNesting = 200
const maxSubschemas = 20_000

/** A schema that is too large to read, though it may well be valid. */
export class PastLimit extends Error {}

export function checkSize(root: unknown): void {
  let count = 0
  forEachSubschema(root, (_schema, location) => {
    if (location.length > maxNesting)
      throw new PastLimit(`the schema nests more than ${maxNesting} keys deep`)
    if (++count > maxSubschemas) throw new PastLimit(`the schema has more than ${maxSubschemas} subschemas`)
  })
}

/** Refuses references that would make the validation of one value endless, or all but endless. */
export function checkReferences(root: unknown, resolver: Resolver): void {
  const weights = new Map<JsonObject, number | 'open'>()
  function weigh(schema: unknown, via: unknown): number {
    if (!isObject(schema)) return 0
    const known = weights.get(schema)
    if (known === 'open') throw new Error(`the reference ${String(via)} leads back to itself`)
    if (known !== undefined) return known
    weights.set(schema, 'open')
    const target = '$ref' in schema ? resolver.target(schema) : undefined
    const combined = [schema.allOf, schema.anyOf, schema.oneOf].flatMap(listOf)
    const parts = [target, schema.not, schema.if, ...combined]
    const weight = parts.reduce<number>((sum, part) => sum + weigh(part, schema.$ref ?? via), 1)
    if (weight > maxSubschemas)
      throw new PastLimit(`its references apply more than ${maxSubschemas} subschemas to one value`)
    weights.set(schema, weight)
    return weight
  }
  forEachSubschema(root, (schema) => weigh(schema, '#'))
}
