import { networkInterfaces } from 'node:os'

/** A host as the guard compares it: lower case, with no brackets, zone or final dot. */
export function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|%.*$|\.$/g, '')
}

export const loopback =
  /^(?:(?:.+\.)?localhost|(?:::ffff:)?127(?:\.\d{1,3}){3}|::ffff:7f[\da-f]{2}:[\da-f]{1,4}|0\.0\.0\.0|(?:0{0,4}:){2,7}0{0,3}1?|)$/

/** Whether a connection stays on this machine, as one to no host or to the unspecified address does too. */
export function isLoopback(host: string): boolean {
  return loopback.test(bareHost(host))
}

let ownAddresses: Set<string> | undefined

/** As `isLoopback`, but the addresses of the machine's other interfaces count too. */
export function isOnThisMachine(host: string): boolean {
  if (isLoopback(host)) return true
  ownAddresses ??= new Set(
    Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address)),
  )
  return ownAddresses.has(bareHost(host))
}

export const portOf = (url: URL): string => url.port || (url.protocol === 'https:' ? '443' : '80')

/** Whether a URL points at this machine. */
export function isLocalUrl(url: string): boolean {
  const { hostname } = new URL(url)
  return hostname !== '' && isLoopback(hostname)
}
