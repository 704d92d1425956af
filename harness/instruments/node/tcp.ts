import net from 'node:net'
import type { SecureContext } from 'node:tls'
import { bareHost } from '../../system/hosts.ts'
import { note, setup } from './link.ts'
import { goesToGateway, isLocal, refusalOf } from './routes.ts'
import { tap } from './tap.ts'

interface Target {
  host?: string
  port?: number | string
  path?: string
}

const trusting = new WeakSet<SecureContext>()

/** The options and listener behind each way to call `connect`. Node's own modules pass both in one array. */
function readConnectArguments(args: unknown[]): [Target, (() => void) | undefined] {
  const given: unknown[] = Array.isArray(args[0]) ? args[0] : args
  const [first, second] = given
  const listener = given.find((arg) => typeof arg === 'function') as (() => void) | undefined
  if (typeof first === 'object' && first !== null) return [first, listener]
  if (typeof first === 'string' && Number.isNaN(Number(first))) return [{ path: first }, listener]
  return [{ port: first as number, host: typeof second === 'string' ? second : undefined }, listener]
}

/** NODE_EXTRA_CA_CERTS would slow the start of every process, and miss a client that names its own authorities. */
function trustGateway(socket: net.Socket): void {
  const { _tlsOptions } = socket as { _tlsOptions?: { secureContext?: SecureContext } }
  const context = _tlsOptions?.secureContext
  if (!context || trusting.has(context)) return
  trusting.add(context)
  context.context.addCACert(setup.gateway.authority)
}

/** Every TCP and TLS client ends in this one method, so it covers fetch, undici, node:http and database drivers. */
export function guardTcp(): void {
  const { connect } = net.Socket.prototype
  net.Socket.prototype.connect = function (this: net.Socket, ...args: unknown[]): net.Socket {
    const [target, listener] = readConnectArguments(args)
    if (target.path) return Reflect.apply(connect, this, args)
    const host = target.host || 'localhost'
    if (goesToGateway(host, target.port)) {
      note({ kind: 'dialled', host: bareHost(host) })
      trustGateway(this)
      return Reflect.apply(connect, this, [
        { ...target, host: '127.0.0.1', port: setup.gateway.port },
        listener,
      ])
    }
    const refusal = refusalOf(host)
    if (refusal) {
      // A look-up that fails takes the socket through Node's own steps for a connection that was never made.
      const lookup = (_host: string, _options: unknown, done: (error: Error) => void): void =>
        process.nextTick(done, refusal)
      return Reflect.apply(connect, this, [{ ...target, host: 'refused.invalid', lookup }, listener])
    }
    // An export of spans is no request to an upstream.
    if (isLocal(host) && String(target.port) === process.env.SKILLGATE_OTLP_PORT)
      return Reflect.apply(connect, this, args)
    if (isLocal(host)) note({ kind: 'tapped', port: Number(target.port) })
    Reflect.apply(connect, this, args)
    tap(this, host, Number(target.port))
    return this
  }
}
