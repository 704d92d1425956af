import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../core/errors.ts'
import { isObject, parseJson, valueAt, type JsonObject } from '../../core/json.ts'
import { clip } from '../../evidence/text.ts'
import { turnsAway } from '../../oracle/refusals.ts'
import { within } from '../../system/wait.ts'
import { oversizedAnswer } from '../limits.ts'
import { answerTo, replyOf, type Reply, type RpcPeer } from '../rpc.ts'
import type { Credentials } from './credentials.ts'
import { EventStream } from './event-stream.ts'
import { routingHeaders } from './headers.ts'
import { HttpEndpoint, type HttpResponse } from './http-endpoint.ts'
import { statelessRevision } from '../../core/mcp.ts'

type Headers = Record<string, string>

const wrongEndpoint =
  'Give its Streamable HTTP endpoint, which usually ends in /mcp. The deprecated HTTP+SSE transport is not supported.'
const elsewhere =
  'Only redirects within one origin are followed. If you trust that address, give it as the target.'
const adviceByStatus: Record<number, string> = {
  307: elsewhere,
  308: elsewhere,
  401: 'Give it a valid token with --header or "auth.command".',
  404: wrongEndpoint,
  405: wrongEndpoint,
}
const initialized = 'notifications/initialized'
/** Some servers hold back the head of the GET stream until its first event. */
const streamHeadMs = 200
const maxRenewals = 3

const isEventStream = ({ statusCode, headers }: HttpResponse): boolean =>
  statusCode === 200 && String(headers['content-type']).includes('text/event-stream')
const isOversized = (error: unknown): boolean =>
  isObject(error) && error.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE'

/** MCP's Streamable HTTP: each message is a POST, answered as JSON or as a stream of events. */
export class HttpPeer implements RpcPeer {
  serve: RpcPeer['serve']
  /** A tool's input schema says what to repeat in headers. */
  schemaOf: (tool: string) => unknown = () => undefined
  readonly #endpoint: HttpEndpoint
  readonly #closed = new AbortController()
  #session: Headers = {}
  #initializeParams: unknown
  #renewal: { of: Headers; done: Promise<boolean> } | undefined
  #nextId = 1

