import type { Field } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import { escapeRegExp } from '../../evidence/text.ts'
import { choicesOf, isOpenObject, takesNumber, takesText, type Editor } from '../editor.ts'
import type { Draft } from '../types.ts'
import { examplesIn } from '../values/examples.ts'
import { choicesIn } from '../values/harvest.ts'
import { holdsDocument, holdsSql, withEachDocument, withEachFile, withFirstStatements } from './documents.ts'
import { nearMisses } from './links.ts'
import { supply } from './repairs.ts'

const maxChoices = 60
const maxFields = 40

/** The field's own description, or its part of the skill's docstring. */
function descriptionOf({ skill: { description } }: Editor, { name, schema }: Field): string {
  if (typeof schema.description === 'string') return schema.description
  const entry = new RegExp(
    `^([ \\t]*)(?:[*-] |:param )?${escapeRegExp(name)}.{0,40}?[:：](.*(?:\\n\\1[ \\t]+.*)*)`,
    'm',
  )
  return entry.exec(description)?.[2] ?? ''
}

/** The schema's choices, or for free text the words that its description lists. */
function offeredFor(editor: Editor, field: Field): unknown[] {
  if (!takesText(field)) return choicesOf(field)
  const listed = field.role === 'text' ? choicesIn(descriptionOf(editor, field)) : []
  return listed.filter((word) => !/\p{Lo}{7}/u.test(word)).slice(0, 12)
}

/** Each choice of each field, since one of them often picks the operation. */
export function* withEachChoice(editor: Editor, draft: Draft): Generator<Draft | undefined> {
  for (const field of editor.inputs.fields.slice(0, maxFields))
    for (const value of offeredFor(editor, field).slice(0, maxChoices)) yield editor.put(draft, field, value)
}

/** Where the schema leaves the shape open, as in a free-form object or JSON in a string, a text may show it. */
function* withEachExample(
  editor: Editor,
  draft: Draft,
  field: Field,
  text: string,
): Generator<Draft | undefined> {
  const item = editor.inputs.fields.find(({ path }) => path.join() === [...field.path, 0].join())
  if (!takesText(field) && !isOpenObject(item ?? field)) return
  for (const example of examplesIn(text).map((one) => editor.marked(one))) {
    const record: unknown = Array.isArray(example) ? example[0] : example
    // The nested parts of an example are often placeholders.
    const flat = Object.fromEntries(
      Object.entries(record ?? {}).filter(([, value]) => typeof value !== 'object'),
    )
    const forms = Array.isArray(example) ? [example, [flat]] : [example, [example], flat]
    yield* forms.map((form) => editor.put(draft, field, takesText(field) ? JSON.stringify(form) : form))
  }
}

/** Real files, documents and statements, wherever they fit. */
export function* withRealContent(editor: Editor, draft: Draft): Generator<Draft | undefined> {
  for (const field of editor.inputs.fields.slice(0, maxFields)) {
    if (field.role === 'path') yield* withEachFile(editor, draft, field)
    else if (holdsSql(editor, field)) yield* withFirstStatements(editor, draft, field)
    else if (holdsDocument(editor, field)) yield* withEachDocument(editor, draft, field)
    yield* withEachExample(editor, draft, field, descriptionOf(editor, field))
  }
}

/** Around a call that works: each optional field, each text empty, small numbers, and links that just miss. */
export function* around(
  editor: Editor,
  draft: Draft,
  isRelevant: (field: Field) => boolean = () => true,
): Generator<Draft | undefined> {
  for (const field of editor.inputs.fields.slice(0, maxFields).filter(isRelevant)) {
    const present = valueAt(draft.args, field.path)
    const link = draft.links.find(({ at }) => at.join() === field.path.join())
    if (present === undefined && choicesOf(field).length === 0) yield supply(editor, draft, field)
    if (link)
      yield* nearMisses(link.token.value)
        .slice(0, 2)
        .map((miss) => editor.put(draft, field, miss, link.token))
    else if (takesNumber(field)) yield* [0, 2].map((value) => editor.put(draft, field, value))
    else if (typeof present === 'string' && takesText(field) && field.role === 'text')
      yield editor.put(draft, field, '')
  }
}
