import { isObject, type JsonObject, placeOf } from '../../../harness/core/json.ts'
import { didYouMean } from '../../../harness/evidence/did-you-mean.ts'
import { namesOf, objectOf } from '../../../harness/schema/reading/keywords.ts'
import { matches } from '../../../harness/schema/reading/patterns.ts'
import type { Draft } from '../codes.ts'
import type { CompiledSkill } from '../subject.ts'

export function* requiredUndeclared({ places }: CompiledSkill): Generator<Draft> {
  for (const { path, schemas } of places) {
    const declared = new Set(schemas.flatMap(({ properties }) => Object.keys(objectOf(properties))))
    for (const name of new Set(schemas.flatMap(({ required }) => namesOf(required)))) {
      if (declared.has(name) || schemas.some((schema) => coversAsMap(schema, name))) continue
      const place = placeOf([...path, name])
      yield {
        code: 'required-undeclared',
        place,
        message: `"${place}" is required, but no such property is declared.${didYouMean(name, [...declared])}`,
      }
    }
  }
}

/** A map declares its values once, for every key: zod writes a record with listed keys so. */
function coversAsMap(schema: JsonObject, name: string): boolean {
  const { additionalProperties, patternProperties, properties } = schema
  if (isObject(additionalProperties) && Object.keys(objectOf(properties)).length === 0) return true
  return Object.keys(objectOf(patternProperties)).some((pattern) => matches(pattern, name))
}
