import type { Field } from '../../core/inputs.ts'
import { namesKey, namesOldText, namesNewText } from '../../lexicon/fields.ts'
import { glossed } from '../../lexicon/glossary.ts'

/** Whether it says which record is meant, more than what the record holds. */
export function isKey(field: Field): boolean {
  return namesKey.test(glossed(field))
}

/** The field with the text that an editing skill looks for and replaces. */
export function soughtText(fields: readonly Field[]): Field | undefined {
  return fields.some((field) => namesNewText.test(glossed(field)))
    ? fields.find((field) => field.role === 'text' && namesOldText.test(glossed(field)))
    : undefined
}
