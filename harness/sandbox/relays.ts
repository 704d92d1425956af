import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net'
import type { Boundary } from './boundary.ts'
import type { Address } from './disposables.ts'

interface Relay {
  server: Server
  port: Promise<number>
  /** Connections to the far end that wait for their caller. */
  waiting: Socket[]
}

/**
 * Carries connections to servers outside. A pool that was filled at the start would otherwise take generated writes
 * to a real database, with no new connection to refuse.
 */
export class Relays {
  readonly #boundary: Boundary
  readonly #relays = new Map<string, Relay>()
  readonly #destinations = new Map<number, Address>()
  readonly #sockets = new Set<Socket>()

  constructor(boundary: Boundary) {
    this.#boundary = boundary
  }

  destinationOf = (port: number): Address | undefined => this.#destinations.get(port)

  /** Connects, by way of `detour` if there is one, and gives the port at which the caller finds that connection. */
  async open(destination: Address, detour: number | undefined): Promise<number> {
    const next = detour === undefined ? destination : { host: '127.0.0.1', port: detour }
    const far = this.#track(connect({ ...next, allowHalfOpen: true, noDelay: true }))
    await once(far, 'connect')
    const key = `${destination.host} ${destination.port}`
    const relay = this.#relays.get(key) ?? this.#listen(destination)
    this.#relays.set(key, relay)
    relay.waiting.push(far)
    return relay.port
  }

  #listen(destination: Address): Relay {
    const waiting: Socket[] = []
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) =>
      this.#join(this.#track(near), waiting.shift(), destination),
    )
    const port = once(server.listen(0, '127.0.0.1'), 'listening').then(() => {
      const taken = (server.address() as AddressInfo).port
      this.#destinations.set(taken, destination)
      return taken
    })
    return { server, port, waiting }
  }

  #join(near: Socket, far: Socket | undefined, destination: Address): void {
    if (!far || far.destroyed) return void near.resetAndDestroy()
    const cut = (): void => {
      far.destroy()
      if (!near.destroyed) near.resetAndDestroy()
    }
    near.on('data', (bytes) => {
      if (!this.#boundary.passes(destination)) cut()
      else if (!far.write(bytes)) near.pause()
    })
    near.on('end', () => far.end()).on('close', () => far.destroySoon())
    far.on('drain', () => near.resume()).on('error', cut)
    far.pipe(near)
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket)
    return socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket))
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy()
    for (const { server } of this.#relays.values()) server.close()
    this.#relays.clear()
    this.#destinations.clear()
  }
}
