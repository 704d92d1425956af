import { existsSync, readdirSync, readFileSync } from 'node:fs'
import type { FileWatch } from '../effects.ts'
import { linkOf } from './notifications.ts'

function openFilesOf(pid: number): (string | undefined)[] {
  const folder = `/proc/${pid}/fd`
  try {
    return readdirSync(folder).map((name) => linkOf(pid, `fd/${name}`))
  } catch {
    return []
  }
}

/** The changes that the filter announces, and the files that are held open for more. */
export class Announcements implements FileWatch {
  readonly listeners = new Set<(path: string) => void>()
  readonly reach: (path: string) => string
  readonly #processByThread = new Map<number, number>()
  #opened = new Set<string>()

  constructor(keeper: number) {
    this.reach = (path) => `/proc/${keeper}/root${path}`
  }

  announce(path: string, thread: number, opened: boolean): void {
    for (const listener of this.listeners) listener(path)
    if (!opened) return
    this.#opened.add(path)
    if (this.#processByThread.has(thread)) return
    const status = readFileSync(`/proc/${thread}/status`, 'utf8')
    this.#processByThread.set(thread, Number(/^Tgid:\s*(\d+)/m.exec(status)?.[1]))
  }

  unannounced = (): string[] => {
    if (this.#opened.size === 0) return []
    for (const [thread, pid] of this.#processByThread)
      if (!existsSync(`/proc/${pid}`)) this.#processByThread.delete(thread)
    const stillOpen = new Set([...new Set(this.#processByThread.values())].flatMap(openFilesOf))
    this.#opened = new Set([...this.#opened].filter((path) => stillOpen.has(path)))
    return [...this.#opened]
  }
}
