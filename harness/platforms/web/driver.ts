import type { Outcome } from '../../core/call.ts'
import { parseJson } from '../../core/json.ts'
import type { WebSettings } from '../../core/settings/platform.ts'
import { outcomeOfResult } from '../../evidence/refusals.ts'
import { objectOf } from '../../schema/reading/keywords.ts'
import { startApp, type App } from '../app.ts'
import type { Driver, Host } from '../driver.ts'
import {
  describeResult,
  failureOf,
  HttpDriver,
  isSuccess,
  type HttpRequest,
  type HttpResult,
} from '../http.ts'
import { asText } from '../parameters.ts'

export function outcomeOfResponse(result: HttpResult): Outcome {
  if (result.kind !== 'answer') return result
  const refused = result.status >= 400 && result.status < 500
  if (!refused && !isSuccess(result)) return failureOf(result)
  const data = result.contentType.includes('json') ? parseJson(result.text) : undefined
  const body = data === undefined ? result.text : data
  return refused ? outcomeOfResult(body || describeResult(result), 'refused') : outcomeOfResult(body)
}

const encodePart = (value: unknown): string => encodeURIComponent(asText(value).toWellFormed())

/** `{name}` in the path takes that argument. The rest are the body, or the query where there is no body. */
function routed(route: string, base: string, args: unknown): Pick<HttpRequest, 'url' | 'method' | 'body'> {
  const [verb = '', template = ''] = route.split(/ +/)
  const method = verb.toUpperCase()
  const rest = new Map(Object.entries(objectOf(args)))
  const path = template.replace(/\{([^}]+)\}/g, (_, name: string) => {
    const value = rest.get(name) ?? ''
    rest.delete(name)
    return encodePart(value)
  })
  const url = new URL(base).origin + path
  if (method !== 'GET' && method !== 'DELETE')
    return { url, method, body: JSON.stringify(path === template ? args : Object.fromEntries(rest)) }
  const query = [...rest].flatMap(([name, value]) =>
    [value].flat().map((item) => `${encodePart(name)}=${encodePart(item)}`),
  )
  return { url: query.length > 0 ? `${url}${url.includes('?') ? '&' : '?'}${query.join('&')}` : url, method }
}

export class WebDriver extends HttpDriver implements Driver {
  readonly #settings: WebSettings
  readonly #headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json',
  }

  private constructor(app: App, settings: WebSettings, { launcher }: Host) {
    super(app)
    this.#settings = settings
    for (const [name, value] of Object.entries(settings.headers)) {
      this.#headers[name.toLowerCase()] = value
      if (/auth|token|key|secret|cookie/i.test(name))
        launcher.addSecret(name, value.replace(/^(?:Bearer|Basic) /i, ''))
    }
  }

  static async start(host: Host, settings: WebSettings): Promise<WebDriver> {
    return new WebDriver(await startApp(host, 'web', settings, '/skills/{skill}'), settings, host)
  }

  requestFor(body: unknown, skill: string): HttpRequest {
    const { routes, encode, model } = this.#settings
    const { url } = this.app
    const headers = this.#headers
    if (Object.hasOwn(routes, skill)) return { ...routed(routes[skill]!, url, body), headers }
    // One URL for every skill needs the name in the body.
    const named = url.includes('{skill}') || encode || model ? body : { name: skill, arguments: body }
    return { url: url.replaceAll('{skill}', encodePart(skill)), headers, body: JSON.stringify(named) }
  }

  send(request: HttpRequest, timeoutMs: number): Promise<HttpResult> {
    return this.client.send(request, timeoutMs)
  }

  async deliver(body: unknown, skill: string, timeoutMs: number): Promise<Outcome> {
    return outcomeOfResponse(await this.send(this.requestFor(body, skill), timeoutMs))
  }
}
