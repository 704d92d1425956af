import type { Field, SkillInputs } from '../core/inputs.ts'
import type { JsonObject } from '../core/json.ts'
import { glossed } from '../lexicon/glossary.ts'
import { namesConsent } from '../lexicon/meanings.ts'

/** Whether it takes one text or number, and not from a fixed list. */
export function isScalar({ types, schema }: Field): boolean {
  return !schema.enum && types.some((type) => type === 'string' || type === 'integer' || type === 'number')
}

const isConfirmation = (field: Field): boolean =>
  field.path.length === 1 && field.types.includes('boolean') && namesConsent.test(glossed(field))

/** The arguments with every confirmation given. */
export function confirmed(inputs: SkillInputs, args: JsonObject): JsonObject {
  return inputs.fields
    .filter(isConfirmation)
    .reduce((current, { path }) => inputs.withField(current, path, true) ?? current, args)
}
