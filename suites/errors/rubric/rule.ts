import { isObject, placeOf, valueAt, type JsonObject } from '../../../harness/core/json.ts'
import { escapeRegExp, preview, wordsOf } from '../../../harness/evidence/text.ts'
import {
  typeWords,
  saysUnique,
  formatWords,
  describesShape,
  saysRequired,
  aUnit,
  pointsAtSchema,
  defersToSchema,
  anExample,
  saysOutOfRange,
  saysTooShort,
} from '../../../harness/lexicon/messages.ts'
import { statusCode } from '../../../harness/lexicon/runtimes.ts'
import type { Culprit } from '../failure.ts'
import { boundKeywords, numbersIn, statesBound } from './bounds.ts'
import { mentions } from './field.ts'
import type { ParsedMessage } from './reading.ts'
import { doubt, sure, type Remark } from './remark.ts'

function choicesOf(schema: JsonObject): unknown[] {
  return Array.isArray(schema.enum) ? schema.enum : 'const' in schema ? [schema.const] : []
}

/** One choice of a short list is more likely an everyday word than the list. */
function listsChoices(prose: string, choices: unknown[]): boolean {
  const listed = choices.filter((choice) =>
    new RegExp(`(?<![a-z\\d])${escapeRegExp(String(choice))}(?![a-z\\d])`, 'i').test(prose),
  )
  return listed.length > 0 && listed.length >= Math.min(2, choices.length)
}

/** Whether the message states one keyword of a schema. */
function states(prose: string, keyword: string, expected: unknown): boolean {
  if (boundKeywords.has(keyword)) return statesBound(prose, keyword, Number(expected))
  if (keyword === 'enum' || keyword === 'const')
    return listsChoices(prose, choicesOf({ [keyword]: expected }))
  if (keyword === 'type')
    return [expected]
      .flat()
      .some((type) => typeWords[type === 'integer' ? 'number' : String(type)]?.test(prose))
  if (keyword === 'uniqueItems') return saysUnique.test(prose)
  if (keyword === 'format')
    return formatWords[String(expected)]?.test(prose) || mentions(prose, String(expected))
  if (keyword === 'pattern') {
    const bare = (text: string): string => text.replace(/[\\^$]/g, '')
    return bare(prose).includes(bare(String(expected))) || describesShape.test(prose)
  }
  const branches = (keyword === 'anyOf' || keyword === 'oneOf') && Array.isArray(expected) ? expected : []
  return branches.some((branch) => isObject(branch) && statesAny(prose, branch))
}

function statesAny(prose: string, schema: JsonObject, counts = (_keyword: string): boolean => true): boolean {
  return Object.entries(schema).some(([keyword, value]) => counts(keyword) && states(prose, keyword, value))
}

const isShape = (keyword: string): boolean => ['enum', 'const', 'format', 'pattern'].includes(keyword)
const isNarrow = (keyword: string): boolean => isShape(keyword) || boundKeywords.has(keyword)

/** Whether the message says what the field takes, or gives an example. */
export function statesRule(prose: string, { schema = {}, broken }: Culprit): boolean {
  if (anExample.test(prose)) return true
  if (!broken) {
    // With the broken constraint unknown, the type alone will do only if it is what the message is about.
    const isAboutType = !Object.keys(schema).some(isNarrow) || !saysOutOfRange.test(prose)
    return statesAny(prose, schema, isAboutType ? undefined : isNarrow)
  }
  if (states(prose, broken.keyword, broken.expected)) return true
  if (boundKeywords.has(broken.keyword)) return statesAny(prose, schema, isShape)
  if (!isShape(broken.keyword)) return statesAny(prose, schema)
  return statesAny(prose, schema, isShape) || (choicesOf(schema).length === 0 && describesShape.test(prose))
}

const code = 'error-omits-rule'
const unread = { unchecked: 'what the field takes (the rubric does not read this language)' }
const longestList = 12

/** Whether a bound that we did not find could still be there, in another unit or as a stricter one. */
function mayStateBound(prose: string, { schema = {}, broken, path }: Culprit, args: unknown): boolean {
  const sent = valueAt(args, path)
  const size = typeof sent === 'string' || Array.isArray(sent) ? sent.length : Math.abs(Number(sent))
  const explained = [size, ...path, ...Object.values(schema)]
  const numbers = numbersIn(prose.replace(statusCode, ''))
  if (numbers.some(({ values }) => !values.some((value) => explained.includes(value)))) return true
  if (broken?.keyword === 'minItems' && saysRequired.test(prose)) return true
  if (broken?.expected === 1 && saysTooShort.test(prose)) return true
  return aUnit.test(prose.replaceAll(String(path.at(-1)), ''))
}

/** Whether no wording that we have missed could say what the field takes. */
function surelyOmits(
  { prose, understood }: ParsedMessage,
  culprit: Culprit,
  args: unknown,
  saysMore: boolean,
): boolean {
  const { broken, schema = {} } = culprit
  if (defersToSchema.test(prose)) return false
  const keywords = broken ? [broken.keyword] : Object.keys(schema)
  if (keywords.some((keyword) => boundKeywords.has(keyword))) return !mayStateBound(prose, culprit, args)
  const choices = choicesOf(schema).length
  if (pointsAtSchema.test(prose) || choices > longestList) return false
  if (choices > 0 && broken?.keyword !== 'type') return understood || !saysMore
  // A validator has little to say about a union, and "required" is a common answer to a wrong type.
  const isUnion = Boolean(schema.anyOf ?? schema.oneOf) || Array.isArray(schema.type)
  const isSimple = !isUnion && keywords.some((keyword) => keyword === 'type' || isShape(keyword))
  return isSimple && !saysMore && !saysRequired.test(prose) && !/\bnull\b/.test(prose)
}

/** Digits and the values of a list read the same in every language. Types, formats and "not empty" do not. */
function takesWords({ broken, schema = {} }: Culprit): boolean {
  if (broken && boundKeywords.has(broken.keyword)) return Math.abs(Number(broken.expected)) <= 1
  if (!broken && Object.keys(schema).some((keyword) => boundKeywords.has(keyword))) return false
  return broken?.keyword === 'type' || choicesOf(schema).length === 0
}

/** What to say of a message that `statesRule` found nothing in. */
export function omittedRule(message: ParsedMessage, culprit: Culprit, args: unknown): Remark {
  const { prose, ownWords, understood } = message
  const { broken, schema, path, others } = culprit
  const nameIsEnough = /^(?:\w*required|(?:additional|unevaluated)Properties|dependencies)$/i
  if (broken ? nameIsEnough.test(broken.keyword) : saysRequired.test(prose)) return undefined
  if (!broken && !schema) return { unchecked: 'what the field takes (no schema is given)' }

  const inNames = [...path, schema?.title ?? ''].flatMap((name) => wordsOf(String(name)))
  const saysMore = ownWords.some((word) => !inNames.includes(word))
  const isUnread = saysMore && !understood
  if (isUnread && takesWords(culprit)) return unread

  const rule = broken ? `${broken.keyword} ${preview(broken.expected, 60)}` : preview(schema, 60)
  // It may be about a rule across fields, which the broken value breaks as well.
  const namesAnother = others.some((name) => !path.includes(name) && ownWords.includes(name))
  const mayBeMissing = isUnread && !broken
  const remark =
    !namesAnother && !mayBeMissing && surelyOmits(message, culprit, args, saysMore) ? sure : doubt
  return remark(code, 3, `does not say what ${placeOf(path)} takes (${rule})`)
}
