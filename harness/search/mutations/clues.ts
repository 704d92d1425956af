import { extname } from 'node:path'
import type { Clues, Constant } from '../../core/coverage.ts'
import type { Field } from '../../core/inputs.ts'
import { isObject, parseJson, valueAt, withValueAt } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { stringsMatching } from '../../schema/values/matching.ts'
import { choicesOf, isOpenObject, linkAt, takesNumber, takesText } from '../fields.ts'
import type { Mutator } from '../mutator.ts'
import { resized } from '../slots.ts'
import type { Draft, Entry, Move } from '../types.ts'
import { likely } from '../values/dictionary.ts'
import { withSampleFile } from './files.ts'
import { pickToken } from './links.ts'
import { afterRepeats } from './steps.ts'

const maxRepeats = 30
const maxConstants = 16
const maxGuesses = 2

const plainName = (name: unknown): string => wordsOf(String(name)).join('').replace(/s$/, '')

/** The fields that a condition names, as a variable, a property or a key. */
export function fieldsNamedIn({ names, constants }: Clues, fields: readonly Field[]): Field[] {
  const named = new Set([...names, ...constants].map(plainName))
  return fields.filter(({ name }) => named.has(plainName(name)))
}

const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (word.length > 3 || /\p{Lo}/u.test(word) ? word.slice(0, 5) : []))

/** Whether a write speaks of what a condition tests, as `mark_done` does of `task.done`. */
export function mayTurn({ skill, args, outcome }: Entry, { names, constants }: Clues): boolean {
  const said = new Set(stemsOf(`${skill} ${JSON.stringify(args).slice(0, 200)} ${outcome.text.slice(0, 60)}`))
  // The first name is the variable that holds the record.
  return stemsOf([...names.slice(1, 4), ...constants.slice(0, 4)].join(' ')).some((stem) => said.has(stem))
}

/** A condition on two fields may want them equal, or in one order. */
function* inEachOrder(mutator: Mutator, draft: Draft, [one, other]: Field[]): Generator<Draft | undefined> {
  if (!one || !other) return
  const both = (first: unknown, second: unknown): Draft | undefined =>
    mutator.put(mutator.put(draft, one, first), other, second)
  if (takesNumber(one) && takesNumber(other)) yield* [both(3, 2), both(2, 3)]
  else yield mutator.put(draft, other, valueAt(draft.args, one.path), linkAt(draft, one)?.token)
}

