import ky, { HTTPError, type KyInstance, TimeoutError } from 'ky'
import { GateError, messageOf } from '../core/errors.ts'
import { parseJson, valueAt } from '../core/json.ts'
import type { JudgeSettings } from '../core/settings/model.ts'
import { within } from '../system/wait.ts'
import { type Completion, readCompletion } from './completion.ts'

/** The longest wait between tries, when the endpoint names no time. */
const backoffMs = 8000
/** As OpenAI's own client, whose 20 MB are not worth one route. */
const retriedStatuses = [408, 409, 429, ...Array.from({ length: 100 }, (_, at) => 500 + at)]

export class StatusError extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(`${status} ${message}`)
    this.status = status
  }
}

/** Posts to an OpenAI-compatible `/chat/completions`. */
export class ChatClient {
  readonly host: string
  readonly #url: string
  readonly #http: KyInstance
  readonly #patienceMs: number

  constructor({ baseUrl, model, timeout, retries }: JudgeSettings) {
    const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_ORG_ID, OPENAI_PROJECT_ID } = process.env
    const given = baseUrl ?? (OPENAI_BASE_URL || undefined)
    if (given && !URL.canParse(given))
      throw new GateError('OPENAI_BASE_URL is no URL. Write it as in http://127.0.0.1:8080/v1.')
    if (!given && !OPENAI_API_KEY)
      throw new GateError(`To ask ${model}, set OPENAI_API_KEY, or name another endpoint with --judge-url.`)
    this.#url = `${(given ?? 'https://api.openai.com/v1').replace(/\/$/, '')}/chat/completions`
    this.host = new URL(this.#url).host
    const headers = {
      authorization: `Bearer ${OPENAI_API_KEY?.trim() || 'none'}`,
      'openai-organization': OPENAI_ORG_ID,
      'openai-project': OPENAI_PROJECT_ID,
    }
    this.#patienceMs = timeout + retries * (backoffMs + timeout)
    this.#http = ky.create({
      headers,
      timeout,
      retry: {
        limit: retries,
        methods: ['post'],
        statusCodes: retriedStatuses,
        afterStatusCodes: retriedStatuses,
        maxRetryAfter: this.#patienceMs,
        backoffLimit: backoffMs,
        retryOnTimeout: true,
      },
    })
  }

  /** The timeout covers neither a body that stalls nor a `Retry-After` of hours, so the whole has a deadline too. */
  async post(body: object, signal: AbortSignal): Promise<Completion> {
    const own = new AbortController()
    const answer = this.#http
      .post(this.#url, { json: body, signal: AbortSignal.any([signal, own.signal]) })
      .catch((error: Error) => {
        if (error instanceof HTTPError) return error.response
        if (error instanceof TimeoutError) throw new Error('Request timed out.')
        throw new Error(`Connection error: ${messageOf(error.cause ?? error)}`)
      })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
    const settled = await within(this.#patienceMs, answer)
    if (!settled) {
      own.abort()
      throw new Error(`it was still stalling or throttling after ${this.#patienceMs / 1000} s.`)
    }
    const [{ status, text }, data] = [settled, parseJson(settled.text)]
    const message = valueAt(data, ['error', 'message'])
    if (status >= 300) throw new StatusError(status, typeof message === 'string' ? message : text)
    const completion = readCompletion(data)
    if (completion) return completion
    throw new Error('what came back is not a chat completion. Does the base URL lack its /v1?')
  }
}
