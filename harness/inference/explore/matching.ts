import type { Field } from '../../core/inputs.ts'
import type { Skill } from '../../core/skill.ts'
import { creates } from '../effects.ts'
import { isIdentifier, nounsOf, parseKey } from '../names.ts'
import { overlap, type Reference } from './reference.ts'

/** The score of a name that matches, or of a path for a path. */
export const strongMatch = 3

/** Fields that name a thing without saying which kind. */
const pointers = /^(?:from|to|source|target|parent|query|q|search|keyword|term)$/

/** What a field is about: the nouns in its name, or for a bare `id` or `id_or_name` those in the skill's. */
export function nounsFor(skill: Skill, field: Field): string[] {
  const { nouns } = parseKey(field.name)
  return nouns.length === 0 || nouns.at(-1) === 'or' ? nounsOf(skill) : nouns
}

/** How well a value suits a field: 0 if not at all. */
export function scoreOf(
  field: Field,
  fieldNouns: readonly string[],
  reference: Reference,
  scratch: string,
): number {
  const { head, nouns } = parseKey(field.name)
  const names = isIdentifier(reference.head) || reference.head === 'name' || reference.head === 'title'
  const isPath = String(reference.value).startsWith(scratch)
  if (field.role === 'path' && isPath)
    return strongMatch + Number(head === reference.head) + Number(overlap(fieldNouns, reference.kind)) / 2
  const related = overlap(fieldNouns, reference.kind) ? 2 : Number(overlap(fieldNouns, reference.nouns))
  // A thing that another skill has added to, such as a cart with an item, gets further than a new one.
  const isFilled = reference.from === 'arguments' && reference.madeBy.length > 1 && creates(reference.skill)
  if (reference.key === field.name && isFilled && (nouns.length > 0 || !names)) return strongMatch + 2.5
  if (head === reference.head) return strongMatch + related
  if (names && reference.nouns.includes(head)) return strongMatch + (isIdentifier(reference.head) ? 1 : 0.5)
  if ((isIdentifier(head) || field.role === 'id') && isIdentifier(reference.head)) return 2 + related
  if (names && reference.nouns.some((noun) => head === noun + reference.head)) return strongMatch
  if (names && pointers.test(head)) return 1 + related / 2
  return field.role === 'text' &&
    reference.from === 'arguments' &&
    /^(?:content|text|body)$/.test(reference.head)
    ? 0.5
    : 0
}
