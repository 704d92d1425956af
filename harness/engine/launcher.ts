import { createRequire } from 'node:module'
import { existsSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { GateError } from '../core/errors.ts'
import type { Child, Completed, Launcher, LaunchOptions } from '../core/launcher.ts'
import type { Sandbox } from '../sandbox/index.ts'
import { spawnChild, spawnDirectly } from '../system/child.ts'
import type { Reaper } from '../system/reaper.ts'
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
  sandbox: Sandbox
  reaper: Reaper
  /** The variables that preload the instruments. */
  instrument(environment: Record<string, string>): Record<string, string>
}

const isUsersOwn = ({ role }: LaunchOptions): boolean => role === 'tool' || role === 'operator'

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
  readonly locate: (path: string) => string
  readonly #parts: LauncherParts
  readonly #reaper: Reaper
  readonly #children = new Set<Child>()
  #closed = false

  constructor(parts: LauncherParts) {
    this.#parts = parts
    this.root = parts.root
    this.scratch = parts.placeholders.scratch
    this.#reaper = parts.reaper
    this.expand = parts.placeholders.expand
    this.locate = parts.sandbox.inward
  }

  addSecret(name: string, value: string): void {
    this.#parts.secrets.add(name, value)
  }

  start(command: readonly string[], options: LaunchOptions = {}): Child {
    if (this.#closed) throw new GateError('The run is ending, so nothing more can be started.')
    const { sandbox } = this.#parts
    const { role, channel = false } = options
    // While another checkout runs, a file that the command names by its full path is that checkout's.
    const inCheckout = (word: string): string => {
      const twin = this.root + word.slice(this.#parts.root.length)
      return role !== 'tool' && word.startsWith(`${this.#parts.root}/`) && existsSync(twin) ? twin : word
    }
    const cwd = resolve(this.root, this.expand(options.cwd ?? '.'))
    if (role !== 'tool') for (const folder of [this.root, cwd]) sandbox.include(folder)
    const place = role === 'tool' ? this.expand : (text: string): string => this.locate(this.expand(text))
    const child = spawnChild(
      command.map(inCheckout).map(place),
      { cwd: place(cwd), env: this.#environment(options, place), channel, role },
      role === 'tool' ? spawnDirectly : sandbox.spawn,
    )
    const release = (): void => {
      this.#children.delete(child)
      if (child.pid) this.#reaper.forget(child.pid)
    }
    const { stop } = child
    child.stop = (graceMs) => stop(graceMs).then(release)
    this.#children.add(child)
    void child.started.then(() => child.pid && this.#reaper.watch(child.pid))
    // A deploy command that ends well may have started a server that is meant to stay.
    if (isUsersOwn(options)) void child.exited.then(release).then(child.letGo)
    return child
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
    if (timedOut || !isUsersOwn(options)) await child.stop(timedOut ? undefined : 0)
    return { ...(await child.exited), stdout, stderr: child.stderrTail(), timedOut }
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#children].map((child) => child.stop()))
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.stopAll()
  }

  #environment(options: LaunchOptions, place: (text: string) => string): Record<string, string> {
    const { role, env } = options
    const own = Object.entries(process.env).filter(([name]) => isUsersOwn(options) || inherited.test(name))
    const contained = role === 'tool' ? [] : Object.entries(this.#parts.sandbox.environment)
    const given = Object.entries({ ...this.#parts.env, ...this.extraEnv, ...env }).map(([name, value]) => [
      name,
      value && place(value),
    ])
    const environment = defined(Object.fromEntries([...own, ...contained, ...given]))
    environment.PATH = [place(join(this.root, 'node_modules', '.bin')), environment.PATH, ownPrograms]
      .filter(Boolean)
      .join(delimiter)
    if (isUsersOwn(options)) return environment
    return { ...repeatable, ...environment, ...this.#parts.instrument(environment), ...this.#reaper.mark }
  }
}
