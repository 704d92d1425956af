import type { Field, SkillInputs } from '../core/inputs.ts'
import type { Skill } from '../core/skill.ts'
import { creates, looksReadOnly, wordsFor } from '../inference/effects.ts'
import { nounsOf } from '../inference/names.ts'
import { glossed } from '../lexicon/glossary.ts'
import { namesOperation } from '../lexicon/search.ts'
import { verbs } from '../lexicon/verbs.ts'
import { marksIn } from './marks.ts'

/** A skill, or one value of the field that picks what it does. Each is searched by itself. */
export interface Operation {
  name: string
  selector?: { field: Field; value: string }
  /** Going by its name, which only decides what is tried, and when. */
  effect: 'creates' | 'reads' | 'changes' | 'deletes'
  nouns: string[]
}

export function selectorOf({ fields }: SkillInputs): Field | undefined {
  return fields.find(({ name, path, types, schema, required }) => {
    // A free `method` mostly picks a way to compute.
    const picks = schema.enum || (required && name !== 'method')
    return path.length === 1 && types.includes('string') && picks && namesOperation.test(glossed({ name }))
  })
}

export const mayNameOperation = (value: unknown): value is string =>
  typeof value === 'string' && /^[\p{L}_.-]{2,30}$/u.test(value) && marksIn(value).length === 0

function effectOf(skill: Skill): Operation['effect'] {
  if (looksReadOnly(skill)) return 'reads'
  if (wordsFor(skill).some((word) => verbs.destroys.has(word) || verbs.deletes.has(word))) return 'deletes'
  return creates(skill) ? 'creates' : 'changes'
}

export function operationOf(skill: Skill, selector?: Operation['selector']): Operation {
  if (!selector) return { name: skill.name, effect: effectOf(skill), nouns: nounsOf(skill) }
  const annotations = { readOnlyHint: skill.annotations.readOnlyHint || undefined }
  const named = { ...skill, name: selector.value, description: '', effect: undefined, annotations }
  const nouns = [...nounsOf(skill), ...nounsOf(named)]
  return { name: `${skill.name} ${selector.value}`, selector, effect: effectOf(named), nouns }
}
