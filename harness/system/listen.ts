import { once } from 'node:events'
import type { AddressInfo, ListenOptions, Server } from 'node:net'

const served = new Set<number>()

/** Starts a server of skillgate's own on loopback, and gives its port. A contained library may reach it. */
export async function listenOnLoopback(server: Server, options: ListenOptions = {}): Promise<number> {
  await once(server.listen({ port: 0, ...options, host: '127.0.0.1' }), 'listening')
  const { port } = server.address() as AddressInfo
  served.add(port)
  server.once('close', () => served.delete(port))
  return port
}

export function servedPorts(): ReadonlySet<number> {
  return served
}
