import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { connect, createServer, type Server, type Socket } from 'node:net'
import { pipeline } from 'node:stream'
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls'
import { listenOnLoopback } from '../../system/listen.ts'
import { splitOrigin } from '../patterns.ts'
import type { Authority } from './certificates.ts'

export interface Address {
  host: string
  port: number
}

/** How a request came in. */
export interface Line {
  /** The TCP connection, beneath any TLS. */
  socket: Socket
  scheme: 'http' | 'https'
  /** The service on loopback that the client dialled. */
  service?: Address
}

export interface GatewayParts {
  authority: Authority
  /** The hosts for which a client that names none in its handshake may be asking. */
  dialledHosts(): string[]
  /** Whether connections of any protocol are being redirected here. */
  takesAll(): boolean
  /** What becomes of a proxy client's CONNECT. */
  admit(target: Address): 'tunnel' | 'intercept' | 'refuse'
  serve(incoming: IncomingMessage, outgoing: ServerResponse, line: Line): void
}

const requestStart = /^[A-Z]{3,10} \S/
const tlsHandshake = 0x16
/** A client that waits for a greeting, as those of SMTP and MySQL do, would wait for ever. */
const greetingMs = 2000

/** Takes connections in every form: redirected by a preload, sent to a proxy, or diverted from a service. */
export class GatewayServer {
  readonly #parts: GatewayParts
  readonly #http = createHttpServer({ keepAliveTimeout: 0, requestTimeout: 0, maxHeaderSize: 2 ** 20 })
  readonly #lines = new WeakMap<Socket, Line>()
  readonly #contexts = new Map<string, SecureContext>()
  readonly #servers: Server[] = []
  readonly #sockets = new Set<Socket>()
  readonly #tunnels = new Set<Socket>()

  constructor(parts: GatewayParts) {
    this.#parts = parts
    this.#http.on('request', (incoming, outgoing) =>
      parts.serve(incoming, outgoing, this.#lines.get(incoming.socket)!),
    )
    this.#http.on('connect', (incoming: IncomingMessage, socket: Socket) => this.#connect(incoming, socket))
  }

  listen(port = 0): Promise<number> {
    return this.#listen(port, (socket) => this.#accept(socket))
  }

  /** A port that leads to `service`. What is not HTTP passes untouched, and `onOther` hears of it. */
  relay(service: Address, onOther: () => void): Promise<number> {
    return this.#listen(0, (socket) => {
      // Dialled at once, since in some protocols the server speaks first.
      const far = this.#track(connect({ ...service, noDelay: true }))
      const onGreeting = (first: Buffer): void => {
        socket.off('data', onRequest)
        pass(far, first)
      }
      const pass = (speaker: Socket, first: Buffer): void => {
        speaker.unshift(first)
        far.off('close', drop)
        pipeline(socket, far, socket, () => {})
        onOther()
      }
      const onRequest = (first: Buffer): void => {
        far.off('data', onGreeting)
        const text = first.toString('latin1')
        const isHttp =
          first[0] === tlsHandshake
            ? text.includes('http/1.1')
            : requestStart.test(text) && / HTTP\/1\.[01]\r\n/.test(text) && !/\r\nupgrade:/i.test(text)
        if (!isHttp) return pass(socket, first)
        far.off('close', drop).destroy()
        this.#speakHttp(socket, first, service).once('_tlsError', onOther)
      }
      const drop = (): void => void socket.destroy()
      far.once('data', onGreeting).once('close', drop)
      socket.once('data', onRequest).once('close', () => far.end())
    })
  }

  /** Cuts the connections that were let through while the guard was off. */
  cutTunnels(): void {
    for (const socket of this.#tunnels) socket.destroy()
    this.#tunnels.clear()
  }

  close(): void {
    for (const server of this.#servers) server.close()
    for (const socket of this.#sockets) socket.destroy()
  }

  #listen(port: number, onConnection: (socket: Socket) => void): Promise<number> {
    const server = createServer({ noDelay: true }, (socket) => onConnection(this.#track(socket)))
    this.#servers.push(server)
    return listenOnLoopback(server.unref(), { port })
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket.unref())
    return socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket))
  }

  #accept(socket: Socket, host?: string): void {
    const silent = this.#parts.takesAll() ? setTimeout(() => socket.destroy(), greetingMs).unref() : undefined
    socket.once('data', (first: Buffer) => {
      clearTimeout(silent)
      this.#speakHttp(socket, first, undefined, host)
    })
  }

  #speakHttp(socket: Socket, first: Buffer, service?: Address, host = service?.host): Socket {
    socket.pause().unshift(first)
    const isTls = first[0] === tlsHandshake
    const stream = isTls ? this.#secure(socket, host) : socket
    this.#lines.set(stream, { socket, scheme: isTls ? 'https' : 'http', service })
    this.#http.emit('connection', stream)
    return stream.resume()
  }

  #secure(socket: Socket, host: string | undefined): TLSSocket {
    const secure = new TLSSocket(socket, {
      isServer: true,
      ALPNProtocols: ['http/1.1'],
      secureContext: this.#contextFor(host ? [host] : ['127.0.0.1', '::1', ...this.#parts.dialledHosts()]),
      SNICallback: (name, done) => done(null, this.#contextFor([name])),
    })
    return secure.on('error', () => secure.destroy())
  }

  #contextFor(hosts: string[]): SecureContext {
    const key = hosts.join(' ')
    if (!this.#contexts.has(key))
      this.#contexts.set(key, createSecureContext(this.#parts.authority.issue(hosts)))
    return this.#contexts.get(key)!
  }

  #connect({ url = '' }: IncomingMessage, socket: Socket): void {
    const { host, port } = splitOrigin(url)
    const target = { host, port: Number(port) }
    const fate = target.port > 0 && target.port < 65_536 ? this.#parts.admit(target) : 'refuse'
    const established = 'HTTP/1.1 200 Connection established\r\n\r\n'
    if (fate === 'refuse') return void socket.end("HTTP/1.1 403 Refused by skillgate's network guard\r\n\r\n")
    if (fate === 'intercept') {
      socket.write(established)
      return this.#accept(socket, host)
    }
    this.#tunnels.add(socket)
    const far = this.#track(connect(target))
    const fail = (): void => void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n')
    socket.once('close', () => far.destroy())
    far.once('error', fail).once('connect', () => {
      socket.write(established)
      pipeline(socket, far.off('error', fail), socket, () => {})
    })
  }
}
