import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { GateError } from '../core/errors.ts'
import { bareHost, isOnThisMachine } from '../system/hosts.ts'
import { isInside } from './paths.ts'

export interface Address {
  host: string
  port: number
}

/** What the user says that generated writes may change for real. */
export class Disposables {
  readonly isWholeMachine: boolean
  readonly paths: string[] = []
  readonly addresses: Address[] = []
  readonly #abstractSockets: string[] = []

  constructor(entries: readonly string[], root: string) {
    this.isWholeMachine = entries.includes('*')
    for (const entry of entries.filter((one) => one !== '*')) {
      const path = resolve(root, entry.replace(/^unix:(?:\/\/)?/i, '').replace(/^~(?=\/|$)/, homedir))
      const authority = entry.replace(/^[a-z][\w+.-]*:\/\/(?:[^/]*@)?([^/?]+).*/i, '$1')
      const [, host, port] = /^(\[.+\]|[^/:]*):(\d+)$/.exec(authority) ?? []
      if (host !== undefined && Number(port) < 65_536)
        this.addresses.push({ host: bareHost(host), port: Number(port) })
      else if (existsSync(path)) this.paths.push(realpathSync(path))
      else if (entry.startsWith('@')) this.#abstractSockets.push(entry)
      else
        throw new GateError(
          `"disposable" has "${entry}", which is no host:port, such as localhost:5432, and no path that exists (${path}).`,
        )
    }
  }

  /** Every name of this machine stands for the others. */
  has(thing: Address | string): boolean {
    if (typeof thing === 'string')
      return (
        this.isWholeMachine ||
        this.#abstractSockets.includes(thing.replace(/@+$/, '')) ||
        this.paths.some((path) => isInside(thing, path))
      )
    const isLocal = isOnThisMachine(thing.host)
    const fits = ({ host, port }: Address): boolean =>
      port === thing.port && (isLocal ? isOnThisMachine(host) : host === bareHost(thing.host))
    return (isLocal && this.isWholeMachine) || this.addresses.some(fits)
  }
}
