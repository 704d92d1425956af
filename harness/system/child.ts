import { spawn } from 'node:child_process'
import { type EventEmitter, once } from 'node:events'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import type { Child, Exit, LaunchOptions } from '../core/launcher.ts'
import { within } from './wait.ts'

const stderrTailLength = 8192
/** A descendant may hold the pipes open, so their last output is awaited only this long. */
const drainMs = 100

export interface ProcessOptions {
  cwd: string
  env: NodeJS.ProcessEnv
  channel: boolean
  role: LaunchOptions['role']
}

/** As much of a `ChildProcess` as we use, with its events. `pid` may be known only once it has emitted `spawn`. */
export interface Process extends EventEmitter {
  readonly pid?: number
  stdio: Socket[]
}

/** Starts a program in a process group of its own, so that it can be ended with all its descendants. */
export type Spawn = (program: string, args: string[], options: ProcessOptions) => Process

export const spawnDirectly: Spawn = (program, args, { cwd, env, channel }) =>
  spawn(program, args, { cwd, env, detached: true, stdio: Array(channel ? 4 : 3).fill('pipe') }) as never

export function spawnChild(
  command: readonly string[],
  options: ProcessOptions,
  start: Spawn,
): Child & { started: Promise<unknown>; letGo(): void } {
  const [program = '', ...args] = command
  const child = start(program, args, options)
  const [stdin, stdout, stderr, channel] = child.stdio as [Socket, Socket, Socket, Socket?]
  const started = once(child, 'spawn').catch(() => {})
  // A write to a child that has gone fails; `exited` is what tells of that.
  for (const stream of child.stdio) stream.on('error', () => {})

  let tail = ''
  stderr.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-stderrTailLength)))

  const missing = (): string =>
    existsSync(options.cwd) ? `the program "${program}"` : `the folder ${options.cwd}`
  const closed = once(child, 'close').catch(() => {})
  const exited = once(child, 'exit').then(
    async ([code, signal]): Promise<Exit> => {
      await within(drainMs, closed)
      return { code, description: signal ? `was killed by ${signal}` : `exited with code ${code}` }
    },
    (error: NodeJS.ErrnoException): Exit => ({
      code: null,
      description: `could not be started: ${error.code === 'ENOENT' ? `${missing()} was not found` : error.message}`,
    }),
  )

  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(-child.pid, signal)
    } catch {
      // The group is already empty.
    }
  }

  return {
    get pid() {
      return child.pid
    },
    started,
    stdin,
    stdout,
    channel,
    exited,
    stderrTail: () => tail,
    letGo() {
      // Pipes that a descendant still holds must neither keep us alive nor break under it.
      for (const stream of child.stdio) stream.unref()
    },
    async stop(graceMs = 500) {
      await started
      if (graceMs > 0) {
        signalGroup('SIGTERM')
        await within(graceMs, exited)
      }
      signalGroup('SIGKILL')
      await exited
      for (const stream of child.stdio) stream.destroy()
    },
  }
}

/** How a child ended, with the last of what it wrote to stderr. */
export function describeExit(child: Child, exit: Exit): string {
  const lastWords = child.stderrTail().trim().split('\n').slice(-25).join('\n')
  return lastWords ? `${exit.description}:\n${lastWords}` : `${exit.description}.`
}