/** The ways in which a comparison with the constant could come out otherwise for this field. */
export function* withConstant(
  mutator: Mutator,
  draft: Draft,
  field: Field,
  constant: Constant,
): Generator<Draft | undefined> {
  const present = valueAt(draft.args, field.path) ?? mutator.madeUp(field)
  const put = (value: unknown): Draft | undefined => mutator.put(draft, field, value)
  if (typeof constant === 'number') {
    if (takesNumber(field)) yield* [constant + 1, constant, constant - 1].map(put)
    if (!Number.isInteger(constant) || constant < 1) return
    const slot = { field, value: present, isOpen: false, put }
    if (Array.isArray(present)) yield* [constant + 1, constant].map((size) => resized(mutator, slot, size))
    if (takesText(field) && field.role !== 'path')
      yield* [constant > 3 ? resized(mutator, slot, constant + 1) : undefined, put(String(constant + 1))]
  } else if (isOpenObject(field)) {
    const value = pickToken(mutator, { ...field, name: constant, types: ['string'], role: 'text' }, 4)
    // The generator's own key may be refused as unknown.
    const { sample: _sample, ...rest } = isObject(present) ? present : {}
    const key = { path: [...field.path, constant] }
    const given = value?.value ?? mutator.shared.newMark()
    const bare = isObject(present) && 'sample' in present ? put(rest) : undefined
    if (/^\w+$/.test(constant)) yield mutator.put(bare ?? draft, key, given, value)
  } else if (!takesText(field)) {
    if (choicesOf(field).includes(constant)) yield put(constant)
  } else if (field.role === 'path') {
    if (/^\.?[a-z\d]{1,5}$/.test(constant) && extname(String(present)))
      yield withSampleFile(mutator, draft, field, constant.replace(/^\.?/, '.'))
  } else if (
    typeof present === 'string' &&
    /^[[{]/.test(present) &&
    parseJson(present) &&
    /^\w+$/.test(constant)
  ) {
    const held = parseJson(present)
    const path = Array.isArray(held) ? [0, constant] : [constant]
    for (const value of [mutator.shared.newMark(), 1])
      yield put(JSON.stringify(withValueAt(held, path, value)))
  } else {
    const text = typeof present === 'string' ? present.slice(0, 40) : ''
    yield put(constant)
    if (constant !== '')
      yield* [`${constant}${text}`, `${text}${constant}${/^\W$/.test(constant) ? '7' : ''}`].map(put)
  }
}

function* valuesFor(
  mutator: Mutator,
  draft: Draft,
  field: Field,
  clues: Clues,
  isNamed: boolean,
): Generator<Draft | undefined> {
  const present = valueAt(draft.args, field.path)
  const own = new Set(mutator.fields.map(({ name }) => name))
  const constants = clues.constants.filter((constant) => !own.has(String(constant))).slice(0, maxConstants)
  // No constant is the id of a record.
  const trials = (field.role === 'id' && !takesNumber(field) ? [] : constants).map((constant) => [
    ...withConstant(mutator, draft, field, constant),
  ])
  yield* trials.map(([first]) => first)
  if (takesText(field) && field.role !== 'path')
    for (const pattern of clues.patterns.slice(0, 2))
      yield* stringsMatching(pattern)
        .slice(0, 2)
        .map((text) => mutator.put(draft, field, text))
  // The other names in the condition may be its properties.
  const keys = isNamed && isOpenObject(field) ? clues.names.filter((name) => !own.has(name)).slice(0, 4) : []
  for (const key of keys) yield* withConstant(mutator, draft, field, key)
  if (isNamed) {
    const known = present === undefined ? pickToken(mutator, field, likely + 1) : undefined
    if (known) yield mutator.link(draft, field, known)
    yield present === undefined ? mutator.fill(draft, field) : mutator.remove(draft, field)
    const empty = takesNumber(field) ? 0 : Array.isArray(present) ? [] : isObject(present) ? {} : ''
    yield* [...choicesOf(field).slice(0, 12), empty].map((value) => mutator.put(draft, field, value))
  }
  yield* trials.flatMap((drafts) => drafts.slice(1))
}

/** Calls like `draft` that might turn a condition which it reached. */
export function* turning(mutator: Mutator, draft: Entry, clues: Clues): Generator<Move | Draft | undefined> {
  const fields = mutator.fieldsOf(draft)
  const named = fieldsNamedIn(clues, fields)
  yield* inEachOrder(mutator, draft, named)
  const lists = named
    .slice(0, 4)
    .map((field) => [...valuesFor(mutator, draft, field, clues, true)].filter(Boolean))
  for (let at = 0; lists.some((list) => at < list.length); at++) yield* lists.map((list) => list[at])
  const count = clues.constants.find(
    (one) => typeof one === 'number' && Number.isInteger(one) && one > 1 && one <= maxRepeats,
  )
  // A condition may count what the library holds.
  const times = Number(count) + 1
  if (count && !named.some(takesNumber))
    yield mutator.operation.effect === 'reads' ? afterRepeats(draft, times) : { draft, times }
  // Where its comparisons were seen, there is nothing to guess.
  if (named.length > 0 || draft.comparisons?.length) return

  // A helper has its own names for what it is given.
  const isWord = (constant: Constant): boolean => typeof constant === 'string' || Math.abs(constant) > 1
  const telling = { ...clues, constants: clues.constants.filter(isWord) }
  const present = fields.filter(({ path }) => valueAt(draft.args, path) !== undefined)
  const guesses = present
    .filter((field) => !linkAt(draft, field))
    .slice(0, 4)
    .map((field) => [...valuesFor(mutator, draft, field, telling, false)].filter(Boolean))
  const most = maxGuesses + telling.constants.length
  yield* Array.from({ length: most }, (_, at) => guesses.map((list) => list[at]))
    .flat()
    .filter(Boolean)
    .slice(0, most)
}
