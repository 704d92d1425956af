// The parent of every contained process. It confines itself, so its children are confined from their first instruction.
import { spawn } from 'node:child_process'
import { closeSync } from 'node:fs'
import { touchCanaries } from '../canary-probe.ts'
import { receiveDescriptors, sendDescriptors } from './descriptors.ts'
import { installFilter } from './filter.ts'
import { Mounts } from './mounts.ts'
import { confineWrites, limitDescendants } from './privileges.ts'
import { attempt, type Syscall } from './syscalls.ts'

const descriptorSocket = 3
const WNOHANG = 1
let mounts: Mounts | undefined

export type KeeperMessage = { id: number } & (
  | { event: 'done'; result?: unknown }
  | { event: 'failed'; message: string; code?: string }
  | { event: 'exit'; code: number | null; signal: string | null }
)

const tell = (message: KeeperMessage): void => void process.send?.(message, () => {})

const operations = {
  makeReadOnly(_: number, layers: string, isRealRoot: boolean): void {
    mounts = new Mounts(layers, isRealRoot)
  },
  renew: (_: number, shared: string[]): void => mounts?.renew(shared),
  cover: (_: number, folder: string): void => mounts?.cover(folder),
  confine(_: number, trapped: Syscall[], writable: string[] | null): void {
    limitDescendants()
    if (writable) confineWrites(writable)
    const listener = installFilter(trapped)
    sendDescriptors(descriptorSocket, [listener])
    closeSync(listener)
  },
  touchCanaries: (_: number, file: string, port: number): Promise<void> => touchCanaries(file, port),
  /** Node waits only for the children that it started. */
  buryOrphans(_: number, pids: number[]): void {
    for (const pid of pids) attempt('wait4', pid, 0, WNOHANG, 0)
  },
  spawn(id: number, program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<number> {
    const stdio = receiveDescriptors(descriptorSocket)
    try {
      const child = spawn(program, args, { cwd, env, stdio, detached: true })
      child.once('exit', (code, signal) => tell({ id, event: 'exit', code, signal }))
      return new Promise((resolve, reject) =>
        child.once('spawn', () => resolve(child.pid!)).once('error', reject),
      )
    } finally {
      for (const descriptor of stdio) closeSync(descriptor)
    }
  },
}

export type KeeperOperations = typeof operations

process.on('message', async ([id, name, ...args]: [number, keyof KeeperOperations, ...never[]]) => {
  try {
    const operation = operations[name] as (id: number, ...args: never[]) => unknown
    tell({ id, event: 'done', result: await operation(id, ...args) })
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException
    tell({ id, event: 'failed', message, code })
  }
})
process.on('disconnect', () => process.exit())
