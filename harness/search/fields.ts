import type { Field } from '../core/inputs.ts'
import type { Path } from '../core/json.ts'
import { glossed } from '../lexicon/glossary.ts'
import { namesExcerpt } from '../lexicon/search.ts'
import type { Draft, Link } from './types.ts'

export const startsWith = (path: Path, start: Path): boolean => start.every((step, at) => step === path[at])
export const takesText = ({ types, schema }: Field): boolean =>
  types.includes('string') && !schema.enum && !('const' in schema)
export const takesNumber = ({ types }: Field): boolean =>
  types.includes('integer') || types.includes('number')
export const isOpenObject = ({ types, schema }: Field): boolean =>
  types.includes('object') && Object.keys(schema.properties ?? {}).length === 0

/** The values of a field that has few. */
export function choicesOf({ types, schema }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum
  return types.includes('boolean') ? [true, false] : []
}

export const linkAt = ({ links }: Draft, { path }: Pick<Field, 'path'>): Link | undefined =>
  links.find(({ at }) => at.join() === path.join())

export const takesExcerpt = (field: Field): boolean =>
  takesText(field) && field.role === 'text' && namesExcerpt.test(glossed(field))
