import type { Field, SkillInputs } from '../core/inputs.ts'
import type { JsonObject } from '../core/json.ts'
import { wordsOf } from '../evidence/text.ts'

/** Whether it takes one text or number, and not from a fixed list. */
export function isScalar({ types, schema }: Field): boolean {
  return !schema.enum && types.some((type) => type === 'string' || type === 'integer' || type === 'number')
}

function isConfirmation({ name, types, path }: Field): boolean {
  const asks = wordsOf(name).some((word) => /^(?:confirm\w*|approved|sure)$/.test(word))
  return asks && path.length === 1 && types.includes('boolean')
}

/** The arguments with every confirmation given. */
export function confirmed(inputs: SkillInputs, args: JsonObject): JsonObject {
  return inputs.fields
    .filter(isConfirmation)
    .reduce((current, { path }) => inputs.withField(current, path, true) ?? current, args)
}
