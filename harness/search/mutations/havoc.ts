import type { Field } from '../../core/inputs.ts'
import { isObject, valueAt } from '../../core/json.ts'
import { choicesOf, takesNumber, takesText, type Editor } from '../editor.ts'
import type { Draft } from '../types.ts'
import { withConstant } from './clues.ts'
import { holdsSql, withAnyDocument, withChangedFile, withEachStatement, withExcerpts } from './documents.ts'
import { nearMisses, pickToken, takesToken } from './links.ts'
import { supply } from './repairs.ts'

type Change = (editor: Editor, draft: Draft, field: Field) => Draft | undefined

const knownValue: Change = (editor, draft, field) => {
  const token = takesToken(field) ? pickToken(editor, field) : undefined
  return token && editor.link(draft, field, token)
}

const anyValueSeen: Change = (editor, draft, field) => {
  const { rng, dictionary } = editor.ground
  const token = takesToken(field) ? rng.pick(rng.pick(dictionary.sources)?.tokens ?? []) : undefined
  return token && editor.link(draft, field, token)
}

const constant: Change = (editor, draft, field) => {
  const { rng } = editor.ground
  const value = rng.pick(editor.constants)
  return value === undefined ? undefined : rng.pick([...withConstant(editor, draft, field, value)])
}

const nearMiss: Change = (editor, draft, field) => {
  const present = valueAt(draft.args, field.path)
  if (typeof present !== 'string' && typeof present !== 'number') return undefined
  const token = draft.links.find(({ at }) => at.join() === field.path.join())?.token
  return editor.put(draft, field, editor.ground.rng.pick(nearMisses(present)), token)
}

const choice: Change = (editor, draft, field) =>
  editor.put(
    draft,
    field,
    editor.ground.rng.pick(
      takesNumber(field) && !field.schema.enum ? [0, 1, 2, 3, 10, -1] : choicesOf(field),
    ),
  )

const presence: Change = (editor, draft, field) =>
  valueAt(draft.args, field.path) === undefined
    ? supply(editor, draft, field)
    : (editor.remove(draft, field) ?? editor.fill(draft, field))

const anotherItem: Change = (editor, draft, field) => {
  const present = valueAt(draft.args, field.path)
  if (!Array.isArray(present)) return undefined
  const item = editor.ground.rng.chance(0.3)
    ? present[0]
    : editor.madeUp({ ...field, path: [...field.path, 0] })
  return editor.put(draft, { path: [...field.path, present.length] }, item)
}

const sameAsAnother: Change = (editor, draft, field) => {
  const link = editor.ground.rng.pick(draft.links)
  return link && takesToken(field) ? editor.link(draft, field, link.token) : undefined
}

const document: Change = (editor, draft, field) => {
  const { rng, tables } = editor.ground
  const table = holdsSql(editor, field) && rng.pick([...tables.values()])
  if (table) return rng.pick([...withEachStatement(editor, draft, field, table)])
  return takesText(field) && (field.role === 'path' || field.role === 'text')
    ? withAnyDocument(editor, draft, field)
    : undefined
}

const generated: Change = (editor, draft, { path }) => {
  const value = editor.ground.rng.pick(editor.randomValues(path))
  return isObject(value) ? undefined : editor.put(draft, { path }, value)
}

const changes: Change[] = [
  knownValue,
  knownValue,
  anyValueSeen,
  constant,
  constant,
  nearMiss,
  choice,
  choice,
  presence,
  presence,
  anotherItem,
  sameAsAnother,
  document,
  generated,
  withChangedFile,
  (editor, draft) => withExcerpts(editor, draft, true),
]

/** One to three changes at random. */
export function havoc(editor: Editor, start: Draft): Draft {
  const { rng } = editor.ground
  let draft = start
  for (let left = rng.pick([1, 1, 2, 3])!, tries = 0; left > 0 && tries < 12; tries++) {
    const field = rng.pick(editor.fieldsOf(draft))
    const changed = field && rng.pick(changes)!(editor, draft, field)
    if (!changed) continue
    draft = changed
    left--
  }
  return draft
}
