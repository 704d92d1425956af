import { type JsonObject, placeOf } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import {
  choicesOf,
  hasType,
  isJsonType,
  namesOf,
  numberOf,
} from '../../../harness/schema/reading/keywords.ts'
import type { Draft } from '../codes.ts'
import type { CompiledSkill } from '../subject.ts'

const bounds = [
  ['minimum', 'maximum'],
  ['exclusiveMinimum', 'maximum'],
  ['minimum', 'exclusiveMaximum'],
  ['exclusiveMinimum', 'exclusiveMaximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const

export function* impossibleFields({ places, validator }: CompiledSkill): Generator<Draft> {
  for (const { path, certain } of places) {
    const clash = certain.map((schema) => contradiction(validator.resolver.resolve(schema))).find(Boolean)
    const place = placeOf(path)
    if (clash)
      yield {
        code: 'impossible-field',
        place,
        message: `Nothing fits ${place || 'the arguments'}: ${clash}.`,
      }
  }
}

function contradiction(schema: JsonObject): string | undefined {
  for (const [lower, upper] of bounds) {
    const [least, most] = [numberOf(schema[lower], -Infinity), numberOf(schema[upper], Infinity)]
    if (least > most || (least === most && `${lower}${upper}`.includes('exclusive')))
      return `${lower} is ${least} and ${upper} is ${most}`
  }
  const types = namesOf(schema.type).filter(isJsonType)
  const choices = choicesOf(schema)
  if (types.length > 0 && choices?.every((choice) => !types.some((type) => hasType(choice, type))))
    return `none of ${preview(choices)} has the type ${types.join(' or ')}`
  return undefined
}
