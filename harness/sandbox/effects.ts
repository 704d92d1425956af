import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Effects, FileChange } from '../core/effects.ts'

function stampsIn(folder: string): Map<string, string> {
  const stamps = new Map<string, string>()
  for (const name of existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []) {
    const path = join(folder, name)
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false })
    if (stats) stamps.set(path, stats.isDirectory() ? 'folder' : `${stats.size} ${stats.ctimeNs}`)
  }
  return stamps
}

export function watchEffects(scratch: string): Effects {
  return {
    async watch(work) {
      const before = stampsIn(scratch)
      const result = await work()
      const after = stampsIn(scratch)
      const files = [...new Set([...before.keys(), ...after.keys()])]
        .filter((path) => before.get(path) !== after.get(path))
        .map((path): FileChange => ({
          path,
          change: !before.has(path) ? 'created' : after.has(path) ? 'modified' : 'deleted',
        }))
      return { result, files }
    },
    read: (path) => (lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined),
  }
}
