import type { Field } from '../../core/inputs.ts'
import { mapStrings, placeOf } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { withScalar, type Attempt, type KnownValue } from './attempt.ts'
import type { Pool } from './pool.ts'
import type { ExploreContext } from './producer.ts'

/** An attempt that taught something: how a skill succeeds, or one way in which it fails. */
export interface Lesson {
  skill: Skill
  attempt: Attempt
  ending: 'succeeded' | 'empty' | 'refused' | 'broke'
  /** For a success: the fields that must change for it to succeed again. */
  varying?: Field[]
}

/** What exploring one instance of the library taught. Every later instance of the run replays it. */
export interface Script {
  scratch: string
  lessons: Lesson[]
  /** The skills for which more exploring would find nothing new. */
  settled: Set<string>
  /** Those whose failures a suite has been given, which need not be brought about again. */
  judged: Set<string>
  /** For each read, arguments with the values that its refusal listed. */
  offered: Map<string, Attempt[]>
}

/** The lesson's attempt with this instance's paths and ids, or nothing while a value that it needs is not known. */
export function localAttempt(
  { scratch, inputs }: ExploreContext,
  pool: Pool,
  script: Script,
  { skill, attempt }: Pick<Lesson, 'skill' | 'attempt'>,
): Attempt | undefined {
  const moved = <Value>(value: Value): Value =>
    mapStrings(value, (text) => text.replaceAll(script.scratch, () => scratch))
  const local: Attempt = { ...attempt, args: moved(attempt.args), links: [] }
  for (const { path, known: old } of attempt.links) {
    const likeness = ({ ours, value, path: place }: KnownValue): number =>
      4 * Number(ours === old.ours) +
      2 * Number(value === moved(old.value)) +
      Number(placeOf(place) === placeOf(old.path))
    const isTaken = ({ value }: KnownValue): number =>
      Number(local.links.some((link) => link.known.value === value))
    const [known] = pool.like(old).toSorted((a, b) => isTaken(a) - isTaken(b) || likeness(b) - likeness(a))
    const args = known && withScalar(inputs(skill), local.args, path, known.value)
    if (!args) return undefined
    local.args = args
    local.links.push({ path, known })
  }
  return local
}
