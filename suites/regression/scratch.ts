import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { folderBeside } from '../../harness/system/reaper.ts'
import { liesInScratch } from '../../harness/system/scratch.ts'

/** Whatever the user's umask, as an answer may show it. */
export function setUsualMode(path: string): void {
  if (liesInScratch(path) && existsSync(path)) chmodSync(path, statSync(path).isFile() ? 0o644 : 0o755)
}

/** Returns how to put back the file that is at the path now, which may be none. */
export function restorerOf(path: string): () => void {
  if (!liesInScratch(path)) return () => {}
  if (!existsSync(path)) {
    let top = path
    while (!existsSync(dirname(top))) top = dirname(top)
    return () => void (liesInScratch(top) && existsSync(top) && rmSync(top, { recursive: true }))
  }
  const content = statSync(path).isFile() && readFileSync(path)
  return () => void (content && liesInScratch(path) && writeFileSync(path, content))
}

/** Returns how to make `{scratch}` hold again what it holds now, which says whether it could. */
export function rewinderOf(scratch: string): () => boolean {
  const copy = folderBeside(scratch, 'start')
  const filter = (path: string): boolean => lstatSync(path).isFile() || lstatSync(path).isDirectory()
  const did = (work: () => void): boolean => {
    try {
      return liesInScratch(scratch) && (work(), true)
    } catch {
      // The library runs on, and may be changing the same files.
      return false
    }
  }
  const isSaved = did(() => cpSync(scratch, copy, { recursive: true, filter }))
  return () =>
    isSaved &&
    did(() => {
      for (const name of readdirSync(scratch)) rmSync(join(scratch, name), { recursive: true })
      cpSync(copy, scratch, { recursive: true, filter })
    })
}