  constructor(url: string, credentials: Credentials) {
    this.#endpoint = new HttpEndpoint(url, credentials)
    setMaxListeners(0, this.#closed.signal)
  }

  async request(method: string, params?: unknown): Promise<Reply> {
    try {
      if (method === 'initialize') return await this.#initialize(params)
      for (let renewals = 0; ; renewals++) {
        await this.#renewal?.done
        const [id, session] = [this.#nextId++, this.#session]
        const response = await this.#post(
          { id, method, params },
          { ...session, ...this.#routing(method, params) },
        )
        const reply = await this.#read(response, id, session)
        const hasExpired = response.statusCode === 404 && session['mcp-session-id'] !== undefined
        if (!hasExpired || renewals === maxRenewals || !(await this.#renew(session))) return reply
      }
    } catch (error) {
      if (isOversized(error)) return oversizedAnswer
      const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error)
      return { kind: 'crashed', text: `The request to ${this.#endpoint.url.origin} failed: ${cause}` }
    }
  }

  async notify(method: string): Promise<void> {
    // A server may ask for something as soon as it hears this, and drops the request if no stream is open.
    const isListening = method === initialized && (await this.#listen())
    await this.#tell({ method }, this.#session)
    if (method === initialized && !isListening) await this.#listen()
  }

  subscribe(method: string, params: unknown): void {
    void this.request(method, params)
  }

  async close(): Promise<void> {
    this.#closed.abort()
    if (this.#session['mcp-session-id']) {
      const ending = this.#endpoint.fetch('DELETE', this.#session).then(({ body }) => body.dump())
      await within(
        1000,
        ending.catch(() => {}),
      )
    }
    await this.#endpoint.close()
  }

  #routing(method: string, params: unknown): Headers {
    if (!isObject(params) || !valueAt(params, ['_meta', 'io.modelcontextprotocol/protocolVersion'])) return {}
    return {
      'mcp-protocol-version': statelessRevision,
      ...routingHeaders(method, params, this.schemaOf(String(params.name))),
    }
  }

  /** Takes up the session that the answer opens. A refusal gets the advice that fits it. */
  async #initialize(params: unknown): Promise<Reply> {
    const id = this.#nextId++
    const response = await this.#post({ id, method: 'initialize', params }, {})
    const sessionId = response.headers['mcp-session-id']
    const session: Headers = sessionId ? { 'mcp-session-id': String(sessionId) } : {}
    const reply = await this.#read(response, id, session)
    if (reply.kind === 'error') return { ...reply, advice: adviceByStatus[response.statusCode] }
    if (reply.kind !== 'result' || !isObject(reply.result)) return reply
    this.#initializeParams = params
    this.#session = { ...session, 'mcp-protocol-version': encodeURI(String(reply.result.protocolVersion)) }
    return reply
  }

  /** Opens a session in place of one that the server has ended. The requests that met its end share the new one. */
  #renew(expired: Headers): Promise<boolean> | boolean {
    if (this.#renewal?.of === expired) return this.#renewal.done
    if (this.#session !== expired) return true
    const done = this.request('initialize', this.#initializeParams).then(async ({ kind }) => {
      if (kind === 'result') await this.notify(initialized)
      return kind === 'result'
    })
    this.#renewal = { of: expired, done }
    return done
  }

  /** Opens the stream on which the server sends what belongs to no request. False if it is refused. */
  async #listen(): Promise<boolean> {
    const session = this.#session
    const stream = new EventStream((message) => this.#receive(message, session))
    const opening = this.#reopen(stream, session).catch(() => undefined)
    const keepOpen = async (): Promise<void> => {
      for (let response = await opening; response; response = await this.#reopen(stream, session)) {
        await stream.read(response.body).catch(() => {})
        await sleep(stream.retryMs, undefined, { signal: this.#closed.signal })
        if (session !== this.#session) return
      }
    }
    keepOpen().catch(() => {})
    return (await within(streamHeadMs, opening.then(Boolean))) ?? true
  }

  async #reopen({ lastEventId }: EventStream, session: Headers): Promise<HttpResponse | undefined> {
    const response = await this.#endpoint.fetch('GET', {
      ...session,
      ...(lastEventId && { 'last-event-id': lastEventId }),
    })
    if (isEventStream(response)) return response
    await response.body.dump()
    return undefined
  }

  #post(message: JsonObject, headers: Headers): Promise<HttpResponse> {
    return this.#endpoint.fetch('POST', headers, JSON.stringify({ jsonrpc: '2.0', ...message }))
  }

  /** Sends a message that gets no answer. If the server is gone, the next request says so. */
  #tell(message: JsonObject, session: Headers): Promise<void> {
    return this.#post(message, session)
      .then(({ body }) => body.dump())
      .catch(() => {})
  }

  #receive(message: JsonObject, session: Headers): void {
    if (typeof message.method === 'string')
      void answerTo(message, this.serve).then((answer) => answer && this.#tell(answer, session))
  }

  async #read(response: HttpResponse, id: number, session: Headers): Promise<Reply> {
    if (isEventStream(response)) return this.#readEvents(response, id, session)
    const text = await response.body.text()
    const message = parseJson(text)
    const isMessage =
      isObject(message) && (message.jsonrpc === '2.0' || (response.statusCode === 200 && message.id === id))
    if (isMessage && !turnsAway(response.statusCode)) return replyOf(message)
    const moved = response.headers.location ? ` to ${response.headers.location}` : ''
    return {
      kind: 'error',
      code: response.statusCode,
      message: `HTTP ${response.statusCode}${moved} ${clip(text, 4000)}`.trim(),
    }
  }

  /** A server that gives its events ids may close the connection at any time, and expects the client back. */
  #readEvents(first: HttpResponse, id: number, session: Headers): Promise<Reply> {
    return new Promise((resolve, reject) => {
      let response: HttpResponse | undefined = first
      let isAnswered = false
      const stream = new EventStream((message) => {
        if (message.method !== undefined || (message.id ?? id) !== id) return this.#receive(message, session)
        isAnswered = true
        resolve(replyOf(message))
        // The SDKs leave a resumed stream open.
        if (response !== first) response?.body.destroy()
      })
      const follow = async (): Promise<Reply> => {
        for (; response; response = await this.#reopen(stream, session)) {
          await stream.read(response.body).catch((error: unknown) => {
            if (!stream.lastEventId || isOversized(error)) throw error
          })
          if (isAnswered || !stream.lastEventId) break
          await sleep(stream.retryMs, undefined, { signal: this.#closed.signal })
        }
        return { kind: 'crashed', text: 'The event stream ended with no answer.' }
      }
      follow().then(resolve, reject)
    })
  }
}
