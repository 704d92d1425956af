import { extname } from 'node:path'
import type { Clues, Constant } from '../../core/coverage.ts'
import type { Field } from '../../core/inputs.ts'
import { isObject, parseJson, valueAt, withValueAt } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { looksReadOnly } from '../../inference/effects.ts'
import { stringsMatching } from '../../schema/values/matching.ts'
import { choicesOf, isOpenObject, takesNumber, takesText, type Editor } from '../editor.ts'
import { lineageOf } from '../history.ts'
import type { Draft, Move } from '../types.ts'
import { likely } from '../values/affinity.ts'
import { withSampleFile } from './documents.ts'
import { pickToken } from './links.ts'

const maxLength = 20_000
const maxItems = 300
const maxRepeats = 30
const maxConstants = 16
const maxGuesses = 6

const plainName = (name: unknown): string => wordsOf(String(name)).join('').replace(/s$/, '')

/** The fields that a condition names, as a variable, a property or a key. */
export function fieldsNamedIn({ names, constants }: Clues, fields: readonly Field[]): Field[] {
  const named = new Set([...names, ...constants].map(plainName))
  return fields.filter(({ name }) => named.has(plainName(name)))
}

/** The ways in which a comparison with the constant could come out otherwise for this field. */
export function* withConstant(
  editor: Editor,
  draft: Draft,
  field: Field,
  constant: Constant,
): Generator<Draft | undefined> {
  const present = valueAt(draft.args, field.path) ?? editor.madeUp(field)
  const put = (value: unknown): Draft | undefined => editor.put(draft, field, value)
  if (typeof constant === 'number') {
    if (takesNumber(field)) yield* [constant + 1, constant, constant - 1].map(put)
    if (!Number.isInteger(constant) || constant < 1) return
    if (Array.isArray(present) && constant < maxItems) {
      const item = (): unknown => editor.madeUp({ ...field, path: [...field.path, 0] })
      yield* [constant + 1, constant].map((length) =>
        put(Array.from({ length }, (_, at) => present[at] ?? item())),
      )
    }
    if (takesText(field) && field.role !== 'path' && constant < maxLength) {
      if (constant > 3)
        yield put(`${editor.ground.newMark()} `.padEnd(constant + 1, 'long text ').slice(0, constant + 1))
      yield put(String(constant + 1))
    }
  } else if (isOpenObject(field)) {
    const value = pickToken(editor, { ...field, name: constant, types: ['string'], role: 'text' }, 4)
    if (/^\w+$/.test(constant))
      yield editor.put(
        draft,
        { path: [...field.path, constant] },
        value?.value ?? editor.ground.newMark(),
        value,
      )
  } else if (!takesText(field)) {
    if (choicesOf(field).includes(constant)) yield put(constant)
  } else if (field.role === 'path') {
    if (/^\.?[a-z\d]{1,5}$/.test(constant) && extname(String(present)))
      yield withSampleFile(editor, draft, field, constant.replace(/^\.?/, '.'))
  } else if (
    typeof present === 'string' &&
    /^[[{]/.test(present) &&
    parseJson(present) &&
    /^\w+$/.test(constant)
  ) {
    const held = parseJson(present)
    const path = Array.isArray(held) ? [0, constant] : [constant]
    for (const value of [editor.ground.newMark(), 1])
      yield put(JSON.stringify(withValueAt(held, path, value)))
  } else {
    const text = typeof present === 'string' ? present.slice(0, 40) : ''
    yield put(constant)
    if (constant !== '')
      yield* [`${constant}${text}`, `${text}${constant}${/^\W$/.test(constant) ? '7' : ''}`].map(put)
  }
}

function* valuesFor(
  editor: Editor,
  draft: Draft,
  field: Field,
  clues: Clues,
  isNamed: boolean,
): Generator<Draft | undefined> {
  const present = valueAt(draft.args, field.path)
  const own = new Set(editor.inputs.fields.map(({ name }) => name))
  const constants = clues.constants.filter((constant) => !own.has(String(constant))).slice(0, maxConstants)
  // No constant is the id of a record.
  const trials = (field.role === 'id' && !takesNumber(field) ? [] : constants).map((constant) => [
    ...withConstant(editor, draft, field, constant),
  ])
  yield* trials.map(([first]) => first)
  if (takesText(field) && field.role !== 'path')
    for (const pattern of clues.patterns.slice(0, 2))
      yield* stringsMatching(pattern)
        .slice(0, 2)
        .map((text) => editor.put(draft, field, text))
  if (isNamed) {
    const known = present === undefined ? pickToken(editor, field, likely + 1) : undefined
    if (known) yield editor.link(draft, field, known)
    yield present === undefined ? editor.fill(draft, field) : editor.remove(draft, field)
    const empty = takesNumber(field) ? 0 : Array.isArray(present) ? [] : isObject(present) ? {} : ''
    yield* [...choicesOf(field).slice(0, 12), empty].map((value) => editor.put(draft, field, value))
  }
  yield* trials.flatMap((drafts) => drafts.slice(1))
}

/** A condition may count what the library holds, so the call is repeated, or for a read the write before it. */
function repeating(editor: Editor, draft: Draft, times: number): Move | undefined {
  if (!looksReadOnly(editor.skill)) return { draft, times }
  const steps = lineageOf(draft)
  const last = draft.links.length > 0 ? steps.at(-1) : undefined
  return last && { draft, copy: [...steps, ...Array.from({ length: times - 1 }, () => ({ ...last }))] }
}

/** Calls like `draft` that might turn a condition which it reached. */
export function* turning(editor: Editor, draft: Draft, clues: Clues): Generator<Move | Draft | undefined> {
  const fields = editor.fieldsOf(draft)
  const named = fieldsNamedIn(clues, fields)
  const lists = named
    .slice(0, 4)
    .map((field) => [...valuesFor(editor, draft, field, clues, true)].filter(Boolean))
  for (let at = 0; lists.some((list) => at < list.length); at++) yield* lists.map((list) => list[at])
  const count = clues.constants.find(
    (one) => typeof one === 'number' && Number.isInteger(one) && one > 1 && one <= maxRepeats,
  )
  if (count && !named.some(takesNumber)) yield repeating(editor, draft, Number(count) + 1)
  if (named.length > 0) return

  // A helper has its own names for what it is given.
  const isWord = (constant: Constant): boolean => typeof constant === 'string' || Math.abs(constant) > 1
  const telling = { ...clues, constants: clues.constants.filter(isWord) }
  const present = fields.filter(({ path }) => valueAt(draft.args, path) !== undefined)
  const isLinked = ({ path }: Field): boolean => draft.links.some(({ at }) => at.join() === path.join())
  const guesses = present
    .filter((field) => !isLinked(field))
    .slice(0, 4)
    .map((field) => [...valuesFor(editor, draft, field, telling, false)].filter(Boolean))
  const most = maxGuesses + telling.constants.length
  yield* Array.from({ length: most }, (_, at) => guesses.map((list) => list[at]))
    .flat()
    .filter(Boolean)
    .slice(0, most)
}
