import { once } from 'node:events'
import http, { type IncomingMessage, type ServerResponse } from 'node:http'
import https from 'node:https'
import { pipeline } from 'node:stream/promises'
import type { OutboundRequest } from '../../core/instruments.ts'
import { isLoopback } from '../../system/hosts.ts'
import type { Address } from './server.ts'

const hopByHop = /^(?:connection|keep-alive|proxy-.*|transfer-encoding|expect)$/

const endToEnd = <Value>(headers: Record<string, Value>): Record<string, Value> =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !hopByHop.test(name)))

/** Sends a request on to the real server, and streams its answer back. With `keep`, the request gets the answer too. */
export async function forward(
  request: OutboundRequest,
  body: Buffer,
  target: Address,
  outgoing: ServerResponse,
  keep: boolean,
): Promise<void> {
  const sent = (request.url.startsWith('https:') ? https : http).request({
    ...target,
    method: request.method,
    path: request.url.replace(/^\w+:\/\/[^/?]*/, ''),
    headers: {
      ...endToEnd(request.headers),
      ...(body.length > 0 && { 'content-length': body.length }),
      ...(keep && { 'accept-encoding': 'identity' }),
    },
    agent: false,
    // A service on loopback has a certificate of its own making, which the library would have judged.
    rejectUnauthorized: !isLoopback(target.host),
  })
  outgoing.once('close', () => sent.destroy())
  const [answer] = (await once(sent.on('error', () => {}).end(body), 'response')) as [IncomingMessage]
  const [status, headers] = [answer.statusCode ?? 502, endToEnd(answer.headers)]
  outgoing.writeHead(status, headers).flushHeaders()
  if (keep) {
    const chunks: Buffer[] = []
    request.answer = { status, headers, chunks }
    answer.on('data', (chunk: Buffer) => chunks.push(chunk))
  }
  await pipeline(answer, outgoing)
}
