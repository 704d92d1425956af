import type { EarlierCall } from '../../core/finding.ts'
import type { SkillInputs } from '../../core/inputs.ts'
import { placeOf, type JsonObject, type Path } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import type { NamedValue } from '../affinity.ts'

/** A value that a successful call took or returned, and where it came from. */
export interface KnownValue extends NamedValue {
  /** This run created it, or the user's case gave it. */
  ours: boolean
  /** The calls that made it, the last being the one it came from. */
  madeBy: EarlierCall[]
  /** Calling its skill again has been seen to give another like it. */
  remakable?: boolean
}

/** A field that holds a value from another call. */
export interface Link {
  path: Path
  known: KnownValue
}

/** Arguments worth trying, and what they need. */
export interface Attempt {
  args: JsonObject
  links: Link[]
  /** Skills that must have been called since the library started, as a sign-in must, though it takes nothing of theirs. */
  after?: Skill[]
  /** A file or folder to put in `{scratch}` first, at the path that this field holds. */
  placed?: { path: Path; kind: 'file' | 'folder' }
}

export const plain = (args: JsonObject): Attempt => ({ args, links: [] })

/** Whether the value at this path comes from another call. */
export function isLinked({ links }: Attempt, path: Path): boolean {
  return links.some((link) => placeOf(link.path) === placeOf(path))
}

/** Sets a field, as a number or as text, whichever its schema takes. */
export function withScalar(
  inputs: SkillInputs,
  args: JsonObject,
  path: Path,
  value: string | number,
): JsonObject | undefined {
  const respelt =
    typeof value === 'number' ? String(value) : /^\d{1,15}$/.test(value) ? Number(value) : undefined
  return (
    inputs.withField(args, path, value) ??
    (respelt === undefined ? undefined : inputs.withField(args, path, respelt))
  )
}
