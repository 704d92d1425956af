import { existsSync } from 'node:fs'
import { basename, dirname, extname, isAbsolute, join, relative } from 'node:path'
import type { Field } from '../../core/inputs.ts'
import { forEachLeaf, parseJson, valueAt, type Path } from '../../core/json.ts'
import { mayWrite } from '../../core/skill.ts'
import { wordsOf } from '../../evidence/text.ts'
import { namesProse } from '../../lexicon/fields.ts'
import { takesText, type Editor } from '../editor.ts'
import type { Draft } from '../types.ts'
import { documentOf, formats, formatsNamedIn, sampleFileAt, type Format } from '../values/documents.ts'
import { quotesText } from '../values/affinity.ts'
import { tokensOfContent } from '../values/harvest.ts'
import { catalogueQueries, changesTo, isStatement, newTable, queriesOver, type Table } from '../values/sql.ts'

type Drafts = Generator<Draft | undefined>

function formatsFor({ skill }: Editor, { name, schema }: Field): Format[] {
  const words = `${wordsOf(name).join(' ')} ${schema.description ?? ''} ${wordsOf(skill.name).join(' ')} ${skill.description.slice(0, 600)}`
  return formatsNamedIn(words).slice(0, 3)
}

/** The folders in `{scratch}` that the other arguments may name, since a path often starts from one of them. */
function foldersIn({ args }: Draft, own: Path, scratch: string): string[] {
  const folders: string[] = []
  forEachLeaf(args, (leaf, path) => {
    const isFolder =
      typeof leaf === 'string' && leaf.startsWith(scratch) && !extname(leaf) && existsSync(`${leaf}/`)
    if (isFolder && path.join() !== own.join()) folders.push(leaf)
  })
  return folders
}

/** The call with a new sample file in the field, named by its whole path or from the folder that holds it. */
export function withSampleFile(
  editor: Editor,
  draft: Draft,
  field: Field,
  ending: string,
  isRelative = false,
): Draft | undefined {
  const { scratch, newMark } = editor.ground
  const mark = newMark()
  const [folder = scratch] = foldersIn(draft, field.path, scratch)
  const path = join(folder, `${mark}${ending}`)
  const placed = editor.withFile(
    editor.put(draft, field, isRelative ? basename(path) : path),
    sampleFileAt(path, mark),
  )
  return placed && (withExcerpts(editor, placed) ?? placed)
}

/** The call with a piece of the document that it works on in each field that quotes one. */
export function withExcerpts(editor: Editor, draft: Draft, atRandom = false): Draft | undefined {
  const own = draft.files.flatMap(({ text = '' }) => tokensOfContent(text))
  const tokens = own.length > 0 ? own : draft.links.flatMap(({ token }) => token.entry?.tokens ?? [])
  const excerpts = tokens.filter(({ key }) => key === 'excerpt')
  const excerpt = atRandom ? editor.ground.rng.pick(excerpts) : excerpts[0]
  const fields = editor.inputs.fields.filter(
    (field) => takesText(field) && field.role === 'text' && quotesText(field.name),
  )
  if (!excerpt || fields.length === 0) return undefined
  return fields.reduce((current, field) => editor.link(current, field, excerpt) ?? current, draft)
}

export function withSampleFolder(editor: Editor, draft: Draft, field: Field): Draft | undefined {
  const { scratch, newMark } = editor.ground
  const mark = newMark()
  return [`${mark}.md`, `${mark}.py`, `data/${mark}.csv`, `data/deep/${mark}.json`].reduce(
    (current, name) => editor.withFile(current, sampleFileAt(join(scratch, mark, name), mark)),
    editor.put(draft, field, join(scratch, mark)),
  )
}

/** A call on the workspace itself, if there is one and the skill takes a folder. */
export function inWorkspace(editor: Editor): Draft | undefined {
  const { workspace } = editor.ground
  const field = editor.inputs.fields.find(
    (one) => one.role === 'path' && one.path.length === 1 && !extname(String(editor.madeUp(one))),
  )
  return workspace && field && editor.link(editor.fresh(), field, workspace)
}

