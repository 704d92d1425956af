import type { OutboundRequest } from '../../core/instruments.ts'
import { isLoopback } from '../../system/hosts.ts'
import { globSource, splitOrigin } from '../patterns.ts'

/** One entry of `upstreams`. */
export interface Mock {
  /** The URLs, which may hold wildcards, whose hosts it answers for; `undefined` stands for any host. */
  urls: (string | undefined)[]
  /** Nothing, if the request is not for it. */
  answer(request: OutboundRequest, body: Buffer): Promise<Response | undefined> | Response | undefined
  /** Says how a request fits the API's description, whoever answers it. */
  examine?(request: OutboundRequest): OutboundRequest['operation']
  reset?(): void
}

export function addressOf(url: string): { host: string; port: string } {
  const { host, port = url.startsWith('https') ? '443' : '80' } = splitOrigin(url.replace(/:[a-z]\w*/gi, '*'))
  return { host, port }
}

/** A pattern for the `host:port`s that a URL stands for. */
export function originSource(url: string): string {
  const { host, port } = addressOf(url)
  // Loopback has other services on other ports, under several names.
  return isLoopback(host)
    ? String.raw`(?:(?:.+\.)?localhost|127\.0\.0\.1|::1):${globSource(port)}`
    : `${globSource(host)}:.*`
}

/** Whether two URLs are at one server, under any scheme and any name for loopback. */
export function isSameServer(one: URL, other: URL): boolean {
  const isSameHost =
    one.hostname === other.hostname || (isLoopback(one.hostname) && isLoopback(other.hostname))
  return isSameHost && one.port === other.port
}
