import { hostname } from 'node:os'
import { bareHost, isLoopback } from '../../system/hosts.ts'
import { allowedHostsAreOpen, currentWatch, guardIsOn, note, setup } from './link.ts'

const allowed = new RegExp(setup.allowed, 'i')
const mockedOrigins = new RegExp(setup.mocks?.origins, 'i')

export function isLocal(host: string): boolean {
  return isLoopback(host) || bareHost(host) === bareHost(hostname())
}

/** Whether the gateway takes this connection. A look-up has no port. */
export function goesToGateway(address: string, port: number | string = ''): boolean {
  const host = bareHost(address)
  if (mockedOrigins.test(`${host}:${port}`)) return true
  const { kept, standIns } = currentWatch() ?? {}
  if (kept && new RegExp(kept, 'i').test(`${host}:${port}`)) return true
  if (isLocal(host) || !guardIsOn()) return false
  if (setup.mocks.anyHost && !allowed.test(host)) return true
  return Boolean(standIns) && refusalOf(host) !== undefined
}

/** Notes an attempt to reach the host, and gives the error that it must end with if it may not. */
export function refusalOf(address: string): Error | undefined {
  if (isLocal(address) || !guardIsOn()) return undefined
  const host = bareHost(address)
  const isAllowed = allowed.test(host)
  note({ kind: 'connection', host, allowed: isAllowed })
  if (isAllowed && allowedHostsAreOpen()) return undefined
  const message = `connect ECONNREFUSED ${host} (refused by skillgate's network guard)`
  return Object.assign(new Error(message), { code: 'ECONNREFUSED', syscall: 'connect', address: host })
}
