import { createHash } from 'node:crypto'
import { readdir, readFile, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { isUrl, splitExport } from '../../harness/system/target.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

const code = /\.(?:[cm]?[jt]s|py)$/i
const notOurs = /^(?:\.|node_modules$|venv$)/
const mostFiles = 2000

const isFile = (path: string): Promise<boolean> =>
  stat(path).then(
    (entry) => entry.isFile(),
    () => false,
  )

/** The files that the target names, then the code beside and below them, nearest first. */
async function sourceFiles({ settings: { target }, launcher }: SuiteContext): Promise<string[]> {
  if (target === undefined || (typeof target === 'string' && isUrl(target))) return []
  const named =
    typeof target === 'string'
      ? [resolve(launcher.root, launcher.expand(splitExport(target).path))]
      : target.command
          .filter((word, at) => at === 0 || code.test(word))
          .map((word) => resolve(launcher.root, launcher.expand(target.cwd ?? '.'), launcher.expand(word)))
  const files = new Set<string>()
  for (const path of named) if (await isFile(path)) files.add(path)
  const folders = new Set(named.map((path) => (files.has(path) && code.test(path) ? dirname(path) : path)))
  for (const folder of folders) {
    if (files.size + folders.size > mostFiles) break
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (notOurs.test(entry.name)) continue
      if (code.test(entry.name)) files.add(join(folder, entry.name))
      else if (entry.isDirectory() || entry.isSymbolicLink()) folders.add(join(folder, entry.name))
    }
  }
  return [...files]
}

/**
 * A hash of each file of the library's code, where that is on this machine. It shows a deploy whose change no
 * probe happens to reach, which must be reverted like any other.
 */
export async function hashSources(context: SuiteContext): Promise<Map<string, string>> {
  const hashes = new Map<string, string>()
  for (const file of await sourceFiles(context)) {
    hashes.set(
      file,
      createHash('sha256')
        .update(context.effects.read(file) ?? (await readFile(file).catch(() => '')))
        .digest('hex'),
    )
  }
  return hashes
}
