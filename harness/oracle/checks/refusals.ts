import type { Field } from '../../core/inputs.ts'
import { isObject, placeOf, valueAt } from '../../core/json.ts'
import { escapeRegExp, wordsOf } from '../../evidence/text.ts'
import { requiredSometimes } from '../../lexicon/descriptions.ts'
import {
  saysEmpty,
  statesCondition,
  saysMissing,
  statesLimit,
  disownsChoice,
  refusalsOfField,
} from '../../lexicon/failures.ts'
import type { Check, Subject, Failure, TestCase } from './types.ts'

type Patterns = ReturnType<typeof refusalsOfField>

const patterns = new WeakMap<Field, Patterns>()

function patternsOf(field: Field): Patterns {
  let known = patterns.get(field)
  if (known) return known
  // A handler that reads `order_id` where the schema has `orderId` asks for it in its own spelling.
  const name = `(?<![\\w-])${wordsOf(field.name).map(escapeRegExp).join('[_ -]?') || escapeRegExp(field.name)}(?![\\w-])`
  known = refusalsOfField(name)
  patterns.set(field, known)
  return known
}

const isBlank = (value: unknown): boolean =>
  typeof value === 'string'
    ? value.trim() === ''
    : typeof value === 'object' && value !== null && Object.keys(value).length === 0

/** "Either this or that" and "needed when…" are rules across fields, which few schemas can state. */
function isRuleAcrossFields(field: Field, text: string, { inputs, succeededWithout }: Subject): boolean {
  const sentence =
    text.split(/(?<=[.!?])\s|[\n。]/).find((part) => patternsOf(field).named.test(part)) ?? text
  const namesAnother = inputs.fields.some(
    (other) =>
      other.name !== field.name &&
      other.name.length > 2 &&
      !field.name.includes(other.name) &&
      patternsOf(other).named.test(sentence.replace(/"\w+":/g, '')),
  )
  return (
    statesCondition.test(sentence) ||
    namesAnother ||
    succeededWithout.has(field.name) ||
    requiredSometimes.test(String(field.schema.description))
  )
}

function judgeField(field: Field, { args }: TestCase, text: string, subject: Subject): Failure | undefined {
  const place = placeOf(field.path)
  const value = valueAt(args, field.path)
  const failure = { code: 'wrongly-missing', signature: place, place } as const
  const outer = subject.inputs.fields.filter(({ path }) => path.length === 1)
  if (value === undefined || (value === null && !field.required)) {
    const isOptional = field.path.length === 1 && !isRuleAcrossFields(field, text, subject)
    // Where a field picks one of several operations, each may need fields of its own.
    const mayBeMeant = outer.some(
      ({ required, schema }) => required && Array.isArray(schema.enum) && schema.enum.length > 1,
    )
    const what = `refused the call for lack of ${place}, which the schema makes optional`
    return isOptional ? { ...failure, what, mayBeMeant } : undefined
  }
  if (isBlank(value))
    return {
      ...failure,
      code: 'undeclared-constraint',
      what: `refused an empty ${place}, which the schema allows`,
    }
  // "a, b and c are required" is said of all, whichever was left out.
  if (
    outer.some((other) => other !== field && !valueAt(args, other.path) && patternsOf(other).named.test(text))
  )
    return undefined
  // "New label name is required" is about the blank `new_name`, and not about `name`.
  if (value && outer.some(({ path }) => isBlank(valueAt(args, path)))) return undefined
  const isIgnored = !value || (field.path.length === 1 && !subject.succeededWith.has(field.name))
  return isIgnored ? { ...failure, what: `refused the call for lack of ${place}, which was sent` } : undefined
}

/** "Cannot be empty" is fair for text, which may be trimmed to nothing, but not for an absent field, 0 or false. */
function asksFor(field: Field, args: unknown, text: string): boolean {
  const { missing, empty } = patternsOf(field)
  const value = valueAt(args, field.path)
  return missing.test(text) || ((value === undefined || value === 0 || value === false) && empty.test(text))
}

export const wronglyMissing: Check = (testCase, outcome, subject) => {
  if (testCase.violation || outcome.kind === 'ok') return undefined
  const text = outcome.text.slice(0, 2000)
  if (!saysMissing.test(text) && !saysEmpty.test(text)) return undefined
  const [field, ...others] = subject.inputs.fields.filter(
    (known) =>
      typeof known.path.at(-1) === 'string' &&
      isObject(valueAt(testCase.args, known.path.slice(0, -1))) &&
      asksFor(known, testCase.args, text),
  )
  // With several fields named, or several of one name, it is not known which is meant.
  return field && others.length === 0 ? judgeField(field, testCase, text, subject) : undefined
}

export const undeclaredConstraints: Check = ({ violation, path }, outcome, { inputs, successes }) => {
  if (violation || outcome.kind === 'ok' || !path?.length || successes.length === 0) return undefined
  const isLimit = statesLimit.test(outcome.text)
  if (!isLimit && !disownsChoice.test(outcome.text)) return undefined
  const field = inputs.fields.find((known) => placeOf(known.path) === placeOf(path))
  if (!isLimit && !field?.schema.enum) return undefined
  const text = outcome.text.slice(0, 500).replace(/"\w+":/g, '')
  const named = inputs.fields.filter((known) => known.path.length === 1 && patternsOf(known).named.test(text))
  // Validators count the length of an emoji differently, so a declared maximum may be what was enforced.
  const isDeclared = field?.schema.maxLength !== undefined && text.includes(String(field.schema.maxLength))
  if (named.length !== 1 || named[0]?.name !== path[0] || isDeclared) return undefined
  return {
    code: 'undeclared-constraint',
    signature: placeOf(path),
    what: 'refused a value that the schema allows',
  }
}
