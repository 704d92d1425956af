import { join } from 'node:path'
import type { Effects } from '../core/effects.ts'
import { messageOf } from '../core/errors.ts'
import type { Settings } from '../core/settings/index.ts'
import { type Spawn, spawnDirectly } from '../system/child.ts'
import { isOnThisMachine, portOf } from '../system/hosts.ts'
import type { Backend, OpenBackend } from './backend.ts'
import { Boundary, type Routes } from './boundary.ts'
import { proveContainment } from './canary.ts'
import { Disposables } from './disposables.ts'
import { effectsOf, scanOf } from './effects.ts'
import { type Layout, layoutOf } from './layout.ts'
import { remove } from './paths.ts'
import type { Refusal } from './refusals.ts'

const systems: Partial<Record<NodeJS.Platform, { load(): Promise<OpenBackend>; cure: string }>> = {
  linux: {
    load: async () => (await import('./linux/index.ts')).openLinux,
    cure: 'Run it on Linux 5.19 or later, with seccomp and either Landlock or user namespaces',
  },
  darwin: {
    load: async () => (await import('./seatbelt.ts')).openSeatbelt,
    cure: 'Run it outside any other sandbox, so that sandbox-exec works',
  },
}

/** Where the library, its children, the apps and the services of one session run. */
export class Sandbox {
  readonly boundary: Boundary
  readonly effects: Effects
  /** Why nothing is contained, with the step that cures it. */
  readonly lack: string | undefined
  readonly #layout: Layout
  readonly #backend: Backend | undefined

  private constructor(layout: Layout, boundary: Boundary, backend: Backend | string) {
    this.#layout = layout
    this.boundary = boundary
    if (typeof backend === 'string') this.lack = backend
    else this.#backend = backend
    this.effects = effectsOf(this.#backend?.files ?? scanOf(layout.scratch), this)
  }

  /** Where containment cannot be had or proved, the sandbox holds nothing, and `lack` says so. */
  static async open(
    settings: Settings,
    { scratch, expand }: { scratch: string; expand(text: string): string },
    routes: () => Routes | undefined,
  ): Promise<Sandbox> {
    const disposables = new Disposables(settings.disposable.map(expand), settings.root)
    const [layout, boundary] = [
      layoutOf(settings, scratch, expand, disposables),
      new Boundary(disposables, routes),
    ]
    const system = systems[process.platform]
    let backend: Backend | undefined
    try {
      if (!system) throw new Error(`there is none for ${process.platform}`)
      backend = await (await system.load())(layout, boundary)
      if (!disposables.isWholeMachine) await proveContainment(backend, boundary, join(layout.own, 'canary'))
      return new Sandbox(layout, boundary, backend)
    } catch (error) {
      await backend?.close()
      const cure = `${system?.cure ?? 'Run it on Linux or macOS'}, or pass --disposable '*' if this whole machine is throw-away`
      return new Sandbox(layout, boundary, `containment is not available: ${messageOf(error)}. ${cure}`)
    }
  }

  /** What is in force. */
  get description(): string | undefined {
    return this.#backend?.description
  }

  /** Whether a process keeps the rules that it was started with. */
  get isStatic(): boolean {
    return this.#backend?.refusalIn !== undefined
  }

  /** Whether the library sees the project at other paths than we do. */
  get isCopy(): boolean {
    return this.#backend?.mirror !== undefined
  }

  spawn: Spawn = (...args) => (this.#backend?.spawn ?? spawnDirectly)(...args)
  /** Makes sure that a command which runs in this folder works on a copy. */
  include = (folder: string): void => this.#backend?.mirror?.include(folder)
  inward = (text: string): string => this.#backend?.mirror?.inward(text) ?? text
  outward = (text: string): string => this.#backend?.mirror?.outward(text) ?? text
  refusalIn = (text: string): Refusal | undefined => this.#backend?.refusalIn?.(text)
  heldSocket = (): string | undefined => this.#backend?.heldSocket?.()
  hasListened = (): boolean | undefined => this.#backend?.hasListened?.()
  settle = async (): Promise<void> => this.#backend?.settle?.()

  /** The variables of a contained process. The config's own come after them. */
  get environment(): Record<string, string> {
    const [{ compileCache, home }, mirror] = [this.#layout, this.#backend?.mirror]
    return {
      ...(compileCache && {
        SKILLGATE_CACHE: compileCache,
        GOCACHE: join(compileCache, 'go'),
        PYTHONPYCACHEPREFIX: join(compileCache, 'python'),
      }),
      ...(mirror && { TMPDIR: mirror.temporary, HOME: mirror.prefix + (home ?? '') }),
      // A start that follows generated writes reaches no registry.
      ...(this.boundary.isSealed && { npm_config_offline: 'true', UV_OFFLINE: '1' }),
    }
  }

  /** Whether what generated writes do to the server at this URL can be thrown away. */
  holds(url: string): boolean {
    const address = new URL(url)
    const [host, port] = [address.hostname, Number(portOf(address))]
    return (
      this.boundary.disposables.has({ host, port }) ||
      (isOnThisMachine(host) && (this.#backend?.owns(port) ?? false))
    )
  }

  async close(): Promise<void> {
    const { compileCache, base } = this.#layout
    await this.#backend?.close()
    // Bytecode of files that end with the session.
    if (compileCache) remove(join(compileCache, 'python', base))
  }

  /** Throws every change away. No command may be running. */
  async renew(): Promise<void> {
    await this.#backend?.renew()
    this.boundary.takeRefusals()
    this.boundary.lostOwnCode = false
  }
}
