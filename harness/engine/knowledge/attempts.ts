import { basename } from 'node:path'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { isObject, valueAt, type JsonObject, type Path } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { looksDestructive } from '../../evidence/destructive.ts'
import { creates, nounsOf, parseKey } from '../../evidence/names.ts'
import { strongMatch, type Pool, type Reference } from './pool.ts'

/** Arguments worth trying, and what they need. */
export interface Attempt {
  args: JsonObject
  links: { path: Path; reference: Reference }[]
  /** A file or folder to put in `{scratch}` first, at the path that this field holds. */
  placed?: { path: Path; kind: 'file' | 'folder' }
}

const plausibleCount = 6
const maxLinkedRanks = 4
const maxMakers = 6
const maxSuggestions = 4

export const plain = (args: JsonObject): Attempt => ({ args, links: [] })
const isScalar = ({ types, schema }: Field): boolean =>
  !schema.enum && types.some((type) => ['string', 'integer', 'number'].includes(type))

/** Sets a field, as a number or as text, whichever its schema takes. */
export function withReference(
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

/** With every confirmation given: the skill was allowed, and what it acts on is ours. */
function confirmed(inputs: SkillInputs, args: JsonObject): JsonObject {
  const switches = inputs.fields.filter(
    ({ name, types, path }) =>
      path.length === 1 && types.includes('boolean') && /confirm|approved|sure/i.test(name),
  )
  return switches.reduce((current, { path }) => inputs.withField(current, path, true) ?? current, args)
}

/** The declaration's examples, then plausible values. */
export function* directAttempts(skill: Skill, inputs: SkillInputs): Iterable<Attempt> {
  const namesOutsideThings = inputs.fields.some(({ role }) => !['text', 'time', 'other'].includes(role))
  if (!mayWrite(skill) || !namesOutsideThings) {
    const inSchema =
      isObject(skill.inputSchema) && Array.isArray(skill.inputSchema.examples)
        ? skill.inputSchema.examples
        : []
    yield* [...skill.examples, ...inSchema]
      .filter((example) => inputs.isValid(example))
      .slice(0, 3)
      .map(plain)
  }
  const [first] = inputs.plausible(1)
  if (!first) return
  yield plain(first)
  const others = inputs.plausible(plausibleCount)
  yield* others.slice(1).map(plain)
  yield* others.slice(0, 2).map((args) => plain(confirmed(inputs, args)))
}

/** `base` with one more field at a time, for the first few that it lacks. */
export function withEachOptionalField(inputs: SkillInputs, base: JsonObject): JsonObject[] {
  const [, full = {}] = inputs.plausible(2)
  return Object.entries(full)
    .filter(([name, value]) => base[name] === undefined && typeof value !== 'boolean')
    .slice(0, maxSuggestions)
    .map(([name, value]) => inputs.withField(base, [name], value))
    .filter((args) => args !== undefined)
}

/** Arguments that hold values from other calls. With `onlyStrong`, just the likeliest such attempt. */
export function* linkedAttempts(
  skill: Skill,
  inputs: SkillInputs,
  pool: Pool,
  base: JsonObject,
  onlyStrong: boolean,
): Iterable<Attempt> {
  const choices = inputs.fields
    .filter(
      (field) =>
        isScalar(field) &&
        (valueAt(base, field.path) !== undefined || (field.role === 'id' && field.path.length === 1)),
    )
    .slice(0, 24)
    .map((field) => ({ field, candidates: pool.candidates(skill, field) }))
    .filter(({ candidates }) => candidates.length > 0)
  const firstPath = choices.find(({ field }) => field.role === 'path')?.field
  const pointsAtSomething = (field: Field): boolean =>
    creates(skill)
      ? field.role === 'id' && parseKey(field.name).nouns.length > 0
      : field.role === 'id' || field === firstPath || /name|key/i.test(field.name)

  const link = (rank: number, chosen: (field: Field, score: number) => boolean, maker?: Skill): Attempt => {
    const attempt = plain(confirmed(inputs, base))
    for (const { field, candidates } of choices) {
      const unused = candidates.filter(
        ({ reference, score }) =>
          chosen(field, score) &&
          (!maker || reference.skill === maker) &&
          !attempt.links.some((other) => other.reference.value === reference.value),
      )
      const { reference } = unused[Math.min(rank, unused.length - 1)] ?? {}
      const args = reference && withReference(inputs, attempt.args, field.path, reference.value)
      if (!args) continue
      attempt.args = args
      attempt.links.push({ path: field.path, reference })
    }
    return attempt
  }
  const strong = (field: Field, score: number): boolean => score >= strongMatch && pointsAtSomething(field)
  const strategies = [
    strong,
    (field: Field) => field.required && (field.role === 'id' || field === firstPath),
    (field: Field, score: number) =>
      field.required && score >= 1 && (field.role !== 'path' || field === firstPath),
    (field: Field) => field.required && (field.role !== 'path' || field === firstPath),
  ]
  for (let rank = 0; rank < (onlyStrong ? 1 : maxLinkedRanks); rank++) {
    yield* (onlyStrong ? [strong] : strategies)
      .map((chosen) => link(rank, chosen))
      .filter(({ links }) => links.length > 0)
    if (rank > 0 || onlyStrong) continue
    // What one call took and gave belongs together: a file and its sheet, a project and its task.
    const makers = new Set(
      choices.flatMap(({ candidates }) => candidates.map(({ reference }) => reference.skill)),
    )
    const isKin = (maker: Skill): number =>
      Number(nounsOf(maker).some((noun) => nounsOf(skill).includes(noun)))
    const fits = (field: Field, score: number): boolean =>
      score >= strongMatch &&
      (pointsAtSomething(field) || field.required) &&
      (field.role !== 'path' || field === firstPath)
    yield* [...makers]
      .sort((a, b) => isKin(b) - isKin(a))
      .slice(0, 3 * maxMakers)
      .map((maker) => link(0, fits, maker))
      .filter(({ links }) => links.length > 0)
      .slice(0, maxMakers)
  }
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

/** Where a refusal names one of our files: the same arguments, with a sample there. */
export function* fileAttempts(inputs: SkillInputs, last: Attempt, refusal: string): Iterable<Attempt> {
  const field = inputs.fields.find(({ role, path }) => {
    const value = valueAt(last.args, path)
    const isLinked = last.links.some((link) => link.path === path)
    return role === 'path' && !isLinked && typeof value === 'string' && refusal.includes(basename(value))
  })
  if (field && last.links.length > 0 && !last.placed)
    yield { ...last, placed: { path: field.path, kind: 'file' } }
}

/** Values that a refusal offers. What a writing skill lists as available may be existing data, so it is not taken. */
export function* suggestedAttempts(
  skill: Skill,
  inputs: SkillInputs,
  last: Attempt,
  refusal: string,
): Iterable<Attempt> {
  const offer = mayWrite(skill)
    ? /(?:must be one of|(?:supported \w+|valid (?:values|options|units|formats|types))(?: are)?|e\.g\.|for example|such as|like)[:,]? (.{1,300})/i
    : /(?:one of|available|valid|known|supported|allowed|e\.g\.|example|such as|like|try|did you mean)[^:'"`\n]{0,30}?[:, ] ?(.{1,300})/i
  const offered = looksDestructive(skill) ? undefined : offer.exec(refusal.replaceAll('\\"', '"'))?.[1]
  if (!offered) return
  const quoted = [...offered.matchAll(/(?<!\w)['"`]([^'"`]{1,80})['"`](?!\w|:)/g)].map(
    ([, value]) => value ?? '',
  )
  const listed = offered
    .replace(/^[^:]{0,30}: /, '')
    .split(/, | or |\. |[()[\]"}]/)
    .map((item) => item.trim().replace(/\.$/, ''))
  const values = [...quoted.slice(0, 2), ...listed.filter((item) => /^\S{1,80}$/.test(item))].slice(
    0,
    maxSuggestions,
  )
  const free = inputs.fields.filter(
    (field) =>
      isScalar(field) &&
      valueAt(last.args, field.path) !== undefined &&
      (!mayWrite(skill) || ['text', 'time', 'other'].includes(field.role)),
  )
  const blamed = free.filter(
    ({ name, path }) =>
      refusal.toLowerCase().includes(name.toLowerCase()) ||
      refusal.includes(String(valueAt(last.args, path))),
  )
  for (const { path } of (blamed.length > 0 ? blamed : free).slice(0, 2)) {
    for (const value of values) {
      const args = withReference(inputs, last.args, path, value)
      if (args) yield { ...last, args }
    }
  }
  // A pair such as `from` and `to` is refused one field at a time.
  const madeUp = free.filter(({ path }) => String(valueAt(last.args, path)).startsWith('sample'))
  const args = madeUp.reduce(
    (current, { path }, at) =>
      withReference(inputs, current, path, values[at] ?? values[0] ?? 'sample') ?? current,
    last.args,
  )
  if (madeUp.length > 1 && values.length > 0) yield { ...last, args }
}
