// Arguments that need no other call.
import { basename, extname } from 'node:path'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { isObject, valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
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

function respelt(
  inputs: SkillInputs,
  args: JsonObject,
  role: Field['role'],
  change: (text: string) => string,
): JsonObject {
  return inputs.fields.reduce((current, field) => {
    const value = valueAt(current, field.path)
    if (field.role !== role || typeof value !== 'string') return current
    return inputs.withField(current, field.path, change(value)) ?? current
  }, args)
}

/** Other spellings, for a skill that has refused our usual ones. */
export function lastResorts(inputs: SkillInputs, base: JsonObject): JsonObject[] {
  // Some validators refuse `.invalid`. `.example` is reserved too, and never resolves.
  const addressed = respelt(inputs, base, 'email', (text) => text.replace(/\.invalid$/, '.example'))
  const named = respelt(
    inputs,
    addressed,
    'path',
    (path) => `skillgate-${basename(path, extname(path)).replace(/\W/g, '-')}${extname(path)}`,
  )
  const numeric = respelt(inputs, addressed, 'text', (text) =>
    text.startsWith('sample') ? '987654321' : text,
  )
  return [addressed, named, numeric].filter((args) => args !== base)
}
