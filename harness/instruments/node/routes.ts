import { hostname } from 'node:os'
import { bareHost, isLoopback } from '../../system/hosts.ts'
import { allowedHostsAreOpen, guardIsOn, note, setup } from './link.ts'

const allowed = new RegExp(setup.allowed, 'i')
const mockedOrigins = setup.mocks && new RegExp(setup.mocks.origins, 'i')

export function isLocal(host: string): boolean {
  return isLoopback(host) || bareHost(host) === bareHost(hostname())
}

/** A look-up has no port. */
export function isMocked(host: string, port: number | string = ''): boolean {
  if (mockedOrigins?.test(`${bareHost(host)}:${port}`)) return true
  return setup.mocks?.anyHost === true && !isLocal(host) && !allowed.test(bareHost(host)) && guardIsOn()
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
