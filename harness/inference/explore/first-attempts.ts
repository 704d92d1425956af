import type { SkillInputs } from '../../core/inputs.ts'
import { isObject, valueAt, type JsonObject } from '../../core/json.ts'
import { type Skill } from '../../core/skill.ts'
import { confirmed } from '../../schema/fields.ts'
import { plain, type Attempt } from './attempt.ts'

const maxExamples = 3
const plausibleCount = 6

function examplesFor(skill: Skill, inputs: SkillInputs): JsonObject[] {
  const inSchema = valueAt(skill.inputSchema, ['examples'])
  return [...skill.examples, ...(Array.isArray(inSchema) ? inSchema : [])]
    .filter(isObject)
    .filter(inputs.isValid)
    .slice(0, maxExamples)
}

/** Arguments that need no other call. */
export function* directAttempts(skill: Skill, inputs: SkillInputs): Iterable<Attempt> {
  yield* examplesFor(skill, inputs).map(plain)
  // Most skills take the first, so the rest are made only when it has failed.
  yield* inputs.plausible(1).map(plain)
  const others = inputs.plausible(plausibleCount)
  yield* others.slice(1).map(plain)
  yield* others.slice(0, 2).map((args) => plain(confirmed(inputs, args)))
}

/** The same arguments, with something really there at their first path. */
export function* placedAttempts(inputs: SkillInputs, base: JsonObject): Iterable<Attempt> {
  const field = inputs.fields.find(
    ({ role, path }) => role === 'path' && typeof valueAt(base, path) === 'string',
  )
  if (!field) return
  for (const kind of ['file', 'folder'] as const)
    yield { args: confirmed(inputs, base), links: [], placed: { path: field.path, kind } }
}
