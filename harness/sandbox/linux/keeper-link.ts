import { type ChildProcess, spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { closeSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Process, ProcessOptions } from '../../system/child.ts'
import { packageFile } from '../../system/files.ts'
import { receiveDescriptors, sendDescriptors, socketPair } from './descriptors.ts'
import type { KeeperMessage, KeeperOperations } from './keeper.ts'

type ArgumentsOf<Name extends keyof KeeperOperations> =
  Parameters<KeeperOperations[Name]> extends [number, ...infer Rest] ? Rest : never

/** Our end of the process that starts the contained ones. */
export class Keeper {
  /** The children that it started for us and that still run, with what they are for. */
  readonly children = new Map<number, ProcessOptions['role']>()
  readonly #process: ChildProcess
  readonly #socket: number
  readonly #messages = new EventEmitter().setMaxListeners(0)
  readonly #ended: Promise<never>
  readonly #spawning = new Set<Promise<unknown>>()
  #lastId = 0

  /** `prefix` is a command that gives it namespaces. */
  constructor(prefix: readonly string[]) {
    const [ours, theirs] = socketPair()
    const [program, ...args] = [
      ...prefix,
      process.execPath,
      packageFile('dist/harness/sandbox/linux/keeper.js'),
    ]
    this.#socket = ours
    this.#process = spawn(program!, args, {
      cwd: '/',
      env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', theirs, 'ipc'],
    })
    closeSync(theirs)
    let said = ''
    this.#process.stderr?.on('data', (chunk: Buffer) => (said += chunk.toString()))
    this.#process.on('message', (message: KeeperMessage) => this.#messages.emit(String(message.id), message))
    this.#ended = once(this.#process, 'close').then(() => {
      throw new Error(said.trim().split('\n').at(-1) || 'the process that holds the containment has ended')
    })
    this.#ended.catch((error: Error) => {
      for (const id of this.#messages.eventNames().filter((name) => name !== 'error'))
        this.#messages.emit(id, { event: 'failed', message: error.message })
    })
  }

  get pid(): number {
    return this.#process.pid ?? -1
  }

  get hasEnded(): boolean {
    return !this.#process.connected
  }

  async ask<Name extends keyof KeeperOperations>(name: Name, ...args: ArgumentsOf<Name>): Promise<unknown> {
    if (this.hasEnded) return this.#ended
    const id = ++this.#lastId
    this.#process.send([id, name, ...args], () => {})
    const [message] = (await once(this.#messages, String(id))) as [KeeperMessage]
    if (message.event === 'failed') throw Object.assign(new Error(message.message), { code: message.code })
    return message.event === 'done' ? message.result : undefined
  }

  /** What to wait for before a process's role is asked: a quick command may act before we have heard of it. */
  introductions(pid: number): Promise<unknown> | undefined {
    return this.#spawning.size > 0 && pid !== this.pid ? Promise.all(this.#spawning) : undefined
  }

  /** The descriptor that `confine` hands over. */
  takeListener(): number {
    return receiveDescriptors(this.#socket)[0]!
  }

  spawn(program: string, args: string[], { cwd, env, channel, role }: ProcessOptions): Process {
    const pairs = Array.from({ length: channel ? 4 : 3 }, socketPair)
    const stdio = pairs.map(([fd], at) => new Socket({ fd, readable: at !== 0, writable: at % 3 === 0 }))
    const child: Process & { pid?: number } = Object.assign(new EventEmitter(), { stdio })
    const outputClosed = Promise.all(stdio.slice(1).map((stream) => once(stream, 'close').catch(() => {})))
    const id = String(this.#lastId + 1)
    const listen = (message: KeeperMessage): void => {
      if (message.event === 'done') {
        this.children.set((child.pid = message.result as number), role ?? 'library')
        return void child.emit('spawn')
      }
      this.#messages.off(id, listen)
      this.children.delete(child.pid ?? 0)
      if (message.event === 'failed')
        return void child.emit('error', Object.assign(new Error(message.message), { code: message.code }))
      child.emit('exit', message.code, message.signal)
      // As Node does, so that output which nobody reads does not keep the streams open.
      for (const stream of stdio.slice(1)) if (stream.readableFlowing === null) stream.resume()
      void outputClosed.then(() => child.emit('close'))
    }
    const theirs = pairs.map(([, descriptor]) => descriptor)
    this.#messages.on(id, listen)
    if (!this.hasEnded) sendDescriptors(this.#socket, theirs)
    for (const descriptor of theirs) closeSync(descriptor)
    const spawning = this.ask('spawn', program, args, cwd, env)
      .catch(({ message }: Error) => this.#messages.emit(id, { event: 'failed', message }))
      .finally(() => this.#spawning.delete(spawning))
    this.#spawning.add(spawning)
    return child
  }

  async close(): Promise<void> {
    this.#process.kill('SIGKILL')
    await this.#ended.catch(() => {})
    closeSync(this.#socket)
  }
}
