import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { connect } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../core/errors.ts'
import type { GuardMode, OutboundRequest, OutsideConnection, StandIns } from '../../core/instruments.ts'
import { onlyStandIn } from '../../core/settings/upstream.ts'
import { bareHost, isLoopback, portOf } from '../../system/hosts.ts'
import type { Mocks } from '../mocks/index.ts'
import { standIn } from '../mocks/stand-in.ts'
import type { Recorder } from '../recorder.ts'
import type { Authority } from './certificates.ts'
import { type Address, GatewayServer, type Line } from './server.ts'

export interface GatewayOptions {
  authority: Authority
  mocks: Mocks
  recorder: Recorder
  /** Matches the hosts in `allowHosts`. */
  allowed: RegExp
  dialledHosts(): string[]
  onConnection(connection: OutsideConnection): void
  onRequest(): void
}

type Route = 'mock' | 'stand-in' | 'real' | 'refuse'

/**
 * The one place where requests for outside hosts and mocks end, from any language. It decides at each request, not
 * once for a connection, because one that is kept alive is older than the guard, the recording or the fault.
 */
export class Gateway {
  readonly #options: GatewayOptions
  readonly #server: GatewayServer
  readonly #relays = new Map<string, Promise<number | undefined>>()
  #mode: GuardMode = 'off'
  guesses = 0

  constructor(options: GatewayOptions) {
    this.#options = options
    this.#server = new GatewayServer({
      ...options,
      takesAll: () => Boolean(options.recorder.watch()?.standIns),
      admit: (target) => {
        const route = this.#route(target)
        if (route === 'refuse') return route
        return route === 'real' && this.#mode === 'off' && !this.#isKept(target) ? 'tunnel' : 'intercept'
      },
      serve: (incoming, outgoing, line) =>
        void this.#serve(incoming, outgoing, line).catch(() => reset(line)),
    })
  }

  listen = (port?: number): Promise<number> => this.#server.listen(port)
  close = (): void => this.#server.close()

  guard(mode: GuardMode): void {
    this.#mode = mode
    if (mode !== 'off') this.#server.cutTunnels()
  }

  /** A port of ours that leads to a service on loopback, unless that is down or is known not to speak HTTP. */
  async relayTo(service: Address): Promise<number | undefined> {
    const key = `${service.host}:${service.port}`
    const giveUp = (): void => void this.#relays.set(key, Promise.resolve(undefined))
    if (!this.#relays.has(key)) {
      const probe = connect(service)
      const isUp = await once(probe, 'connect').then(Boolean, () => false)
      probe.destroy()
      if (isUp && !this.#relays.has(key)) this.#relays.set(key, this.#server.relay(service, giveUp))
    }
    return this.#relays.get(key)
  }

  #isKept({ host, port }: Address): boolean {
    const { kept } = this.#options.recorder.watch() ?? {}
    return kept !== undefined && new RegExp(kept, 'i').test(`${host}:${port}`)
  }

  #route(target: Address): Route {
    const { mocks, recorder, onConnection } = this.#options
    const { host, port } = target
    const isKept = this.#isKept(target)
    if (!isKept && mocks.covers(host, port)) return 'mock'
    // Otherwise this would be a way round the rules on which local servers a library may reach.
    if (isLoopback(host)) return isKept ? 'real' : 'refuse'
    if (this.#mode === 'off') return 'real'
    const allowed = this.#options.allowed.test(host)
    if (!allowed && mocks.anyHost) return 'mock'
    onConnection({ host, allowed })
    if (allowed && this.#mode === 'allowed-hosts') return 'real'
    return recorder.watch()?.standIns ? 'stand-in' : 'refuse'
  }

  async #serve(incoming: IncomingMessage, outgoing: ServerResponse, line: Line): Promise<void> {
    const { method = 'GET', url: path = '/', headers } = incoming
    const url = path.startsWith('/') ? `${line.scheme}://${headers.host}${path}` : path
    const address = new URL(url)
    const target = { host: bareHost(address.hostname), port: Number(portOf(address)) }
    const bytes = await buffer(incoming)
    const route = line.service ? 'real' : this.#route(target)
    if (route === 'refuse') return reset(line)

    const request: OutboundRequest = {
      method,
      url,
      headers: headers as Record<string, string>,
      body: bytes.toString(),
      faulted: false,
    }
    this.#options.onRequest()
    const fault = this.#options.recorder.see(request)
    const { delayMs } = this.#options.recorder.watch() ?? {}
    if (delayMs) await sleep(delayMs)
    if (fault === 'hang') return
    if (fault === 'reset') return reset(line)
    if (fault) return void incoming.socket.end(fault)
    if (route === 'real') {
      const { forward } = await import('./forward.ts')
      return forward(request, bytes, line.service ?? target, outgoing, this.#isKept(target))
    }
    const response = route === 'mock' ? await this.#mock(request, bytes, target) : this.#standIn(request)
    if (response.type === 'error') return reset(line)
    outgoing.writeHead(response.status, [...response.headers].flat())
    await pipeline(response.body ?? [], outgoing)
  }

  #standIn(request: OutboundRequest): Response {
    request.answeredBy = 'stand-in'
    this.guesses++
    return standIn(request, this.#options.recorder.watch()?.standIns as StandIns)
  }

  async #mock(request: OutboundRequest, bytes: Buffer, { host, port }: Address): Promise<Response> {
    const { mocks, recorder, onConnection } = this.#options
    const isStandIn = mocks.hasStandIn(host, port)
    const line = `${request.method} ${new URL(request.url).pathname}`
    // A stand-in's reason names no request, so that all its skills share one line of the report.
    let unmocked = isStandIn
      ? `which ${onlyStandIn}, shows what it sends but not what it answers`
      : `${line} matches no handler in "upstreams"`
    try {
      const response = await mocks.answer(request, bytes)
      if (response) return response
    } catch (error) {
      unmocked = `${line} made its handler in "upstreams" throw: ${messageOf(error)}`
    }
    onConnection({ host, allowed: false, unmocked })
    if (isStandIn || recorder.watch()?.standIns) return this.#standIn(request)
    return new Response(`skillgate: ${unmocked}`, { status: 501 })
  }
}

function reset({ socket }: Line): void {
  if (!socket.destroyed) socket.resetAndDestroy()
}
