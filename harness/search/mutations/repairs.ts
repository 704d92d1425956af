import type { Field } from '../../core/inputs.ts'
import { isObject, parseJson, valueAt, withValueAt } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { choicesOf, isOpenObject, takesNumber, takesText, type Editor } from '../editor.ts'
import type { Draft, Entry } from '../types.ts'
import { likely, quotesText } from '../values/affinity.ts'
import { choicesIn } from '../values/harvest.ts'
import { withConstant } from './clues.ts'
import { withEachFile, withSampleFile } from './documents.ts'
import { pickToken, withEachSource } from './links.ts'

const maxOffered = 16

/** The field filled with a value that the library knows, or else with a new one. */
export function supply(editor: Editor, draft: Draft | undefined, field: Field): Draft | undefined {
  const token = pickToken(editor, field, likely + 1)
  return (token && editor.link(draft, field, token)) ?? editor.fill(draft, field)
}

/** JSON in a string, without each of the keys that a refusal names. */
function* withoutNamedKeys(
  editor: Editor,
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
    yield editor.put(draft, field, JSON.stringify(Array.isArray(held) ? [rest] : rest))
  }
}

/** Each field that repeats another's name, as `confirmPath` does, with that one's value. */
function withConfirmations(editor: Editor, draft: Draft, fields: readonly Field[]): Draft | undefined {
  let mirrored: Draft | undefined
  for (const field of fields) {
    const [, ...rest] = wordsOf(field.name)
    const original = fields.find(({ name }) => wordsOf(name).join() === rest.join())
    const token = draft.links.find(({ at }) => at.join() === original?.path.join())?.token
    if (original)
      mirrored = editor.put(mirrored ?? draft, field, valueAt(draft.args, original.path), token) ?? mirrored
  }
  return mirrored
}

/** Calls that do what a refusal suggests: it names a field, repeats a value or lists those that would do. */
export function* repairsOf(editor: Editor, refused: Entry): Generator<Draft | undefined> {
  const text = refused.outcome.text.slice(0, 1500)
  const said = ` ${wordsOf(text).join(' ')} `
  const fields = editor.fieldsOf(refused)
  const sentIn = ({ path }: Field): unknown => valueAt(refused.args, path)
  const isNamed = ({ name }: Field): boolean =>
    said.includes(` ${wordsOf(name).join(' ')} `) || (/\p{Lo}/u.test(name) && text.includes(name))
  const isRepeated = (field: Field): boolean => {
    const sent = sentIn(field)
    return typeof sent !== 'object' && String(sent).length > 2 && text.includes(String(sent).slice(-24))
  }
  const present = fields.filter((field) => sentIn(field) !== undefined)
  const missing = fields.filter((field) => sentIn(field) === undefined && field.path.length === 1)
  const suspects = [...new Set([...present.filter(isRepeated), ...present.filter(isNamed)])]
  const blamed = (suspects.length > 0 ? suspects : present).slice(0, 4)

  const asked = missing.filter(isNamed)
  if (asked.length > 1)
    yield asked.reduce<Draft | undefined>((draft, field) => supply(editor, draft, field) ?? draft, refused)
  for (const field of asked) yield* [supply(editor, refused, field), editor.fill(refused, field)]
  yield* withEachSource(editor, refused, asked, new Set(), { least: 2, most: 2 })

  yield withConfirmations(editor, refused, present)
  for (const field of present) yield* withoutNamedKeys(editor, refused, field, said)

  const file = present.find(({ role }) => role === 'path')
  if (file && present.some(({ name }) => quotesText(name))) yield withSampleFile(editor, refused, file, '.md')

  const sent = present.map((field) => String(sentIn(field)))
  const offered = choicesIn(text).filter(
    (word) => !sent.some((value) => value.includes(word)) && !fields.some(({ name }) => name === word),
  )
  for (const field of blamed
    .filter((one) => (takesText(one) && one.role !== 'path') || isOpenObject(one))
    .slice(0, 2)) {
    for (const value of offered.slice(0, suspects.length > 0 ? maxOffered : 6)) {
      if (isOpenObject(field)) yield* withConstant(editor, refused, field, value)
      else yield editor.put(refused, field, value)
    }
  }
  yield* withEachSource(editor, refused, blamed, new Set(), { least: 2, most: suspects.length > 0 ? 4 : 2 })
  for (const field of blamed) {
    if (field.role === 'path') yield* withEachFile(editor, refused, field)
    else if (takesNumber(field)) {
      const stated = (text.match(/(?<![\w.])\d{1,9}(?![\w.])/g) ?? []).slice(0, 2).map(Number)
      yield* [1, 0, ...stated].map((value) => editor.put(refused, field, value))
    } else
      yield* choicesOf(field)
        .slice(0, 6)
        .map((value) => editor.put(refused, field, value))
    if (suspects.includes(field)) yield editor.remove(refused, field) ?? editor.fill(refused, field)
  }
  if (suspects.length + asked.length === 0)
    for (const field of missing.slice(0, 6)) yield supply(editor, refused, field)
}
