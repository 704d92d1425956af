import type { Field } from '../../core/inputs.ts'
import { isObject, parseJson, valueAt, withValueAt, type JsonObject } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { namesRecord } from '../../lexicon/fields.ts'
import { findRawError } from '../../oracle/raw-errors.ts'
import { blameOf, wasFound, type Blame } from '../blame.ts'
import { choicesOf, isOpenObject, linkAt, takesExcerpt, takesNumber, takesText } from '../fields.ts'
import { marksIn } from '../marks.ts'
import type { Mutator } from '../mutator.ts'
import { holdsRecord, resized, slotsOf, type Slot } from '../slots.ts'
import type { Draft, Entry } from '../types.ts'
import { blocksIn } from '../values/descriptions.ts'
import { likely } from '../values/dictionary.ts'
import { everyForm, everyType } from '../values/forms.ts'
import { choicesIn } from '../values/harvest.ts'
import { withConstant } from './clues.ts'
import { satisfying, withKeys } from './comparisons.ts'
import { withEachFile, withSampleFile } from './files.ts'
import { pickToken, withEachSource } from './links.ts'

const maxOffered = 16

/** The field filled with a value that the library knows, or else with a new one. */
export function supply(mutator: Mutator, draft: Draft | undefined, field: Field): Draft | undefined {
  const token = pickToken(mutator, field, likely + 1)
  return (token && mutator.link(draft, field, token)) ?? mutator.fill(draft, field)
}

