import type { Field } from '../../core/inputs.ts'
import { parseJson } from '../../core/json.ts'
import { mayWrite } from '../../core/skill.ts'
import { wordsOf } from '../../evidence/text.ts'
import { namesNewText, namesProse } from '../../lexicon/fields.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { namesSource } from '../../lexicon/search.ts'
import { takesExcerpt, takesText } from '../fields.ts'
import type { Mutator } from '../mutator.ts'
import type { Draft, Token } from '../types.ts'
import { documentOf, formatsNamedIn, type Format } from '../values/documents.ts'
import { tokensOfContent } from '../values/harvest.ts'
import { catalogueQueries, changesTo, isStatement, newTable, queriesOver, type Table } from '../values/sql.ts'

type Drafts = Generator<Draft | undefined>

export function formatsFor({ skill }: Mutator, field: Field): Format[] {
  const words = `${glossed(field)} ${field.schema.description ?? ''} ${wordsOf(skill.name).join(' ')} ${skill.description.slice(0, 600)}`
  return formatsNamedIn(words).slice(0, 3)
}

/** Pieces of the document that the call works on. */
export function excerptsFor({ files, links }: Draft): Token[] {
  const own = files.flatMap(({ text = '' }) => tokensOfContent(text))
  const tokens = own.length > 0 ? own : links.flatMap(({ token }) => token.entry?.tokens ?? [])
  return tokens.filter(({ key }) => key === 'excerpt')
}

/** The call with the piece in each field that quotes one. */
export function withExcerpt(
  mutator: Mutator,
  draft: Draft,
  excerpt = excerptsFor(draft)[0],
): Draft | undefined {
  const fields = mutator.fields.filter(takesExcerpt)
  if (!excerpt || fields.length === 0) return undefined
  return fields.reduce((current, field) => mutator.link(current, field, excerpt) ?? current, draft)
}

/** An edit with nothing in place of the text that it quotes. */
export function deleting(mutator: Mutator, edit: Draft): (Draft | undefined)[] {
  const fields = mutator.fields.some(takesExcerpt) ? mutator.fields : []
  return fields
    .filter((field) => namesNewText.test(glossed(field)))
    .map((field) => mutator.put(edit, field, ''))
}

export function holdsDocument(mutator: Mutator, field: Field): boolean {
  return (
    takesText(field) &&
    field.role === 'text' &&
    (namesProse.test(glossed(field)) ||
      namesSource.test(field.name) ||
      formatsNamedIn(`${glossed(field)} ${field.schema.description ?? ''}`).length > 0 ||
      parseJson(String(mutator.madeUp(field))) instanceof Object)
  )
}

export function* withEachDocument(mutator: Mutator, draft: Draft, field: Field): Drafts {
  for (const format of new Set<Format>([...formatsFor(mutator, field), 'md']))
    yield mutator.put(draft, field, documentOf(format, mutator.shared.newMark()))
}

export const holdsSql = (mutator: Mutator, field: Field): boolean =>
  takesText(field) && isStatement(mutator.madeUp(field))

/** Only a skill that may write is sent a statement that does. */
export function* withFirstStatements(mutator: Mutator, draft: Draft, field: Field): Drafts {
  if (mayWrite(mutator.skill)) yield mutator.put(draft, field, newTable(mutator.shared.newMark()))
  for (const query of catalogueQueries) yield mutator.put(draft, field, query)
}

export function* withEachStatement(mutator: Mutator, draft: Draft, field: Field, table: Table): Drafts {
  const { rng, newMark } = mutator.shared
  const { name: value, entry, columns } = table
  const writes = mayWrite(mutator.skill) && columns.length > 0
  const changes = writes ? changesTo(table, newMark(), rng.between(100, 100_000)) : []
  for (const statement of [...changes, ...queriesOver(table)])
    yield mutator.put(draft, field, statement, { key: 'table name', value, origin: 'content', entry })
}
