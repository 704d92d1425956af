import { lstatSync } from 'node:fs'
import { mkdir, mkdtemp, realpath } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

const made = new Set<string>()

/** One folder holds it and those beside it, so that containment shares them all at once. */
export async function makeScratch(): Promise<string> {
  const scratch = join(await realpath(await mkdtemp(join(tmpdir(), 'skillgate-'))), 'scratch')
  await mkdir(scratch, { mode: 0o700 })
  made.add(scratch)
  return scratch
}

/**
 * Whether skillgate itself, which is not contained, may write at this path: it lies in a `{scratch}`, and no link
 * that the library or the workspace has put there leads out.
 */
export function liesInScratch(path: string): boolean {
  const whole = resolve(path)
  try {
    if (lstatSync(whole, { throwIfNoEntry: false })?.isSymbolicLink()) return false
  } catch {
    return false
  }
  return made.has(whole) || (whole !== dirname(whole) && liesInScratch(dirname(whole)))
}
