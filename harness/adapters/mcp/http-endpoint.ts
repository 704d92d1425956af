import { Pool, type Dispatcher } from 'undici'
import { maxAnswerBytes } from '../limits.ts'
import type { Credentials } from './credentials.ts'

export type HttpResponse = Dispatcher.ResponseData

const maxRedirects = 5

/** An MCP endpoint's URL, with its credentials. */
export class HttpEndpoint {
  url: URL
  readonly #pool: Pool
  readonly #credentials: Credentials

  constructor(url: string, credentials: Credentials) {
    this.url = new URL(url)
    this.#credentials = credentials
    // The engine keeps the deadlines.
    this.#pool = new Pool(this.url.origin, {
      maxResponseSize: maxAnswerBytes,
      headersTimeout: 0,
      bodyTimeout: 0,
    })
  }

  /** Renews a refused token, and follows the redirects that keep the method. Credentials never leave the origin. */
  async fetch(
    method: 'GET' | 'POST' | 'DELETE',
    headers: Record<string, string>,
    body?: string,
  ): Promise<HttpResponse> {
    for (let redirects = 0; ;) {
      const { url } = this
      const credentials = this.#credentials.headers()
      const response = await this.#pool.request({
        path: url.pathname + url.search,
        method,
        headers: {
          ...(body !== undefined && { 'content-type': 'application/json' }),
          accept: method === 'GET' ? 'text/event-stream' : 'application/json, text/event-stream',
          ...(await credentials),
          ...headers,
        },
        body,
      })
      const moved = redirectOf(response, url)
      if (response.statusCode !== 401) this.#credentials.accepted()
      if (moved && redirects++ < maxRedirects) this.url = moved
      else if (response.statusCode !== 401 || method !== 'POST' || !this.#credentials.renew(credentials))
        return response
      await response.body.dump()
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy()
  }
}

function redirectOf({ statusCode, headers: { location } }: HttpResponse, from: URL): URL | undefined {
  const isKept = statusCode === 307 || statusCode === 308
  const to = isKept && typeof location === 'string' ? URL.parse(location, from.href) : undefined
  return to?.origin === from.origin ? to : undefined
}
