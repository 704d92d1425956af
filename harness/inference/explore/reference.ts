import type { EarlierCall } from '../../core/finding.ts'
import type { Skill } from '../../core/skill.ts'
import { recordKey } from '../../lexicon/keys.ts'
import { nounsOf, parseKey } from '../names.ts'
import type { ExtractedValue } from '../extraction.ts'

/** A value that a successful call took or returned. */
export interface Reference extends Pick<ExtractedValue, 'key' | 'value' | 'path'>, Naming {
  skill: Skill
  from: 'arguments' | 'result'
  /** This run created it, or the user's case gave it. */
  ours: boolean
  /** The calls that made it, the last being the one it came from. */
  madeBy: EarlierCall[]
  /** Calling its skill again has been seen to give another like it. */
  remakable?: boolean
}

/** What a value is, going by the names around it. */
interface Naming {
  /** The last word of its key. */
  head: string
  /** What it may belong to: `tasks[0].id` from `create_plan` may be a task's or a plan's. */
  nouns: string[]
  /** What it most likely belongs to: there, a task. */
  kind: string[]
}

export const overlap = (a: readonly string[], b: readonly string[]): boolean =>
  a.some((word) => b.includes(word))

export function namingOf(
  skill: Skill,
  { key, value, path }: ExtractedValue,
  from: Reference['from'],
): Naming {
  const { head, nouns } = parseKey(key)
  const subject = nounsOf(skill)
  if (nouns.length > 0) return { head, nouns, kind: nouns }
  // `{ visit: 7 }` from `book_visit` is a visit's id.
  if (from === 'result' && subject.includes(head) && /^[\w-]*\d[\w-]*$/.test(String(value)))
    return { head: 'id', nouns: [head], kind: [head] }
  const parents = path
    .slice(0, -1)
    .flatMap((step) => (typeof step === 'string' && step !== key ? parseKey(step).head : []))
    .filter((word) => !recordKey.test(word))
  return { head, nouns: [...parents, ...subject], kind: parents.length > 0 ? parents.slice(-1) : subject }
}
