import { Socket } from 'node:net'
import type { TLSSocket } from 'node:tls'
import { require } from './link.ts'
import { isMocked } from './routes.ts'
import { readConnectArguments } from './tcp.ts'

/** What HTTP clients ask of a TLS socket. */
const tlsMembers = {
  encrypted: true,
  authorized: true,
  alpnProtocol: false,
  getProtocol: () => 'TLSv1.3',
  getPeerCertificate: () => ({}),
  getSession: () => undefined,
  isSessionReused: () => false,
}

/** A mock has no certificate for the host that it stands in for, so clients get a plain socket that says it is secure. */
export function skipTlsToMocks(): void {
  const tls: typeof import('node:tls') = require('node:tls')
  const { connect } = tls
  tls.connect = (...args: unknown[]): TLSSocket => {
    const [target, listener] = readConnectArguments(args)
    const host = target.host || 'localhost'
    if (target.path || ('socket' in target && target.socket) || !isMocked(host, target.port))
      return Reflect.apply(connect, tls, args)
    const socket = Object.assign(new Socket(), tlsMembers)
    if (listener) socket.once('secureConnect', listener)
    socket.connect({ host, port: Number(target.port) }, () => socket.emit('secureConnect'))
    return socket as unknown as TLSSocket
  }
}
