import { existsSync, readdirSync, readFileSync, statSync, type Dirent } from 'node:fs'
import { dirname, join, relative } from 'node:path'

const maxEntries = 5000
const maxDepth = 6
const notSource =
  /^(?:node_modules|venv|env|vendor|target|__pycache__|site-packages|dist|build|out|coverage|reports|tests?|__tests__|fixtures|skillgate\..*|\.(?!agents$|claude$).*)$/
const notLibrary = /\.(?:test|spec|d|config)\.|^test_|_test\.\w+$|^conftest|^skillgate\./

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

/** The files that a project's authors wrote, tests aside, the shallowest first. */
export function* projectFiles(root: string): Iterable<string> {
  const folders = [{ path: root, depth: 0 }]
  let count = 0
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(path)) {
      if (++count > maxEntries) return
      if (entry.isFile() && !notLibrary.test(entry.name)) yield join(path, entry.name)
      else if (entry.isDirectory() && depth < maxDepth && !notSource.test(entry.name))
        folders.push({ path: join(path, entry.name), depth: depth + 1 })
    }
  }
}

/** Empty for what is too large, is no file or cannot be read. */
export function sourceText(file: string, maxBytes: number): string {
  try {
    const stats = statSync(file)
    return stats.isFile() && stats.size <= maxBytes ? readFileSync(file, 'utf8').replace(/^\ufeff/, '') : ''
  } catch {
    return ''
  }
}

/** Neither `ceiling` nor what lies above it counts, and nor does the root. */
export function repositoryOf(folder: string, ceiling?: string): string | undefined {
  if (folder === ceiling || folder === dirname(folder)) return undefined
  return existsSync(join(folder, '.git')) ? folder : repositoryOf(dirname(folder), ceiling)
}

/** The folder's path from the top of its repository. */
export function folderInRepository(folder: string): string {
  return relative(repositoryOf(folder) ?? folder, folder) || '.'
}
