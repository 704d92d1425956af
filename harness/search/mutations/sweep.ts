import type { Field } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import { choicesOf, takesNumber, takesText, type Editor } from '../editor.ts'
import type { Draft } from '../types.ts'
import { choicesIn } from '../values/harvest.ts'
import { holdsDocument, holdsSql, withEachDocument, withEachFile, withFirstStatements } from './documents.ts'
import { nearMisses } from './links.ts'
import { supply } from './repairs.ts'

const maxChoices = 60
const maxFields = 40

/** The schema's choices, or for free text those that its description, or its line of a docstring, lists. */
function offeredFor(editor: Editor, field: Field): unknown[] {
  if (!takesText(field)) return choicesOf(field)
  if (field.role !== 'text') return []
  const { description } = editor.skill
  const at = description.search(new RegExp(`^\\W*${field.name.replace(/\W/g, '.')}\\b.{0,40}:`, 'm'))
  return choicesIn(String(field.schema.description ?? (at < 0 ? '' : description.slice(at, at + 300)))).slice(
    0,
    8,
  )
}

/** Each choice of each field, since one of them often picks the operation. */
export function* withEachChoice(editor: Editor, draft: Draft): Generator<Draft | undefined> {
  for (const field of editor.inputs.fields.slice(0, maxFields))
    for (const value of offeredFor(editor, field).slice(0, maxChoices)) yield editor.put(draft, field, value)
}

/** Real files, documents and statements, wherever they fit. */
export function* withRealContent(editor: Editor, draft: Draft): Generator<Draft | undefined> {
  for (const field of editor.inputs.fields.slice(0, maxFields)) {
    if (field.role === 'path') yield* withEachFile(editor, draft, field)
    else if (holdsSql(editor, field)) yield* withFirstStatements(editor, draft, field)
    else if (holdsDocument(editor, field)) yield* withEachDocument(editor, draft, field)
  }
}

/** Around a call that works: each optional field, each text empty, small numbers, and links that just miss. */
export function* around(
  editor: Editor,
  draft: Draft,
  isRelevant = (_: Field): boolean => true,
): Generator<Draft | undefined> {
  for (const field of editor.inputs.fields.slice(0, maxFields).filter(isRelevant)) {
    const present = valueAt(draft.args, field.path)
    const link = draft.links.find(({ at }) => at.join() === field.path.join())
    if (present === undefined && choicesOf(field).length === 0) yield supply(editor, draft, field)
    if (link)
      yield* nearMisses(link.token.value)
        .slice(0, 2)
        .map((miss) => editor.put(draft, field, miss))
    else if (takesNumber(field)) yield* [0, 2].map((value) => editor.put(draft, field, value))
    else if (typeof present === 'string' && takesText(field) && field.role === 'text')
      yield editor.put(draft, field, '')
  }
}
