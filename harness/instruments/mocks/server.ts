import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { getResponse, type RequestHandler } from 'msw'
import { messageOf } from '../../core/errors.ts'
import type { OutsideConnection } from '../../core/instruments.ts'
import type { Launcher } from '../../core/launcher.ts'
import type { Settings } from '../../core/settings/index.ts'
import { listenOnLoopback } from '../../system/listen.ts'
import { splitOrigin } from '../patterns.ts'
import type { Setup } from '../protocol.ts'
import { loadHandlers, mockedOrigins } from './handlers.ts'

export interface MockServer {
  setup: NonNullable<Setup['mocks']>
  close(): void
}

/**
 * Answers for every mocked host. The preloads send connections here, so one set of handlers serves any HTTP
 * client in either language, and the handlers may be closures in the config.
 */
export async function serveMocks(
  settings: Settings,
  expand: Launcher['expand'],
  onUnmocked: (connection: OutsideConnection) => void,
): Promise<MockServer> {
  const handlers = await loadHandlers(settings, expand)
  const server = createServer({ keepAliveTimeout: 0 }, async (incoming, outgoing) => {
    const giveUp = (reason: string): void => {
      const unmocked = `${incoming.method} ${incoming.url?.replace(/\?.*/, '')} ${reason}`
      onUnmocked({ host: splitOrigin(incoming.headers.host ?? '').host, allowed: false, unmocked })
      outgoing.writeHead(501).end(`skillgate: ${unmocked}`)
    }
    try {
      const response = await resolve(handlers, incoming)
      if (response) send(response, outgoing)
      else giveUp('matches no handler in "upstreams"')
    } catch (error) {
      giveUp(`made its handler in "upstreams" throw: ${messageOf(error)}`)
    }
  })
  const port = await listenOnLoopback(server.unref())
  return {
    setup: { port, ...mockedOrigins(handlers) },
    close: () => server.close().closeAllConnections(),
  }
}

async function resolve(handlers: RequestHandler[], incoming: IncomingMessage): Promise<Response | undefined> {
  const { method = 'GET', url, headers } = incoming
  const bytes = await buffer(incoming)
  const init = {
    method,
    headers: headers as Record<string, string>,
    body: /^(GET|HEAD)$/.test(method) ? null : bytes,
  }
  // TLS is left out on the way here, so the scheme is whichever a handler was written for.
  for (const scheme of ['https', 'http']) {
    const response = await getResponse(handlers, new Request(`${scheme}://${headers.host}${url}`, init))
    if (response) return response.headers.get('x-msw-intention') === 'passthrough' ? undefined : response
  }
  return undefined
}

function send(response: Response, outgoing: ServerResponse): void {
  if (response.type === 'error') return void outgoing.socket?.resetAndDestroy()
  outgoing.writeHead(response.status, [...response.headers].flat())
  pipeline(response.body ?? [], outgoing).catch(() => outgoing.destroy())
}