/** JSON in a string, without each of the keys that a refusal names. */
function* withoutNamedKeys(
  mutator: Mutator,
  draft: Draft,
  field: Field,
  said: string,
): Generator<Draft | undefined> {
  const text = valueAt(draft.args, field.path)
  const held = typeof text === 'string' && /^[[{]/.test(text) ? parseJson(text) : undefined
  const record: unknown = Array.isArray(held) ? held[0] : held
  if (!isObject(record)) return
  for (const key of Object.keys(record).filter((name) => said.includes(` ${wordsOf(name).join(' ')} `))) {
    const rest = withValueAt(record, [key], undefined)
    yield mutator.put(draft, field, JSON.stringify(Array.isArray(held) ? [rest] : rest))
  }
}

/** Where the refusal repeats a value or a key, known values of the kind that it speaks of: "No column x" gets columns. */
function* withKindsNamed(
  mutator: Mutator,
  draft: Draft,
  field: Field,
  said: string,
): Generator<Draft | undefined> {
  const sent = valueAt(draft.args, field.path)
  const [key, held] = (isOpenObject(field) && Object.entries(sent ?? {})[0]) || [sent]
  if (typeof key !== 'string' || field.role === 'path' || !said.includes(` ${wordsOf(key).join(' ')} `))
    return
  const kinds = mutator.shared.dictionary.sources.filter(({ naming: { head, nouns }, tokens }) => {
    const kind = namesRecord.test(head) ? nouns.at(-1) : head
    return tokens[0]!.origin !== 'refusal' && (said.includes(` ${kind} `) || said.includes(` ${kind}s `))
  })
  for (const token of kinds.slice(0, 2).flatMap(({ tokens }) => tokens.slice(-2)))
    yield held === undefined
      ? mutator.link(draft, field, token)
      : mutator.put(draft, field, { [token.value]: held })
}

/** For free-form objects: the keys that a refusal quotes, and other types for the values that were put in last. */
function* openRepairs(
  mutator: Mutator,
  refused: Entry,
  { text, suspects }: Blame,
): Generator<Draft | undefined> {
  const quoted = [...text.matchAll(/(?<=['"`“])\w+(?=['"`”])/g)].map(([key]) => key)
  // A refusal that repeats the value of another field is about that.
  const isOther = ({ isOpen, value }: Slot): boolean =>
    !isOpen && marksIn(value).some((mark) => typeof value === 'string' && text.includes(mark))
  const slots = suspects.some(isOther) ? [] : slotsOf(mutator, refused)
  const isUntyped = ({ isOpen, value, field }: Slot): boolean =>
    isOpen && typeof value === 'string' && (field.path.length === 1 || typeof field.path.at(-1) === 'number')
  for (const slot of slots.filter(isUntyped).slice(0, 2))
    yield* [withKeys(mutator, slot, ['name']), slot.put(3)]
  for (const slot of slots.filter(holdsRecord).slice(-2)) {
    const record = slot.value as JsonObject
    const lacking = quoted.filter((key) => !JSON.stringify(record).includes(key))
    if (lacking.length > 0 && lacking.length < 8) yield withKeys(mutator, slot, lacking)
    const doubtful = Object.keys(record).filter((key) => key !== 'sample' && !wasFound(refused, record[key]))
    const isRepeated = (key: string): boolean => text.includes(String(record[key])) || quoted.includes(key)
    const groups = [doubtful.filter(isRepeated), doubtful.slice(-1), doubtful].filter(
      ({ length }) => length > 0,
    )
    for (const value of everyType)
      for (const keys of groups)
        yield slot.put({ ...record, ...Object.fromEntries(keys.map((key) => [key, mutator.marked(value)])) })
  }
}

/** The values that a refusal blames, each in every form that it might have to have. */
export function* inEveryForm(
  mutator: Mutator,
  refused: Entry,
  isFirstTry: (key: string) => boolean,
): Generator<Draft | undefined> {
  const { description } = mutator.skill
  const described = [...blocksIn(description), ...choicesIn(description).slice(0, maxOffered)]
  const [{ suspects }, all] = [blameOf(mutator, refused), slotsOf(mutator, refused)]
  for (const { field, value, put } of all.length === 1 ? all : suspects.slice(0, 1)) {
    const isFree = typeof value === 'string' && takesText(field) && !['id', 'path'].includes(field.role)
    if (isFree && isFirstTry(`${field.path.join()} ${field.name} ${refused.points?.length}`))
      yield* [...described, ...everyForm].map((text) => put(text))
  }
}

/** Calls that do what a refusal suggests: it names a field, repeats a value or lists those that would do. */
export function* repairsOf(
  mutator: Mutator,
  refused: Entry,
  hasWorked: boolean,
): Generator<Draft | undefined> {
  yield* satisfying(mutator, refused)
  const blame = blameOf(mutator, refused)
  const { text, said, names: isNamed, suspects: slots } = blame
  const stated = (text.match(/(?<![\w.])\d{1,9}(?![\w.])/g) ?? []).slice(0, 2).map(Number)
  yield* openRepairs(mutator, refused, blame)
  for (const slot of hasWorked ? [] : slots.slice(0, 2))
    if (slot.field.role !== 'id')
      yield* stated.filter((size) => size > 1).map((size) => resized(mutator, slot, size))
  const fields = mutator.fieldsOf(refused)
  const sentIn = ({ path }: Field): unknown => valueAt(refused.args, path)
  const present = fields.filter(
    (field) => sentIn(field) !== undefined && sentIn(field) !== mutator.shared.scratch,
  )
  const missing = fields.filter((field) => sentIn(field) === undefined && field.path.length === 1)
  const suspects = [
    ...new Set(slots.flatMap(({ field }) => present.filter(({ path }) => path.join() === field.path.join()))),
  ]
  const findsRecord = (field: Field): boolean =>
    [linkAt(refused, field)].some((link) => link && mutator.suits(link))
  const unsure = present.filter((field) => !findsRecord(field))
  const blamed = (suspects.length > 0 ? suspects : unsure.length > 0 ? unsure : present).slice(0, 4)

  const asked = missing.filter(isNamed)
  if (asked.length > 1)
    yield asked.reduce<Draft | undefined>((draft, field) => supply(mutator, draft, field) ?? draft, refused)
  for (const field of asked) yield* [supply(mutator, refused, field), mutator.fill(refused, field)]
  yield* withEachSource(mutator, refused, asked, new Set(), { least: 2, most: 2 })

  for (const field of present) yield* withoutNamedKeys(mutator, refused, field, said)

  const file = present.find(({ role }) => role === 'path')
  if (file && !hasWorked && present.some(takesExcerpt)) yield withSampleFile(mutator, refused, file, '.md')

  for (const field of hasWorked ? [] : present) yield* withKindsNamed(mutator, refused, field, said)

  const sent = present.map((field) => String(sentIn(field)))
  const offered = (findRawError(refused.outcome.text) ? [] : choicesIn(text)).filter(
    // A path or a long run of hex is where it failed, and differs from run to run.
    (word) =>
      !/\/|[\da-f]{12}/.test(word) &&
      !sent.some((value) => value.includes(word)) &&
      !fields.some(({ name }) => name === word),
  )
  for (const field of blamed
    .filter((one) => (takesText(one) && (one.role !== 'path' || !hasWorked)) || isOpenObject(one))
    .slice(0, 2)) {
    for (const value of offered.slice(0, suspects.length > 0 ? maxOffered : hasWorked ? 0 : 6)) {
      if (isOpenObject(field)) yield* withConstant(mutator, refused, field, value)
      else yield mutator.put(refused, field, value)
    }
  }
  // To mend what was broken on purpose would only lead back to the call that worked.
  if (hasWorked && blamed.some(({ path }) => path.join() === refused.changed?.join())) return
  yield* withEachSource(mutator, refused, blamed, new Set(), { least: 2, most: suspects.length > 0 ? 6 : 2 })
  for (const field of blamed) {
    if (field.role === 'path') yield* withEachFile(mutator, refused, field)
    else if (takesNumber(field)) yield* [1, 0, ...stated].map((value) => mutator.put(refused, field, value))
    else
      yield* choicesOf(field)
        .slice(0, 6)
        .map((value) => mutator.put(refused, field, value))
    if (suspects.includes(field)) yield mutator.remove(refused, field) ?? mutator.fill(refused, field)
  }
  if (suspects.length + asked.length === 0)
    for (const field of missing.slice(0, 6)) yield supply(mutator, refused, field)
}
