import { createHash } from 'node:crypto'
import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import type { Effects, FileChange } from '../core/effects.ts'

/** A larger file is told by its size and time, so one that is rewritten as it was counts as changed. */
const hashedBytes = 1 << 20

/** How a back end learns of changes to files. Paths are those that the library uses. */
export interface FileWatch {
  /** The files that may change with no further notice. */
  unannounced(): string[]
  /** Each is told of a path before it changes. */
  listeners: Set<(path: string) => void>
  /** The path by which we see what the library sees. */
  reach(path: string): string
}

/** For systems that announce nothing. */
export function scanOf(folder: string): FileWatch {
  return {
    unannounced: () =>
      existsSync(folder)
        ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name))
        : [],
    listeners: new Set(),
    reach: (path) => path,
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}

function contentOf(path: string): Buffer | undefined {
  try {
    return readFileSync(path)
  } catch {
    return undefined
  }
}

function stampOf(path: string): string | undefined {
  const stats = statsOf(path)
  if (!stats?.isFile()) return stats && String(stats.mode)
  const content = stats.size <= hashedBytes ? contentOf(path) : undefined
  return `${stats.mode} ${content ? createHash('sha1').update(content).digest('hex') : `${stats.size} ${stats.mtimeMs}`}`
}

export function effectsOf(
  { unannounced, listeners, reach }: FileWatch,
  paths: Record<'inward' | 'outward', (text: string) => string>,
): Effects {
  return {
    async watch(work) {
      const before = new Map<string, string | undefined>()
      const note = (path: string): void => void (before.has(path) || before.set(path, stampOf(reach(path))))
      unannounced().forEach(note)
      listeners.add(note)
      const result = await work().finally(() => listeners.delete(note))
      const files = [...new Set([...before.keys(), ...unannounced()])].flatMap((path): FileChange[] => {
        const [was, is] = [before.get(path), stampOf(reach(path))]
        const change = was === undefined ? 'created' : is === undefined ? 'deleted' : 'modified'
        return was === is ? [] : [{ path: paths.outward(path), change }]
      })
      return { result, files }
    },
    read(path) {
      const seen = reach(paths.inward(path))
      return statsOf(seen)?.isFile() ? contentOf(seen) : undefined
    },
  }
}
