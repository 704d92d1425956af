import { createRequire } from 'node:module'
import { delimiter, join, resolve } from 'node:path'
import { GateError } from '../core/errors.ts'
import type { Child, Completed, Launcher, LaunchOptions } from '../core/launcher.ts'
import { spawnChild } from '../system/child.ts'
import { startReaper, type Reaper } from '../system/reaper.ts'
import { within } from '../system/wait.ts'
import type { Placeholders } from './placeholders.ts'
import type { SecretStore } from './secrets.ts'

/** What a program needs to run at all, and to trust the certificates that the machine trusts. */
const inherited =
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|LANG|LC_\w+|TZ|VIRTUAL_ENV|CONDA_PREFIX|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR))$/
/** Otherwise Python orders a set differently in each process, and two right answers differ. */
const repeatable = { PYTHONHASHSEED: '0' }
/** `jiti`, with which `init` starts a server that is written in TypeScript. */
const ownPrograms = join(createRequire(import.meta.url).resolve('jiti/package.json'), '../../.bin')
const maxOutputLength = 8 * 1024 * 1024

export interface LauncherParts {
  root: string
  env: NodeJS.ProcessEnv
  placeholders: Placeholders
  secrets: SecretStore
  /** The variables that preload the instruments. */
  instrument(environment: Record<string, string>): Record<string, string>
}

function defined(environment: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(environment).filter((entry): entry is [string, string] => entry[1] !== undefined),
  )
}

export class SessionLauncher implements Launcher {
  root: string
  extraEnv: Record<string, string> = {}
  readonly scratch: string
  readonly expand: (text: string) => string
  readonly #parts: LauncherParts
  readonly #reaper: Reaper
  readonly #children = new Set<Child>()
  #closed = false

  constructor(parts: LauncherParts) {
    this.#parts = parts
    this.root = parts.root
    this.scratch = parts.placeholders.scratch
    this.#reaper = startReaper(this.scratch)
    this.expand = parts.placeholders.expand
  }

  addSecret(name: string, value: string): void {
    this.#parts.secrets.add(name, value)
  }

  start(command: readonly string[], options: LaunchOptions = {}): Child {
    if (this.#closed) throw new GateError('The run is ending, so nothing more can be started.')
    const child = spawnChild(command.map(this.expand), {
      cwd: resolve(this.root, this.expand(options.cwd ?? '.')),
      env: this.#environment(options),
      channel: options.channel ?? false,
    })
    const release = (): void => {
      this.#children.delete(tracked)
      if (child.pid) this.#reaper.forget(child.pid)
    }
    const tracked: Child = { ...child, stop: (graceMs) => child.stop(graceMs).then(release) }
    this.#children.add(tracked)
    if (child.pid) this.#reaper.watch(child.pid)
    // A deploy command that ends well may have started a server that is meant to stay.
    if (options.role === 'tool') void child.exited.then(release).then(child.letGo)
    return tracked
  }

  async run(
    command: readonly string[],
    options: LaunchOptions & { timeoutMs: number; input?: string },
  ): Promise<Completed> {
    const child = this.start(command, options)
    let stdout = ''
    child.stdout
      .setEncoding('utf8')
      .on('data', (text: string) => (stdout += stdout.length < maxOutputLength ? text : ''))
    child.stdin.end(options.input)
    const timedOut = (await within(options.timeoutMs, child.exited)) === undefined
    if (timedOut || options.role !== 'tool') await child.stop(timedOut ? undefined : 0)
    return { ...(await child.exited), stdout, stderr: child.stderrTail(), timedOut }
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#children].map((child) => child.stop()))
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.stopAll()
    await this.#reaper.reap()
  }

  #environment({ role, env }: LaunchOptions): Record<string, string> {
    const own = Object.entries(process.env).filter(([name]) => role === 'tool' || inherited.test(name))
    const given = Object.entries({ ...this.#parts.env, ...this.extraEnv, ...env }).map(([name, value]) => [
      name,
      value && this.expand(value),
    ])
    const environment = defined(Object.fromEntries([...own, ...given]))
    environment.PATH = [join(this.root, 'node_modules', '.bin'), environment.PATH, ownPrograms]
      .filter(Boolean)
      .join(delimiter)
    if (role === 'tool') return environment
    return { ...repeatable, ...environment, ...this.#parts.instrument(environment), ...this.#reaper.mark }
  }
}
