import type { Outcome } from '../../core/call.ts'
import { parseJson } from '../../core/json.ts'
import type { WebSettings } from '../../core/settings/platform.ts'
import type { Skill } from '../../core/skill.ts'
import { secretHeader } from '../../lexicon/machine/credentials.ts'
import { outcomeOfResult, turnsAway } from '../../oracle/refusals.ts'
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
import { encodePart, Route } from './routes.ts'

export function outcomeOfResponse(result: HttpResult): Outcome {
  if (result.kind !== 'answer') return result
  const refused = result.status >= 400 && result.status < 500
  if (!refused && !isSuccess(result)) return failureOf(result)
  const data = result.contentType.includes('json') ? parseJson(result.text) : undefined
  const body = data === undefined ? result.text : data
  return refused ? outcomeOfResult(body || describeResult(result), 'refused') : outcomeOfResult(body)
}

export class WebDriver extends HttpDriver implements Driver {
  turnedAwayWith: number | undefined
  readonly #settings: WebSettings
  readonly #routes: Map<string, Route>
  readonly #headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json',
  }

  private constructor(app: App, settings: WebSettings, { launcher }: Host) {
    super(app)
    this.#settings = settings
    this.#routes = new Map(Object.entries(settings.routes).map(([skill, route]) => [skill, new Route(route)]))
    for (const [name, value] of Object.entries(settings.headers)) {
      this.#headers[name.toLowerCase()] = value
      if (secretHeader.test(name)) launcher.addSecret(name, value.replace(/^(?:Bearer|Basic) /i, ''))
    }
  }

  static async start(host: Host, settings: WebSettings): Promise<WebDriver> {
    return new WebDriver(await startApp(host, 'web', settings, '/skills/{skill}'), settings, host)
  }

  cannotCarry(body: unknown, skill: Skill): string | undefined {
    return this.#routes.get(skill.name)?.cannotCarry(body, skill)
  }

  requestFor(body: unknown, skill: string): HttpRequest {
    const { encode, model } = this.#settings
    const { url } = this.app
    const headers = this.#headers
    const route = this.#routes.get(skill)
    if (route) return { ...route.request(new URL(url).origin, body), headers }
    // One URL for every skill needs the name in the body.
    const named = url.includes('{skill}') || encode || model ? body : { name: skill, arguments: body }
    return { url: url.replaceAll('{skill}', encodePart(skill)), headers, body: JSON.stringify(named) }
  }

  send(request: HttpRequest, timeoutMs: number): Promise<HttpResult> {
    return this.client.send(request, timeoutMs)
  }

  async deliver(body: unknown, skill: string, timeoutMs: number): Promise<Outcome> {
    const result = await this.send(this.requestFor(body, skill), timeoutMs)
    this.turnedAwayWith = result.kind === 'answer' && turnsAway(result.status) ? result.status : undefined
    return outcomeOfResponse(result)
  }
}
