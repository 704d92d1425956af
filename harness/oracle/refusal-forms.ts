import { forEachLeaf, isObject, placeOf, type JsonObject, valueAt } from '../core/json.ts'
import type { NegativeCase, RefusalForm } from '../core/knowledge.ts'
import type { Skill } from '../core/skill.ts'
import { templateOf, wordsOf, clip } from '../evidence/text.ts'
import { subjectMatter } from '../inference/subject-matter.ts'
import { saysNone } from '../lexicon/answers.ts'
import { anyOf } from '../lexicon/concept.ts'
import { failedStatus, soundsInvalid, statesLimit } from '../lexicon/failures.ts'
import { termsOf, isReadable } from '../lexicon/language.ts'
import { stringifiedHole, stringifiedObject } from '../lexicon/runtimes.ts'
import { explainingKey } from '../lexicon/keys.ts'
import type { Success } from './classifier.ts'
import { unwrapped } from './data.ts'
import { disguisedFailure } from './disguised-failures.ts'
import { isFilled, isStatusKey, isSuccessCode } from './refusals.ts'

const longestRefusal = 2000
const mostKeys = 6
/** A label that a colon or a bracket sets off, or a symbol. */
const label = /^\s*(?:([^\n:：，。.{["']{1,30}?)\s?(?::\s|：)|([[【<][^\n\]】>]{1,20}[\]】>])|(\p{So}))/u
const placeholders = anyOf(stringifiedHole, stringifiedObject, /\b(?:null|None)\b/)

const holdsValue = (value: unknown): boolean =>
  isFilled(value) || typeof value === 'number' || value === false
const isScalar = (value: unknown): boolean => typeof value !== 'object' && String(value).length <= 20
const isSentence = (text: string): boolean => /\S \S|\p{Lo}{2}/u.test(text)

function formsOfObject(value: JsonObject): string[] {
  const keys = Object.keys(value).filter((key) => holdsValue(value[key]))
  if (keys.length === 0 || keys.length > mostKeys) return []
  const shape = `{ ${keys.toSorted().join(', ')} }`
  const failing = keys.filter(
    (key) => isStatusKey(key) && typeof value[key] === 'number' && !isSuccessCode(value[key]),
  )
  return [
    ...failing.map((key) => `${shape} with a failing ${key}`),
    ...keys
      .filter((key) => isScalar(value[key]))
      .map((key) => `${shape} with ${key} = ${JSON.stringify(value[key])}`),
    shape,
  ]
}

/** The forms that an answer has in common with others like it, the most telling first. */
function sharedFormsOf({ value }: Success): string[] {
  const answer = unwrapped(value)
  if (isObject(answer)) return formsOfObject(answer)
  const opening = typeof answer === 'string' ? label.exec(answer)?.slice(1).find(Boolean) : undefined
  return opening ? [`opens with ${JSON.stringify(opening)}`] : []
}

const wordingOf = ({ text }: Success): string => `reads ${JSON.stringify(templateOf(text))}`

/** The library's own words in an answer, without what it was sent. */
function proseOf({ value }: Success, args?: unknown): string {
  const texts: string[] = []
  forEachLeaf(
    value,
    (leaf) => typeof leaf === 'string' && (isSentence(leaf) || failedStatus.test(leaf)) && texts.push(leaf),
  )
  let prose = texts.join('\n').slice(0, longestRefusal)
  forEachLeaf(
    args,
    (leaf) => typeof leaf === 'string' && leaf.length > 2 && (prose = prose.replaceAll(leaf, ' ')),
  )
  return prose
}

function isAlike(prose: string, other: string): boolean {
  const wordsIn = (text: string): Set<string> => new Set(termsOf(text).filter((term) => !/^\d/.test(term)))
  const [ours, theirs] = [wordsIn(prose), wordsIn(other)]
  return (
    theirs.size > 0 &&
    [...ours].filter((term) => theirs.has(term)).length * 2 > Math.min(ours.size, theirs.size)
  )
}

/** What speaks for an answer being a refusal. `none` is what a library says that took the input and found nothing. */
type Sign = 'wording' | 'field' | 'message' | 'none' | undefined

function signOf({ args, violation }: NegativeCase, answer: Success, controls: readonly Success[]): Sign {
  const whole = proseOf(answer, args)
  const prose = whole.replace(placeholders, ' ')
  const usual = controls.map((control) => proseOf(control))
  const words = prose.match(new RegExp(anyOf(soundsInvalid, statesLimit), 'gi')) ?? []
  if (words.some((word) => !usual.some((text) => text.includes(word)))) return 'wording'
  if (prose === '') return undefined
  if (whole !== prose || saysNone.test(prose) || usual.some((text) => isAlike(prose, text))) return 'none'
  const name = wordsOf(String(violation.path.findLast((step) => typeof step === 'string'))).join(' ')
  return ` ${wordsOf(prose).join(' ')} `.includes(` ${name} `) ? 'field' : 'message'
}

/** Whether the answer has all that a success holds, as one with a warning beside its result does. */
function holdsResult({ value }: Success, controls: readonly Success[]): boolean {
  const answer = unwrapped(value)
  return controls.some((control) => {
    const usual = unwrapped(control.value)
    if (!isObject(answer) || !isObject(usual)) return false
    const data = Object.keys(usual).filter(
      (key) => holdsValue(usual[key]) && !isStatusKey(key) && typeof usual[key] !== 'string',
    )
    return (
      data.length > 0 &&
      data.every((key) => holdsValue(answer[key]) && typeof usual[key] !== 'boolean') &&
      !Object.keys(usual).some((key) => isStatusKey(key) && usual[key] !== answer[key])
    )
  })
}

function holdsRecords({ value }: Success): boolean {
  let isNested = false
  forEachLeaf(
    unwrapped(value),
    (_, path) => (isNested ||= path.length > 2 && !explainingKey.test(String(path[0]))),
  )
  return isNested
}

/** The forms in which one library refuses, learnt from how it answers input that is known to be invalid. */
export class RefusalForms {
  readonly #forms = new Map<string, RefusalForm>()

  get learnt(): RefusalForm[] {
    return [...this.#forms.values()]
  }

  matches(outcome: Success): boolean {
    if (this.#forms.size === 0 || outcome.text.length > longestRefusal) return false
    return [...sharedFormsOf(outcome), wordingOf(outcome)].some((form) => this.#forms.has(form))
  }

  /**
   * `controls` are the same skill's answers to valid input. A form counts only if they lack it and something else
   * speaks for it, so a library that really takes invalid input teaches nothing.
   */
  learn(skill: Skill, negatives: readonly NegativeCase[], controls: readonly Success[]): void {
    const plain = controls.filter((control) => !this.matches(control))
    const successes = plain.filter((control) => disguisedFailure(control) === undefined)
    const usual = new Set(successes.flatMap(sharedFormsOf))

    const seen = negatives.flatMap((negative) => {
      const { outcome: answer, violation } = negative
      if (answer.kind !== 'ok' || answer.overruled || answer.text.length > longestRefusal) return []
      if (plain.some((control) => wordingOf(control) === wordingOf(answer)) || holdsResult(answer, successes))
        return []
      // With no success to hold it against, only what is a bare message can be taken for a refusal.
      if (successes.length === 0 && holdsRecords(answer) && !disguisedFailure(answer)) return []
      const forms = sharedFormsOf(answer)
      const form = forms.find((each) => !usual.has(each) && isTelling(each, answer, successes))
      return {
        answer,
        form,
        sign: signOf(negative, answer, successes),
        rule: `${placeOf(violation.path)} ${violation.keyword}`,
      }
    })
    for (const { answer, form, sign } of seen) {
      const recurs =
        new Set(seen.filter((other) => other.form === form && other.sign !== 'none').map(({ rule }) => rule))
          .size > 1
      const isCode = form?.includes('with a failing') === true
      const isMere = form?.includes(' = ') === true && sign === 'message' && isReadable(proseOf(answer))
      const isConvention =
        sign === 'wording' ||
        (successes.length > 0 && sign !== 'none' && (isCode || (recurs && sign !== undefined && !isMere)))
      // A validator's verdict on bad data is its result.
      const isShared = form !== undefined && isConvention && (subjectMatter(skill) === 'other' || isCode)
      const learnt = isShared ? form : sign === 'wording' || sign === 'field' ? wordingOf(answer) : undefined
      if (learnt && !this.#forms.has(learnt))
        this.#forms.set(learnt, { form: learnt, skill: skill.name, example: clip(answer.text, 200) })
    }
  }
}

/** A value tells a refusal from a success only under a key that has one other value in every success. */
function isTelling(form: string, answer: Success, successes: readonly Success[]): boolean {
  const [, failing, key = failing] = / with (?:a failing (.+)|(.+?) = )/.exec(form) ?? []
  if (key === undefined) return successes.length > 0 || disguisedFailure(answer) !== undefined
  const valueIn = ({ value }: Success): unknown => valueAt(unwrapped(value), [key])
  const values = new Set(successes.map(valueIn))
  if (failing) return successes.length > 0 && [...values].every(isSuccessCode)
  if (failedStatus.test(String(valueIn(answer)))) return true
  const isFlag =
    isStatusKey(key) || String(valueIn(answer)).length <= 4 || !isSentence(String(valueIn(answer)))
  return isFlag && values.size === 1 && !values.has(undefined) && !values.has(valueIn(answer))
}
