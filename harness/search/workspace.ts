import { existsSync, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Effects } from '../core/effects.ts'
import type { Ground } from './ground.ts'
import type { Entry, Token } from './types.ts'
import { tokensOfContent, tokensOfPath } from './values/harvest.ts'
import { tablesIn } from './values/sql.ts'

const maxPaths = 200
const maxBytes = 256 * 1024
const withoutNames = /(?:^|\/)(?:node_modules|__pycache__|\.cache|\.git\/(?:objects|hooks|logs|info))(?:\/|$)/

const statsOf = (path: string): Stats | undefined => (existsSync(path) ? lstatSync(path) : undefined)

/** skillgate writes sample files itself, so a link that the library made must not lead it out of `{scratch}`. */
export function liesInScratch(path: string, scratch: string): boolean {
  let existing = path
  while (!existsSync(existing)) existing = dirname(existing)
  return `${realpathSync(existing)}/`.startsWith(`${realpathSync(scratch)}/`)
}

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

export function noteTables({ tables }: Ground, text: string, entry?: Entry): void {
  for (const table of text.includes('(') ? tablesIn(text) : [])
    if (!tables.get(table.name)?.columns.length) tables.set(table.name, { ...table, entry })
}

/** The names of a file, the tables of a database, and what a document holds. */
export function tokensOfFile(path: string, ground: Ground, effects: Effects, entry?: Entry): Token[] {
  if (withoutNames.test(path) || !path.startsWith(`${ground.scratch}/`)) return []
  const stats = statsOf(path)
  const names = tokensOfPath(path, ground.scratch, stats?.isDirectory() ?? false, entry)
  const bytes =
    stats?.isFile() && stats.size < maxBytes * 64 ? effects.read(path)?.subarray(0, maxBytes) : undefined
  if (!bytes || path.includes('/.git/')) return names
  const text = bytes.toString()
  noteTables(ground, text, entry)
  return bytes.includes(0) ? names : [...names, ...tokensOfContent(text, entry)]
}
