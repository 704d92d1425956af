import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import type { Effects } from '../core/effects.ts'
import { namesTable } from '../lexicon/search.ts'
import type { Entry, MutationContext, Token } from './types.ts'
import { tokensOfContent, tokensOfPath } from './values/harvest.ts'
import { tablesIn } from './values/sql.ts'

const maxPaths = 200
const maxBytes = 256 * 1024
const withoutNames = /(?:^|\/)(?:node_modules|__pycache__|\.cache|\.git\/(?:objects|hooks|logs|info))(?:\/|$)/

const statsOf = (path: string): Stats | undefined => (existsSync(path) ? lstatSync(path) : undefined)

/** The files and folders that are there before any call, outermost first. */
export function pathsIn(root: string): string[] {
  const paths = [root]
  for (const path of paths) {
    if (paths.length > maxPaths || !statsOf(path)?.isDirectory()) continue
    for (const name of readdirSync(path).sort().slice(0, maxPaths))
      if (!withoutNames.test(join(path, name))) paths.push(join(path, name))
  }
  return paths.slice(1, maxPaths)
}

function noteTables({ tables }: MutationContext, text: string, entry?: Entry): void {
  for (const table of text.includes('(') ? tablesIn(text) : [])
    if (!tables.get(table.name)?.columns.length) tables.set(table.name, { ...table, entry })
}

/** The tables that a success defines or names. */
export function noteTablesIn(entry: Entry, shared: MutationContext): void {
  noteTables(shared, `${JSON.stringify(entry.args)} ${entry.outcome.text.slice(0, 20_000)}`, entry)
  const sent = entry.tokens.filter(({ origin }) => origin === 'argument').map(({ value }) => value)
  for (const { key, value } of entry.tokens) {
    const name = String(value)
    if (namesTable.test(key) && /^[a-z]\w*$/i.test(name) && !shared.tables.has(name) && !sent.includes(value))
      shared.tables.set(name, { name, columns: [], entry })
  }
}

/** The names of a file, the tables of a database, and what a document holds. */
export function tokensOfFile(
  path: string,
  shared: MutationContext,
  effects: Effects,
  entry?: Entry,
): Token[] {
  if (withoutNames.test(path) || !path.startsWith(`${shared.scratch}/`)) return []
  const stats = statsOf(path)
  const names = tokensOfPath(path, shared.scratch, stats?.isDirectory() ?? false, entry)
  const bytes =
    stats?.isFile() && stats.size < maxBytes * 64 ? effects.read(path)?.subarray(0, maxBytes) : undefined
  if (!bytes || path.includes('/.git/')) return names
  const text = bytes.toString()
  noteTables(shared, text, entry)
  return bytes.includes(0) ? names : [...names, ...tokensOfContent(text, entry)]
}
