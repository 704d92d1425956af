import { lookup } from 'node:dns/promises'
import type { GuardMode, OutsideConnection } from '../core/instruments.ts'
import { isOnThisMachine } from '../system/hosts.ts'
import type { Address, Disposables } from './disposables.ts'
import type { Refusal } from './refusals.ts'

const keptRefusals = 100

/** What the instruments know of the network. */
export interface Routes {
  mocks(port: number): boolean
  /** A port of ours that a connection should reach instead, so that its requests are seen. */
  divert(host: string, port: number): Promise<number | undefined>
  /** The names in `allowHosts`, and those that fit its globs and have been dialled. */
  allowedNames(): string[]
}

/** What contained processes may reach at this moment, and what they were refused. */
export class Boundary {
  mode: GuardMode = 'off'
  isStarting = false
  /**
   * From the first generated write until the state is thrown away. It does not end with the call, since a library
   * may pass a write on later, or after a restart.
   */
  isSealed = false
  /** Whether a start has connected to a server on this machine that a sealed one could not reach. */
  startNeedsOutside = false
  hasReachedOutside = false
  /** A generated write has changed or removed a program file, so what the library does next proves nothing. */
  lostOwnCode = false
  readonly disposables: Disposables
  /** Unknown until the session stands. */
  readonly routes: () => Routes | undefined
  readonly #namesByAddress = new Map<string, string>()
  readonly #connections = new Map<string, OutsideConnection>()
  #refusals: Refusal[] = []

  constructor(disposables: Disposables, routes: () => Routes | undefined) {
    this.disposables = disposables
    this.routes = routes
  }

  /** A connection names only an address. */
  async resolveAllowedHosts({ host }: Address): Promise<void> {
    if (isOnThisMachine(host) || this.#namesByAddress.has(host)) return
    const resolveOne = async (name: string): Promise<void> => {
      for (const { address } of await lookup(name, { all: true })) this.#namesByAddress.set(address, name)
    }
    await Promise.allSettled(this.routes()?.allowedNames().map(resolveOne) ?? [])
  }

  /** For a server that is not contained. */
  objectionTo(address: Address): Refusal | undefined {
    if (isOnThisMachine(address.host))
      return this.isSealed && !this.disposables.has(address)
        ? { kind: 'port', target: `localhost:${address.port}` }
        : undefined
    const name = this.#namesByAddress.get(address.host)
    const isOpen = this.mode === 'off' || (this.mode === 'allowed-hosts' && name !== undefined)
    return isOpen ? undefined : { kind: 'host', target: name ?? address.host }
  }

  /** Whether bytes may go there now. Either way, it is noted. */
  passes(address: Address): boolean {
    const refusal = this.objectionTo(address)
    const name = this.#namesByAddress.get(address.host)
    if (refusal) this.refuse(refusal)
    else if (name) this.#connections.set(name, { host: name, allowed: true })
    return !refusal
  }

  refuse(refusal: Refusal): void {
    const { kind, target: host } = refusal
    if (kind === 'host')
      this.#connections.set(host, { host, allowed: [...this.#namesByAddress.values()].includes(host) })
    else if (this.#refusals.length < keptRefusals) this.#refusals.push(refusal)
  }

  takeRefusals(): Refusal[] {
    return this.#refusals.splice(0)
  }

  /** Those beyond this machine. */
  takeConnections(): OutsideConnection[] {
    const taken = [...this.#connections.values()]
    this.#connections.clear()
    return taken
  }
}
