import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ProcessOptions } from '../../system/child.ts'
import type { Boundary } from '../boundary.ts'
import type { Keeper } from './keeper-link.ts'
import type { Answer, Handlers, Trap } from './notifications.ts'

interface Status {
  pid: number
  name: string
  parent: number
  group: number
  hasEnded: boolean
}

function statusOf(pid: number): Status | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const [state, parent, group] = line.slice(line.lastIndexOf(')') + 2).split(' ')
    const name = line.slice(line.indexOf('(') + 1, line.lastIndexOf(')'))
    return { pid, name, parent: Number(parent), group: Number(group), hasEnded: state === 'Z' }
  } catch {
    return undefined
  }
}

function everyProcess(): Status[] {
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && statusOf(Number(name))) || [])
}

/** The contained processes. An orphan is handed to the keeper, so all of them descend from it. */
export class ProcessTree {
  readonly #keeper: Keeper
  readonly #tops = new Map<number, Status | undefined>()

  constructor(keeper: Keeper) {
    this.#keeper = keeper
  }

  /** What the command that this thread descends from was started as. */
  roleOf(thread: number): ProcessOptions['role'] {
    if (!this.#tops.has(thread)) this.#tops.set(thread, this.#topOf(thread))
    // A command leads its own group, and a thread has its process's group.
    return this.#keeper.children.get(this.#tops.get(thread)?.group ?? 0)
  }

  #topOf(pid: number): Status | undefined {
    const status = statusOf(pid)
    return !status || status.parent === this.#keeper.pid ? status : this.#topOf(status.parent)
  }

  /** Signals go to contained processes alone. */
  handlers(boundary: Boundary): Handlers {
    const signal = (trap: Trap): Answer => {
      const target = trap.int(0)
      if (target === 0 || this.roleOf(trap.pid) === 'operator') return 'proceed'
      const aimedAt =
        target > 0
          ? [statusOf(target)]
          : everyProcess().filter(({ group }) => target === -1 || group === -target)
      const stranger = aimedAt.find((status) => status && !this.#topOf(status.pid))
      if (!stranger) return 'proceed'
      boundary.refuse({ kind: 'process', target: 'a process that skillgate did not start' })
      return 'EPERM'
    }
    return { kill: signal, rt_sigqueueinfo: signal, pidfd_open: signal }
  }

  /** Ends what the commands left behind, such as daemons. */
  async endOrphans(): Promise<void> {
    this.#tops.clear()
    for (let round = 0; round < 200; round++) {
      const left = everyProcess().filter(({ parent }) => parent === this.#keeper.pid)
      if (left.length === 0) return
      for (const { pid, hasEnded } of left) if (!hasEnded) process.kill(pid, 'SIGKILL')
      await sleep(2)
      const orphans = left.map(({ pid }) => pid).filter((pid) => !this.#keeper.children.has(pid))
      await this.#keeper.ask('buryOrphans', orphans)
    }
  }
}
