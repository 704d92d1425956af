import net from 'node:net'
import { setup } from './link.ts'
import { isMocked, refusalOf } from './routes.ts'
import { tap } from './tap.ts'

interface Target {
  host?: string
  port?: number | string
  path?: string
}

/** The options and listener behind each way to call `connect`. Node's own modules pass both in one array. */
export function readConnectArguments(args: unknown[]): [Target, (() => void) | undefined] {
  const given: unknown[] = Array.isArray(args[0]) ? args[0] : args
  const [first, second] = given
  const listener = given.find((arg) => typeof arg === 'function') as (() => void) | undefined
  if (typeof first === 'object' && first !== null) return [first, listener]
  if (typeof first === 'string' && Number.isNaN(Number(first))) return [{ path: first }, listener]
  return [{ port: first as number, host: typeof second === 'string' ? second : undefined }, listener]
}

/** Every TCP and TLS client ends in this one method, so it covers fetch, undici, node:http and database drivers. */
export function guardTcp(): void {
  const { connect } = net.Socket.prototype
  net.Socket.prototype.connect = function (this: net.Socket, ...args: unknown[]): net.Socket {
    const [target, listener] = readConnectArguments(args)
    if (target.path) return Reflect.apply(connect, this, args)
    const host = target.host || 'localhost'
    const mocked = isMocked(host, target.port)
    const refusal = mocked ? undefined : refusalOf(host)
    if (mocked) {
      Reflect.apply(connect, this, [{ ...target, host: '127.0.0.1', port: setup.mocks?.port }, listener])
    } else if (refusal) {
      // A look-up that fails takes the socket through Node's own steps for a connection that was never made.
      const lookup = (_host: string, _options: unknown, done: (error: Error) => void): void =>
        process.nextTick(done, refusal)
      Reflect.apply(connect, this, [{ ...target, host: 'refused.invalid', lookup }, listener])
    } else {
      Reflect.apply(connect, this, args)
    }
    if (!refusal) tap(this, mocked ? 'localhost' : host)
    return this
  }
}
