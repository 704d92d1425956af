// What to try next, going by a refusal.
import { basename } from 'node:path'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { isObject, valueAt, type JsonObject } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import {
  alternatively,
  listSeparator,
  offersValues,
  wantsAnyField,
  wantsSmallerNumber,
} from '../../lexicon/failures.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { namesLater } from '../../lexicon/meanings.ts'
import { isScalar } from '../../schema/fields.ts'
import { isLinked, withScalar, type Attempt } from './attempt.ts'

const maxOffers = 4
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
    return missing.filter(
      ({ name }) =>
        said.includes(` ${wordsOf(name).join(' ')} `) || (/\p{Lo}/u.test(name) && text.includes(name)),
    )
  }
  const start = refusal.slice(0, 400)
  const words = new Set(wordsOf(start))
  const hinted = missing.filter(
    ({ name }) => wantsAnyField.test(start) || words.has(wordsOf(name).at(-1) ?? ''),
  )
  const groups = [...start.split(alternatively).map(namedIn), ...hinted.map((field) => [field])]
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
  const isEnd = (field: Field): boolean =>
    namesLater.test(glossed(field)) || /\b(?:last|stop)\b/.test(glossed(field))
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

const loneExtension = /(?<=^|[\s'"(*\p{Lo}])\.[a-z][a-z\d]{1,7}\b/gu
const quotedValue = /(?<!\w)['"`]([^'"`]{1,80})['"`](?!\w|:)/g

function valuesOfferedIn(refusal: string): string[] {
  const [, english, chinese] = offersValues.exec(refusal.replaceAll('\\"', '"')) ?? []
  const offer = english ?? chinese ?? ''
  const quoted = [...offer.matchAll(quotedValue)].map(([, value = '']) => value)
  const listed = offer
    .replace(/^[^:]{0,30}: /, '')
    .split(listSeparator)
    .map((item) => item.trim().replace(/^['`]|['`]?\.?$/g, ''))
    .filter((item) => /^\S{1,80}$/.test(item))
  const extensions = refusal.match(loneExtension) ?? []
  return [...new Set([...extensions, ...quoted.slice(0, 2), ...listed])].slice(0, maxOffers)
}

/** The last attempt with the values that its refusal offers. */
export function* offeredAttempts(inputs: SkillInputs, last: Attempt, refusal: string): Iterable<Attempt> {
  const offered = valuesOfferedIn(refusal)
  const sentIn = ({ path }: Field): string => String(valueAt(last.args, path))
  const withOffer = (attempt: Attempt, field: Field, offer: string | undefined): Attempt => {
    if (offer === undefined) return attempt
    const { path, role } = field
    const isExtension = role === 'path' && /^\*?\.?[a-z\d]{1,8}$/.test(offer)
    const value = isExtension ? sentIn(field).replace(/(?:\.\w+)?$/, offer.replace(/^\W*/, '.')) : offer
    return { ...attempt, args: withScalar(inputs, attempt.args, path, value) ?? attempt.args }
  }
  const open = inputs.fields.filter(
    (field) => isScalar(field) && valueAt(last.args, field.path) !== undefined,
  )
  const blamed = open.filter(
    (field) => refusal.toLowerCase().includes(field.name.toLowerCase()) || refusal.includes(sentIn(field)),
  )
  const oneField = (blamed.length > 0 ? blamed : open)
    .slice(0, 2)
    .flatMap((field) => offered.map((value) => withOffer(last, field, value)))
  // A pair such as `from` and `to` is refused one field at a time.
  const allMadeUp = open
    .filter((field) => sentIn(field).startsWith('sample'))
    .reduce((attempt, field, at) => withOffer(attempt, field, offered[at] ?? offered[0]), last)
  yield* [...oneField, allMadeUp].filter(({ args }) => args !== last.args)
}
