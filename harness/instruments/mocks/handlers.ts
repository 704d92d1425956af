import { getResponse, type RequestHandler } from 'msw'
import { GateError, messageOf } from '../../core/errors.ts'
import { isHandler, type MockHandler } from '../../core/settings/upstream.ts'
import { importModule } from '../../system/modules.ts'
import { addressOf, type Mock } from './mock.ts'

export async function importHandlers(file: string): Promise<MockHandler[]> {
  const exported = await importModule(file).catch((error: unknown) => {
    throw new GateError(`The upstream mocks in ${file} do not load: ${messageOf(error)}`)
  })
  const handlers = [exported.handlers ?? exported.default].flat(2)
  if (handlers.every(isHandler)) return handlers
  throw new GateError(`${file} must export a list of msw handlers, as "handlers" or as its default export.`)
}

export function handlersMock(handlers: MockHandler[]): Mock {
  return {
    urls: handlers.map(urlOf),
    async answer(request, bytes) {
      const { method, url, headers } = request
      const init = { method, headers, body: /^(GET|HEAD)$/.test(method) ? null : new Uint8Array(bytes) }
      // A handler answers under either scheme.
      for (const address of [
        url,
        url.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http')),
      ]) {
        const response = await getResponse(handlers as RequestHandler[], new Request(address, init))
        if (!response) continue
        if (response.headers.get('x-msw-intention') === 'passthrough') return undefined
        request.answeredBy = 'handler'
        return response
      }
      return undefined
    },
  }
}

function urlOf(handler: MockHandler): string | undefined {
  // A GraphQL handler keeps the URL of its link beside its `info`.
  const { info, endpoint } = handler as { info: { path?: unknown }; endpoint?: unknown }
  const url = info.path ?? endpoint
  return typeof url === 'string' && /^[^/]*\/\//.test(url) && addressOf(url).host !== '*' ? url : undefined
}
