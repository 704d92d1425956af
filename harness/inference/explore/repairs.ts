import { basename } from 'node:path'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { isObject, valueAt, type JsonObject } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { wantsAnyField, wantsSmallerNumber } from '../../lexicon/failures.ts'
import { isLinked, type Attempt } from './attempt.ts'

const maxAdditions = 4
const modelCount = 8

/** The last attempt, changed in each way that its refusal points to. */
export function* repairedAttempts(inputs: SkillInputs, last: Attempt, refusal: string): Iterable<Attempt> {
  yield* withSampleFile(inputs, last, refusal)
  const changes = [
    ...withMissingFields(inputs, last.args, refusal),
    ...withSmallNumbers(inputs, last, refusal),
  ]
  yield* changes.map((args) => ({ ...last, args }))
}

/** `base` with one more field at a time, since a field that the schema makes optional may be needed all the same. */
export function withEachOptionalField(inputs: SkillInputs, base: JsonObject): JsonObject[] {
  const missing = missingFields(inputs, base).filter(({ path }) => path.length === 1)
  return filledIn(
    inputs,
    base,
    missing.map((field) => [field]),
  )
}

function withSampleFile(inputs: SkillInputs, last: Attempt, refusal: string): Attempt[] {
  if (last.links.length === 0 || last.placed) return []
  const field = inputs.fields.find(({ role, path }) => {
    const value = valueAt(last.args, path)
    return (
      role === 'path' &&
      !isLinked(last, path) &&
      typeof value === 'string' &&
      refusal.includes(basename(value))
    )
  })
  return field ? [{ ...last, placed: { path: field.path, kind: 'file' } }] : []
}

/** "Give section, or line_start and line_end" asks for either of two groups of fields. */
function withMissingFields(inputs: SkillInputs, args: JsonObject, refusal: string): JsonObject[] {
  const missing = missingFields(inputs, args)
  const namedIn = (text: string): Field[] => {
    const said = ` ${wordsOf(text).join(' ')} `
    return missing.filter(({ name }) => said.includes(` ${wordsOf(name).join(' ')} `))
  }
  const start = refusal.slice(0, 400)
  const words = new Set(wordsOf(start))
  const hinted = missing.filter(
    ({ name }) => wantsAnyField.test(start) || words.has(wordsOf(name).at(-1) ?? ''),
  )
  const groups = [...start.split(' or ').map(namedIn), ...hinted.map((field) => [field])]
  return filledIn(
    inputs,
    args,
    groups.filter((group) => group.length > 0),
  )
}

function missingFields(inputs: SkillInputs, args: JsonObject): Field[] {
  return inputs.fields.filter(
    ({ path, types }) =>
      !types.includes('boolean') &&
      valueAt(args, path) === undefined &&
      isObject(valueAt(args, path.slice(0, -1))),
  )
}

/** The arguments with plausible values in each group of fields. A field's default would change nothing. */
function filledIn(inputs: SkillInputs, args: JsonObject, groups: readonly Field[][]): JsonObject[] {
  const models = groups.length > 0 ? inputs.plausible(modelCount) : []
  const fill = (current: JsonObject, { path, schema }: Field): JsonObject => {
    const value = models
      .map((model) => valueAt(model, path))
      .find((value) => value !== undefined && value !== null && value !== schema.default)
    return value === undefined ? current : (inputs.withField(current, path, value) ?? current)
  }
  return groups
    .map((group) => group.reduce(fill, args))
    .filter((filled) => filled !== args)
    .slice(0, maxAdditions)
}

/** What the run has made is small, so a position in it must be near its start, counted from 0 or from 1. */
function withSmallNumbers(inputs: SkillInputs, last: Attempt, refusal: string): JsonObject[] {
  if (!wantsSmallerNumber.test(refusal) || (last.links.length === 0 && !last.placed)) return []
  const positions = inputs.fields.filter(
    ({ path, role }) =>
      role !== 'id' && typeof valueAt(last.args, path) === 'number' && !isLinked(last, path),
  )
  const isEnd = ({ name }: Field): boolean =>
    wordsOf(name).some((word) => /^(?:end|to|last|stop)$/.test(word))
  const spans = [
    [0, 1],
    [1, 1],
    [0, 0],
  ] as const
  return spans.map(([start, end]) =>
    positions.reduce((args, field) => {
      const value = isEnd(field) ? end : start
      return inputs.withField(args, field.path, value) ?? args
    }, last.args),
  )
}
