import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { OutboundRequest } from '../../core/instruments.ts'
import type { Launcher } from '../../core/launcher.ts'
import type { Settings } from '../../core/settings/index.ts'
import { isHandler, trafficFile } from '../../core/settings/upstream.ts'
import { isLoopback } from '../../system/hosts.ts'
import { anyOf } from '../patterns.ts'
import { addressOf, type Mock, originSource } from './mock.ts'

/** The config's `upstreams`, and the recorded traffic, as one. */
export interface Mocks {
  /** Matches `host:port`. */
  origins: string
  /** Some handler names no host, so whatever the guard would refuse goes to the mocks. */
  anyHost: boolean
  loopbackPorts: number[]
  /** The skills that have had an answer from an OpenAPI file or a recording. */
  imitated: ReadonlySet<string | undefined>
  covers(host: string, port: number): boolean
  /** Whether the config asks for a stand-in there. */
  hasStandIn(host: string, port: number): boolean
  answer(request: OutboundRequest, body: Buffer): Promise<Response | undefined>
  reset(): void
}

type Upstream = Settings['upstreams'][number]

const isStandIn = (upstream: Upstream): upstream is string =>
  typeof upstream === 'string' && /^https?:\/\//i.test(upstream)

async function load(upstream: Upstream, { root, seed }: Settings, expand: Launcher['expand']): Promise<Mock> {
  if (isHandler(upstream)) return (await import('./handlers.ts')).handlersMock([upstream])
  if (isStandIn(upstream)) return { urls: [expand(upstream)], answer: () => undefined }
  const { openapi, url } = typeof upstream === 'object' ? upstream : { openapi: upstream, url: undefined }
  const file = resolve(root, openapi)
  if (/\.har$/i.test(file)) return (await import('./har.ts')).harMock(file, expand)
  if (!/\.[cm]?[jt]s$/i.test(file))
    return (await import('./openapi/index.ts')).openApiMock(file, url && expand(url), seed)
  const { handlersMock, importHandlers } = await import('./handlers.ts')
  return handlersMock(await importHandlers(file))
}

function matcher(urls: readonly string[]): { source: string; test: Mocks['covers'] } {
  const source = anyOf([...new Set(urls.map(originSource))])
  const pattern = new RegExp(source, 'i')
  return { source, test: (host, port) => pattern.test(`${host}:${port}`) }
}

export async function loadMocks(settings: Settings, expand: Launcher['expand']): Promise<Mocks> {
  const recorded = existsSync(resolve(settings.root, trafficFile)) ? [trafficFile] : []
  const mocks = await Promise.all(
    [...settings.upstreams, ...recorded].map((upstream) => load(upstream, settings, expand)),
  )
  const urls = mocks.flatMap((mock) => mock.urls)
  const named = urls.filter((url) => url !== undefined)
  const origins = matcher(named)
  const local = named.map(addressOf).filter(({ host }) => isLoopback(host))
  const imitated = new Set<string | undefined>()
  return {
    imitated,
    origins: origins.source,
    anyHost: urls.includes(undefined),
    loopbackPorts: [...new Set(local.map(({ port }) => Number(port)))].filter(Boolean),
    covers: origins.test,
    hasStandIn: matcher(settings.upstreams.filter(isStandIn).map(expand)).test,
    async answer(request, body) {
      const operations = mocks.flatMap((mock) => mock.examine?.(request) ?? [])
      request.operation = operations.find(({ name }) => name) ?? operations[0]
      for (const mock of mocks) {
        const response = await mock.answer(request, body)
        if (!response) continue
        if (request.answeredBy === 'imitation') imitated.add(request.skill)
        // The user knows of an operation that the description lacks.
        if (!request.operation?.name) delete request.operation
        return response
      }
      return undefined
    },
    reset: () => mocks.forEach((mock) => mock.reset?.()),
  }
}
