import type { Field } from '../../core/inputs.ts'
import { namesKey, namesOldText, namesNewText } from '../../lexicon/fields.ts'
import { glossed as spelt } from '../../lexicon/glossary.ts'

export { spelt }

/** Whether it says which record is meant, more than what the record holds. */
export function isKey(field: Field): boolean {
  return namesKey.test(spelt(field))
}

/** Whether it holds the text that an editing skill looks for and replaces. */
export function isSoughtText(field: Field, all: readonly Field[]): boolean {
  return (
    field.role === 'text' &&
    namesOldText.test(spelt(field)) &&
    all.some((other) => namesNewText.test(spelt(other)))
  )
}
