// The one judge of whether a value from one call suits a field of another. Names only order what is tried.
import { extname } from 'node:path'
import type { Field } from '../core/inputs.ts'
import type { Skill } from '../core/skill.ts'
import { namesContent, namesPointer, namesRecord } from '../lexicon/fields.ts'
import { recordKey } from '../lexicon/keys.ts'
import type { ExtractedValue } from './extraction.ts'
import { isIdentifier, nounsOf, overlap, parseKey } from './names.ts'

/** A value that a call took or returned, and what it is, going by the names around it. */
export interface NamedValue extends Pick<ExtractedValue, 'key' | 'value' | 'path'> {
  skill: Skill
  from: 'arguments' | 'result'
  /** The last word of its key. */
  head: string
  /** What it may belong to: `tasks[0].id` from `create_plan` may be a task's or a plan's. */
  nouns: string[]
  /** What it most likely belongs to: there, a task. */
  kind: string[]
}

export function named(
  skill: Skill,
  from: NamedValue['from'],
  { key, value, path }: Omit<ExtractedValue, 'holder'>,
): NamedValue {
  const { head, nouns } = parseKey(key)
  const subject = nounsOf(skill)
  const known = { key, value, path, skill, from, head }
  if (nouns.length > 0) return { ...known, nouns, kind: nouns }
  // `{ visit: 7 }` from `book_visit` is a visit's id.
  if (from === 'result' && subject.includes(head) && /^[\w-]*\d[\w-]*$/.test(String(value)))
    return { ...known, head: 'id', nouns: [head], kind: [head] }
  const parents = path
    .slice(0, -1)
    .flatMap((step) => (typeof step === 'string' && step !== key ? parseKey(step).head : []))
    .filter((word) => !recordKey.test(word))
  return { ...known, nouns: [...parents, ...subject], kind: parents.length > 0 ? parents.slice(-1) : subject }
}

export const isPath = ({ value }: Pick<NamedValue, 'value'>): boolean => /^\/[^\n]*[^/]$/.test(String(value))

/** The affinity of a name that matches, or of a path for a path. */
export const strongMatch = 3

/** What a field is about: the nouns in its name, or for a bare `id` or `id_or_name` those in the skill's. */
export function nounsFor(skill: Skill, field: Field): string[] {
  const { nouns } = parseKey(field.name)
  return nouns.length === 0 || nouns.at(-1) === 'or' ? nounsOf(skill) : nouns
}

/** How well a value suits a skill's field: 0 if not at all. */
export function affinity(skill: Skill, field: Field, offered: NamedValue): number {
  const { head } = parseKey(field.name)
  const nouns = nounsFor(skill, field)
  const isId = isIdentifier(offered.head)
  const names = isId || namesRecord.test(offered.head)
  if (field.role === 'path' && isPath(offered)) {
    // `read_pptx` wants what ends in .pptx.
    const isOfKind = [...nounsOf(skill), ...nouns].includes(extname(String(offered.value)).slice(1))
    return (
      strongMatch +
      Number(head === offered.head) +
      Number(overlap(nouns, offered.kind)) / 2 +
      2 * Number(isOfKind)
    )
  }
  const related = overlap(nouns, offered.kind) ? 2 : Number(overlap(nouns, offered.nouns))
  if (head === offered.head) return strongMatch + related
  if (names && offered.nouns.includes(head)) return strongMatch + (isId ? 1 : 0.5)
  if (isId && (isIdentifier(head) || field.role === 'id')) return 2 + related
  if (names && offered.nouns.some((noun) => head === noun + offered.head)) return strongMatch
  if (names && namesPointer.test(head)) return 1 + related / 2
  return field.role === 'text' && offered.from === 'arguments' && namesContent.test(offered.head) ? 0.5 : 0
}
