import { chmodSync, existsSync, lstatSync, readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`)
}

/** The paths that lie in no other. */
export function outermost(paths: readonly string[]): string[] {
  const distinct = new Set(paths)
  const isHeld = (path: string): boolean =>
    path !== dirname(path) && (distinct.has(dirname(path)) || isHeld(dirname(path)))
  return [...distinct].filter((path) => !isHeld(path))
}

function unlock(folder: string): void {
  chmodSync(folder, 0o700)
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(join(folder, entry.name))
}

/** Also where a library has left folders that cannot be written to. */
export function remove(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) unlock(path)
  rmSync(path, { recursive: true, force: true, maxRetries: 2 })
}

export function emptyFolder(folder: string): void {
  if (!existsSync(folder)) return
  chmodSync(folder, 0o700)
  for (const name of readdirSync(folder)) remove(join(folder, name))
}