/** What a path may need to be: a file of each likely format, a folder, or a name from where the library keeps its files. */
export function* withEachFile(editor: Editor, draft: Draft, field: Field): Drafts {
  const { scratch } = editor.ground
  const present = String(valueAt(draft.args, field.path) ?? editor.madeUp(field))
  const named = formatsFor(editor, field).map((format) => `.${format}`)
  const endings = [...new Set([extname(present), ...named, '.md'].filter(Boolean))]
  if (!extname(present)) yield withSampleFolder(editor, draft, field)
  for (const ending of endings) yield withSampleFile(editor, draft, field, ending)
  if (isAbsolute(present)) yield editor.put(draft, field, relative(scratch, present) || '.')
  yield withSampleFile(editor, draft, field, endings[0]!, true)
  yield editor.put(draft, field, scratch)
}

/** The call, after a sample file that it may look at has been added or changed behind the library's back. */
export function withChangedFile(editor: Editor, draft: Draft): Draft | undefined {
  const { rng, samples, scratch, newMark } = editor.ground
  const folder = rng.pick(foldersIn(draft, [], scratch))
  if (!folder) return undefined
  const old = rng.pick([...samples.keys()].filter((path) => dirname(path) === folder))
  const path = old && rng.chance(0.6) ? old : join(folder, `${newMark()}.md`)
  const placer = samples.get(path)
  return editor.withFile(
    placer ? { ...draft, after: [...draft.after, placer] } : draft,
    sampleFileAt(path, newMark()),
  )
}

export function holdsDocument(editor: Editor, field: Field): boolean {
  return (
    takesText(field) &&
    field.role === 'text' &&
    (namesProse.test(wordsOf(field.name).join(' ')) ||
      /^(?:data|input|code|source)$/.test(field.name) ||
      formatsNamedIn(`${wordsOf(field.name).join(' ')} ${field.schema.description ?? ''}`).length > 0 ||
      parseJson(String(editor.madeUp(field))) instanceof Object)
  )
}

export function* withEachDocument(editor: Editor, draft: Draft, field: Field): Drafts {
  for (const format of new Set<Format>([...formatsFor(editor, field), 'md']))
    yield editor.put(draft, field, documentOf(format, editor.ground.newMark()))
}

export function withAnyDocument(editor: Editor, draft: Draft, field: Field): Draft | undefined {
  const { rng, newMark } = editor.ground
  const format = rng.pick(formats)!
  if (field.role !== 'path') return editor.put(draft, field, documentOf(format, newMark()))
  return rng.chance(0.2)
    ? withSampleFolder(editor, draft, field)
    : withSampleFile(editor, draft, field, rng.chance(0.1) ? '.png' : `.${format}`, rng.chance(0.2))
}

export const holdsSql = (editor: Editor, field: Field): boolean =>
  takesText(field) && isStatement(editor.madeUp(field))

/** Only a skill that may write is sent a statement that does. */
export function* withFirstStatements(editor: Editor, draft: Draft, field: Field): Drafts {
  if (mayWrite(editor.skill)) yield editor.put(draft, field, newTable(editor.ground.newMark()))
  for (const query of catalogueQueries) yield editor.put(draft, field, query)
}

export function* withEachStatement(editor: Editor, draft: Draft, field: Field, table: Table): Drafts {
  const { rng, newMark } = editor.ground
  const { name: value, entry, columns } = table
  const writes = mayWrite(editor.skill) && columns.length > 0
  const changes = writes ? changesTo(table, newMark(), rng.between(100, 100_000)) : []
  for (const statement of [...changes, ...queriesOver(table)])
    yield editor.put(draft, field, statement, { key: 'table name', value, origin: 'content', entry })
}
