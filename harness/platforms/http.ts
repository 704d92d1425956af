import { EventEmitter } from 'node:events'
import type { IncomingHttpHeaders } from 'node:http'
import ms from 'ms'
import { Agent } from 'undici'
import { maxAnswerBytes, oversizedAnswer } from '../adapters/limits.ts'
import type { Outcome } from '../core/call.ts'
import { messageOf } from '../core/errors.ts'
import { isObject } from '../core/json.ts'
import { clip } from '../evidence/text.ts'
import { describeExit } from '../system/child.ts'
import { within } from '../system/wait.ts'
import type { App } from './app.ts'
import type { StandIn } from './stand-in.ts'

export interface HttpRequest {
  url?: string
  method?: string
  headers: Record<string, string>
  body?: string
}

export interface HttpAnswer {
  kind: 'answer'
  status: number
  headers: IncomingHttpHeaders
  contentType: string
  text: string
  durationMs: number
}

export type HttpResult = HttpAnswer | Extract<Outcome, { kind: 'threw' | 'crashed' | 'timed-out' }>

/** The connection ends a moment before the process is seen to. */
const exitNoticeMs = 500

export function isSuccess(result: HttpResult): result is HttpAnswer {
  return result.kind === 'answer' && result.status >= 200 && result.status < 300
}

export function describeResult(result: HttpResult): string {
  return result.kind === 'answer' ? `HTTP ${result.status} ${clip(result.text, 2000)}`.trim() : result.text
}

/** The outcome of a request that the app did not take. */
export function failureOf(result: HttpResult): Outcome {
  if (result.kind !== 'answer') return result
  return { kind: 'threw', text: result.text || describeResult(result), errorName: `HTTP ${result.status}` }
}

export function timedOut(name: string, timeoutMs: number): Extract<Outcome, { kind: 'timed-out' }> {
  return { kind: 'timed-out', text: `The ${name} app gave no answer within ${ms(timeoutMs)}.` }
}

/** The outcome of a request that a chat app took, and whose answer never reached `destination`. */
export function unheard(name: string, timeoutMs: number, destination: string): Outcome {
  const { kind, text } = timedOut(name, timeoutMs)
  return { kind, text: `${text} It took the request, but no message reached ${destination}.` }
}

/** Keep-alive connections to one app. */
export class AppClient {
  readonly #app: Pick<App, 'name' | 'url' | 'child'>
  readonly #agent = new Agent({ maxResponseSize: maxAnswerBytes, headersTimeout: 0, bodyTimeout: 0 })

  constructor(app: Pick<App, 'name' | 'url' | 'child'>) {
    this.#app = app
  }

  async send(
    { url = this.#app.url, method = 'POST', headers, body }: HttpRequest,
    timeoutMs: number,
  ): Promise<HttpResult> {
    const startedAt = performance.now()
    // undici takes an emitter as a signal, which costs far less than an AbortController.
    const signal = new EventEmitter()
    let late = false
    const timer = setTimeout(() => {
      late = true
      signal.emit('abort')
    }, timeoutMs)
    try {
      const { origin, pathname, search } = new URL(url)
      const response = await this.#agent.request({
        origin,
        path: pathname + search,
        method,
        headers,
        body,
        signal,
      })
      const contentType = String(response.headers['content-type'] ?? '')
      const text = await response.body.text()
      return {
        kind: 'answer',
        status: response.statusCode,
        headers: response.headers,
        contentType,
        text,
        durationMs: performance.now() - startedAt,
      }
    } catch (error) {
      return late ? timedOut(this.#app.name, timeoutMs) : await this.#lost(error)
    } finally {
      clearTimeout(timer)
    }
  }

  async close(): Promise<void> {
    await this.#agent.destroy()
  }

  async #lost(error: unknown): Promise<HttpResult> {
    if (isObject(error) && error.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return oversizedAnswer
    const { name, child } = this.#app
    const exit = child && (await within(exitNoticeMs, child.exited))
    if (exit) return { kind: 'crashed', text: `The ${name} app ${describeExit(child, exit)}` }
    const cause: unknown = error instanceof AggregateError ? error.errors[0] : error
    const text = `The request to the ${name} app failed: ${messageOf(cause)}`
    // An app that drops one connection may well serve the next.
    return isObject(cause) && cause.code === 'ECONNREFUSED'
      ? { kind: 'crashed', text }
      : { kind: 'threw', text, errorName: 'dropped connection' }
  }
}

/** What the drivers of all HTTP apps share. */
export class HttpDriver {
  readonly app: App
  readonly pids: number[]
  readonly remote: boolean
  readonly url: string
  protected readonly client: AppClient
  readonly #api: StandIn | undefined

  constructor(app: App, api?: StandIn) {
    this.#api = api
    this.app = app
    this.pids = app.pids
    this.remote = app.remote
    this.url = app.url
    this.client = new AppClient(app)
  }

  async stop(): Promise<void> {
    await Promise.all([this.client.close(), this.app.child?.stop()])
    await this.#api?.close()
  }
}
