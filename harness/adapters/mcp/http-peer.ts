import { createParser } from 'eventsource-parser'
import { Pool, type Dispatcher } from 'undici'
import { messageOf } from '../../core/errors.ts'
import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import { clip } from '../../evidence/text.ts'
import { turnsAway } from '../../evidence/refusals.ts'
import { within } from '../../system/wait.ts'
import { maxAnswerBytes, oversizedAnswer } from '../limits.ts'
import { answerTo, replyOf, type Reply, type RpcPeer } from '../rpc.ts'
import type { Credentials } from './credentials.ts'
import { routingHeaders } from './headers.ts'
import { statelessRevision } from './session.ts'

const wrongEndpoint =
  'Give its Streamable HTTP endpoint, which usually ends in /mcp. The deprecated HTTP+SSE transport is not supported.'
const adviceByStatus: Record<number, string> = {
  401: 'Give it a valid token with --header or "auth.command".',
  404: wrongEndpoint,
  405: wrongEndpoint,
}

/** MCP's streamable HTTP: each message is a POST, answered as JSON or as a stream of events. */
export class HttpPeer implements RpcPeer {
  /** Input schemas by tool name, which say what to repeat in headers. */
  schemas = new Map<unknown, unknown>()
  readonly #url: URL
  readonly #pool: Pool
  readonly #credentials: Credentials
  readonly #session: Record<string, string> = {}
  #nextId = 1

  constructor(url: string, credentials: Credentials) {
    this.#url = new URL(url)
    this.#credentials = credentials
    // The engine keeps the deadlines.
    this.#pool = new Pool(this.#url.origin, {
      maxResponseSize: maxAnswerBytes,
      headersTimeout: 0,
      bodyTimeout: 0,
    })
  }

  async request(method: string, params?: unknown): Promise<Reply> {
    const id = this.#nextId++
    try {
      const response = await this.#post({ jsonrpc: '2.0', id, method, params }, this.#routing(method, params))
      const reply = await this.#read(response, id)
      return method === 'initialize' ? this.#join(response, reply) : reply
    } catch (error) {
      if (isObject(error) && error.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return oversizedAnswer
      const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error)
      return { kind: 'crashed', text: `The request to ${this.#url.origin} failed: ${cause}` }
    }
  }

  notify(method: string): Promise<void> {
    return this.#tell({ jsonrpc: '2.0', method })
  }

  async close(): Promise<void> {
    if (this.#session['mcp-session-id']) {
      const ending = this.#credentials.headers().then((headers) => this.#fetch('DELETE', headers))
      await within(
        1000,
        ending.then(({ body }) => body.dump()).catch(() => {}),
      )
    }
    await this.#pool.destroy()
  }

  #routing(method: string, params: unknown): Record<string, string> {
    if (!isObject(params) || !params._meta) return {}
    return {
      'mcp-protocol-version': statelessRevision,
      ...routingHeaders(method, params, this.schemas.get(params.name)),
    }
  }

  /** Takes up the session that the answer to `initialize` opens. A refusal gets the advice that fits it. */
  #join({ headers, statusCode }: Dispatcher.ResponseData, reply: Reply): Reply {
    const advice = adviceByStatus[statusCode]
    if (reply.kind === 'error' && advice) return { ...reply, advice }
    if (reply.kind !== 'result' || !isObject(reply.result)) return reply
    this.#session['mcp-protocol-version'] = String(reply.result.protocolVersion)
    if (headers['mcp-session-id']) this.#session['mcp-session-id'] = String(headers['mcp-session-id'])
    return reply
  }

  #fetch(
    method: 'POST' | 'DELETE',
    headers: Record<string, string>,
    body?: string,
  ): Promise<Dispatcher.ResponseData> {
    return this.#pool.request({
      path: this.#url.pathname + this.#url.search,
      method,
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...this.#session,
        ...headers,
      },
      body,
    })
  }

  async #post(message: JsonObject, routing: Record<string, string> = {}): Promise<Dispatcher.ResponseData> {
    for (;;) {
      const credentials = this.#credentials.headers()
      const response = await this.#fetch(
        'POST',
        { ...(await credentials), ...routing },
        JSON.stringify(message),
      )
      if (response.statusCode !== 401) this.#credentials.accepted()
      if (response.statusCode !== 401 || !this.#credentials.renew(credentials)) return response
      await response.body.dump()
    }
  }

  /** Sends a message that gets no answer. If the server is gone, the next request says so. */
  #tell(message: JsonObject): Promise<void> {
    return this.#post(message)
      .then(({ body }) => body.dump())
      .catch(() => {})
  }

  async #read(response: Dispatcher.ResponseData, id: number): Promise<Reply> {
    if (String(response.headers['content-type']).includes('text/event-stream'))
      return this.#readEvents(response, id)
    const text = await response.body.text()
    const message = parseJson(text)
    if (isObject(message) && message.jsonrpc === '2.0' && !turnsAway(response.statusCode))
      return replyOf(message)
    const moved = response.headers.location ? ` to ${response.headers.location}` : ''
    return {
      kind: 'error',
      code: response.statusCode,
      message: `HTTP ${response.statusCode}${moved} ${clip(text, 4000)}`.trim(),
    }
  }

  #readEvents({ body }: Dispatcher.ResponseData, id: number): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const parser = createParser({
        onEvent: ({ data }) => {
          const message = parseJson(data)
          if (!isObject(message)) return
          if (message.method === undefined && (message.id ?? id) === id) resolve(replyOf(message))
          else if (message.id !== undefined) void this.#tell(answerTo(message))
        },
      })
      const decoder = new TextDecoder()
      body.on('data', (chunk: Buffer) => parser.feed(decoder.decode(chunk, { stream: true })))
      body
        .on('error', reject)
        .on('end', () => resolve({ kind: 'crashed', text: 'The event stream ended with no answer.' }))
    })
  }
}
