import { join } from 'node:path'
import type { RandomSource } from '../random-source.ts'
import type { SchemaNode } from '../schema-node.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { namesFolderWork } from '../../lexicon/meanings.ts'
import { inLayout, isLater, momentFor } from './moments.ts'
import type { Policy } from './safety.ts'
import { chineseStock, stock } from './stock.ts'
import { extensionOf, sampleHost } from './strings.ts'

const ownTable = 'skillgate_sample'

/** Ordinary text for a field, the likeliest first. `variant` and `rng` make one call differ from the next. */
export function usualTextFor(node: SchemaNode, policy: Policy, variant: number, rng: RandomSource): string[] {
  const known = (node.meaning === 'sql' && policy.writes && writingSql(node)) || stockFor(node)
  if (known) return isLater(node) ? [...known.slice(1), known[0]!] : known
  const mark = rng.text(6)
  switch (node.meaning) {
    case 'date-time':
    case 'date':
    case 'clock':
      return [
        ...inLayout(node.description, momentFor(node, variant)),
        ...spellings(node, momentFor(node, variant)),
      ]
    case 'uuid':
      return [uuid(rng)]
    case 'id':
      return policy.writes
        ? [`sample-${mark}`, `9${rng.text(8, '0123456789')}`, uuid(rng), '1']
        : ['1', `sample-${mark}`, uuid(rng)]
    case 'email':
      return [`${mark}@${sampleHost}`, `${mark[0]}@q.invalid`]
    case 'url':
      return [`https://${sampleHost}/${mark}`, `http://${sampleHost}/${mark}`, 'https://q.invalid']
    case 'host':
      return [`${mark}.${sampleHost}`, 'q.invalid']
    case 'file':
    case 'folder':
      return paths(node, policy, mark).map((name) => join(policy.scratch, name))
    case 'table':
      return [ownTable, `sample${mark}`]
    case 'column':
      return ['sample_count', 'sample_size', `sample${mark}`]
    case 'query':
      return policy.writes ? [`sample${mark}`] : ['sample', `sample ${mark}`]
    case 'prose':
    case 'template':
      return [`Sample ${mark}`]
    default:
      return [`sample${mark}`]
  }
}

function stockFor({ meaning, name, description }: SchemaNode): string[] | undefined {
  const local = /\p{sc=Han}/u.test(name + description) ? chineseStock[meaning] : undefined
  return local ? [...local, ...stock[meaning]!] : stock[meaning]
}

/** For a field that takes no SELECT: a statement on a table of our own. */
function writingSql({ description, topic }: SchemaNode): string[] | undefined {
  const said = `${description} ${topic.description}`
  if (/\bSELECT\b/.test(said)) return undefined
  if (said.includes('CREATE TABLE')) return [`CREATE TABLE IF NOT EXISTS ${ownTable} (name TEXT)`]
  return /\bINSERT\b/.test(said) ? [`INSERT INTO ${ownTable} VALUES ('sample')`] : undefined
}

function uuid(rng: RandomSource): string {
  const hex = (length: number): string => rng.text(length, '0123456789abcdef')
  return `f${hex(7)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`
}

function spellings(node: SchemaNode, moment: Date): string[] {
  const iso = moment.toISOString()
  const [date, clock] = [iso.slice(0, 10), iso.slice(11, 19)]
  const whole = `${date}T${clock}Z`
  if (node.meaning === 'date') return [date, whole]
  if (node.meaning === 'date-time')
    return [
      whole,
      `${date}T${clock}`,
      date,
      clock.slice(0, 5),
      iso,
      `${date}T${clock}+00:00`,
      `${date} ${clock}`,
    ]
  return 'format' in node.schema ? [`${clock}Z`, clock] : [clock.slice(0, 5), whole, clock]
}

/** Skills share the first names, so that what one writes another finds. */
function paths(node: SchemaNode, policy: Policy, mark: string): string[] {
  const stem = isLater(node) ? `copy-${mark}` : 'sample'
  const [file, folder] = [stem + node.once(extensionOf), `${stem}-folder`]
  const folders = policy.writes ? [folder, '.', `folder-${mark}`] : ['.', folder]
  if (node.meaning === 'folder') return folders
  if (node.words === 'path' && namesFolderWork.test(glossed(node.topic))) return [...folders, file]
  return [file, folder, `sample-${mark}${node.once(extensionOf)}`]
}
