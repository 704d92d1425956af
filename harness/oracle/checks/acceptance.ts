import type { Violation } from '../../core/inputs.ts'
import { forEachLeaf, isObject, placeOf, valueAt } from '../../core/json.ts'
import { looksReadOnly } from '../../inference/effects.ts'
import { mayBeData } from '../../inference/subject-matter.ts'
import { countsFailures, asksForFailure } from '../../lexicon/answers.ts'
import { clamps } from '../../lexicon/descriptions.ts'
import { isTerse } from '../../lexicon/language.ts'
import { disguisedFailure } from '../disguised-failures.ts'
import type { Check, Subject } from './types.ts'

const truthWords = /^(?:true|false|yes|no|on|off|[01tfyn])$/i

function isCoercion(value: unknown, types: unknown[]): boolean {
  if (typeof value === 'object') return false
  const number = typeof value === 'string' && value.trim() === '' ? NaN : Number(value)
  return types.some(
    (type) =>
      type === 'string' ||
      (type === 'number' && Number.isFinite(number)) ||
      (type === 'integer' && Number.isInteger(number)) ||
      (type === 'boolean' && truthWords.test(String(value))),
  )
}

/** Leniency that loses nothing of what the caller meant. */
function isHarmless(
  args: unknown,
  { path, keyword, expected, schema }: Violation,
  { inputs }: Subject,
): boolean {
  if (path.length === 0 && !isObject(args)) return inputs.isValid({})
  if (keyword === 'additionalProperties' || keyword === 'unevaluatedProperties') return true
  const field = inputs.fields.find((known) => placeOf(known.path) === placeOf(path))
  // A strict schema lists an optional field as required and nullable.
  if (keyword === 'required') return schema.default !== undefined || field?.types.includes('null') === true
  const value = valueAt(args, path)
  if (value === null)
    return typeof path.at(-1) === 'string' && (!field?.required || schema.default !== undefined)
  if (keyword === 'minimum' || keyword === 'maximum') return clamps.test(String(schema.description))
  const listed = schema.enum ?? (keyword === 'const' ? [expected] : undefined)
  if (Array.isArray(listed))
    return (
      typeof value !== 'object' &&
      listed.some((item) => String(item).toLowerCase() === String(value).trim().toLowerCase())
    )
  return keyword === 'type' && isCoercion(value, [expected].flat())
}

/** pydantic declares a set as uniqueItems and drops repeats, so only an answer that still has them proves harm. */
function mayDropRepeats(args: unknown, { keyword, path }: Violation, answer: string): boolean {
  if (keyword !== 'uniqueItems') return false
  const items = valueAt(args, path)
  if (!Array.isArray(items)) return true
  const areWords = items.every((item) => typeof item === 'string' && item.length > 2)
  const spellings = [JSON.stringify(items), ...(areWords ? [items.join()] : [])]
  const squeeze = (text: string): string => text.replace(/\s/g, '')
  return !spellings.some((spelling) => squeeze(answer).includes(squeeze(spelling)))
}

/** A field with more to say than its name may say what becomes of a number beyond its bounds. */
function mayClamp({ keyword, schema }: Violation): boolean {
  return (keyword === 'minimum' || keyword === 'maximum') && !isTerse(schema.description)
}

/** Many libraries take a lone text for a list of one. Those that do not mean to go through its letters. */
function mayWrap(args: unknown, { keyword, path, expected }: Violation, answer: string): boolean {
  const value = valueAt(args, path)
  return (
    keyword === 'type' &&
    [expected].flat().includes('array') &&
    typeof value === 'string' &&
    answer.includes(value)
  )
}

/** A skill that takes a list may tell of each item in one answer, and is right to call that a success. */
function isItemised(args: unknown, answer: string, { skill }: Subject): boolean {
  const items: string[] = []
  forEachLeaf(args, (leaf, path) => path.some((step) => typeof step === 'number') && items.push(String(leaf)))
  const namesItem = looksReadOnly(skill) && items.some((item) => item.length > 3 && answer.includes(item))
  return namesItem || (items.length > 0 && countsFailures.test(answer))
}

const maxListedPlaces = 4
const listedPlaces = new WeakMap<Subject, Set<string>>()

/** A skill that checks next to nothing has one defect, not one for each of its fields. */
function isListed(place: string, subject: Subject): boolean {
  const places = listedPlaces.get(subject) ?? new Set()
  listedPlaces.set(subject, places)
  if (places.size < maxListedPlaces) places.add(place)
  return places.has(place)
}

export const acceptedInvalid: Check = ({ args, violation }, outcome, subject) => {
  if (!violation || outcome.kind !== 'ok' || isHarmless(args, violation, subject)) return undefined
  const place = placeOf(violation.path)
  const severity = mayDropRepeats(args, violation, outcome.text) ? 'warning' : undefined
  const failure = {
    code: 'invalid-accepted',
    what: 'accepted arguments that its schema forbids',
    severity,
    mayBeMeant: mayClamp(violation) || mayWrap(args, violation, outcome.text),
  } as const
  if (severity || isListed(place, subject)) return { ...failure, signature: place, place }
  return { ...failure, signature: '*', place: '*', what: `${failure.what}, in more fields than are listed` }
}

export const disguisedFailures: Check = ({ args, violation }, outcome, subject) => {
  const certainty = disguisedFailure(outcome)
  if (!certainty || subject.wasSent(outcome.text.slice(0, 24))) return undefined
  const failure = {
    code: 'failure-as-success',
    signature: '',
    place: '',
    what: 'told of a failure in an answer that is marked as a success',
  } as const
  const isUsual = subject.successes.some(({ text }) => text === outcome.text)
  if (violation)
    return (subject.reportsOnErrors || certainty === 'perhaps') && isUsual
      ? undefined
      : {
          ...failure,
          mayBeMeant: countsFailures.test(outcome.text) && isItemised(args, outcome.text, subject),
        }
  if (mayBeData(subject.skill, outcome) || asksForFailure.test(JSON.stringify(args))) return undefined
  if (certainty === 'perhaps') return { ...failure, severity: 'warning' }
  return { ...failure, mayBeMeant: isItemised(args, outcome.text, subject) }
}
