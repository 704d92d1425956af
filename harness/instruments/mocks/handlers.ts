import { resolve } from 'node:path'
import type { RequestHandler } from 'msw'
import { GateError, messageOf } from '../../core/errors.ts'
import type { Launcher } from '../../core/launcher.ts'
import type { Settings } from '../../core/settings/index.ts'
import { isHandler, type MockHandler } from '../../core/settings/upstream.ts'
import { importModule } from '../../system/modules.ts'
import { isLoopback } from '../../system/hosts.ts'
import { anyOf, globSource, splitOrigin } from '../patterns.ts'

/** The config's `upstreams` as msw handlers, in their order. */
export async function loadHandlers(
  settings: Settings,
  expand: Launcher['expand'],
): Promise<RequestHandler[]> {
  const lists = settings.upstreams.map(async (upstream) => {
    if (isHandler(upstream)) return [upstream]
    const { openapi, url } = typeof upstream === 'string' ? { openapi: upstream, url: undefined } : upstream
    const file = resolve(settings.root, openapi)
    if (/\.[cm]?[jt]s$/i.test(file)) return importHandlers(file)
    const { openApiHandlers } = await import('./openapi.ts')
    return openApiHandlers(file, url && expand(url), settings.seed)
  })
  return (await Promise.all(lists)).flat() as RequestHandler[]
}

async function importHandlers(file: string): Promise<MockHandler[]> {
  const exported = await importModule(file).catch((error: unknown) => {
    throw new GateError(`The upstream mocks in ${file} do not load: ${messageOf(error)}`)
  })
  const handlers = [exported.handlers ?? exported.default].flat(2)
  if (handlers.every(isHandler)) return handlers
  throw new GateError(`${file} must export a list of msw handlers, as "handlers" or as its default export.`)
}

/** Which connections the preloads must send to the mocks. */
export function mockedOrigins(handlers: readonly RequestHandler[]): { origins: string; anyHost: boolean } {
  const origins = handlers.map(originSource)
  return {
    origins: anyOf([...new Set(origins.filter((origin) => origin !== undefined))]),
    anyHost: origins.includes(undefined),
  }
}

function originSource(handler: RequestHandler): string | undefined {
  // A GraphQL handler keeps the URL of its link beside its `info`.
  const { info, endpoint } = handler as unknown as { info: { path?: unknown }; endpoint?: unknown }
  const url = info.path ?? endpoint
  if (typeof url !== 'string' || !/^[^/]*\/\//.test(url)) return undefined
  const { host, port = url.startsWith('https') ? '443' : '80' } = splitOrigin(url.replace(/:[a-z]\w*/gi, '*'))
  if (host === '*') return undefined
  // Loopback has other services on other ports, under several names.
  return isLoopback(host)
    ? String.raw`(?:localhost|127\.0\.0\.1|::1):${globSource(port)}`
    : `${globSource(host)}:.*`
}
