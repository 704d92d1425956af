import type { Readable, Writable } from 'node:stream'
import { messageOf } from '../core/errors.ts'
import { isObject, parseJson, type JsonObject } from '../core/json.ts'
import { clip, preview } from '../evidence/text.ts'
import { isTooDeep, maxAnswerBytes, oversizedAnswer, type Lost } from './limits.ts'

const maxNoiseLines = 200_000
const keptNoiseLines = 5
/** The library starts on this much of a batch while the rest is being encoded. */
const writeLength = 4000

/** How a response breaks JSON-RPC itself. */
type Violation = { problem: string; observed: string }

export type Reply =
  | { kind: 'result'; result: unknown; violation?: Violation }
  | { kind: 'error'; code: number; message: string; data?: unknown; advice?: string; violation?: Violation }
  | Lost

/** One side of a JSON-RPC conversation. */
export interface RpcPeer {
  /** Hears the other side's requests and notifications, and gives the result of a request that it serves. */
  serve: ((message: JsonObject) => Promise<JsonObject | undefined>) | undefined
  request(method: string, params?: unknown): Promise<Reply>
  notify(method: string): Promise<void> | void
  /** Sends a request that stays open for as long as the conversation lasts. */
  subscribe(method: string, params: unknown): void
}

function problemOf({ jsonrpc, error, result }: JsonObject): string | undefined {
  if (jsonrpc !== '2.0') return 'lacks "jsonrpc": "2.0"'
  if (error === undefined) return result === undefined ? 'has neither a result nor an error' : undefined
  if (result !== undefined) return 'has both a result and an error'
  const isWhole = isObject(error) && Number.isInteger(error.code) && typeof error.message === 'string'
  return isWhole ? undefined : 'has an error without an integer code and a message'
}

/** The reply that a JSON-RPC response carries. */
export function replyOf(response: JsonObject): Reply {
  const { error, result } = response
  const problem = problemOf(response)
  const flawed = problem && {
    violation: {
      problem: `A response ${problem}.`,
      observed: isTooDeep(response) ? '' : preview(response, 1000),
    },
  }
  if (error == null || (!isObject(error) && result !== undefined))
    return { kind: 'result', result, ...flawed }
  const { code, message = error, data } = isObject(error) ? error : {}
  return {
    kind: 'error',
    code: typeof code === 'object' ? NaN : Number(code),
    message: typeof message === 'string' ? message : isTooDeep(message) ? '' : preview(message, 4000),
    data,
    ...flawed,
  }
}

/** Our answer to a request from the library. A notification gets none. */
export async function answerTo(
  message: JsonObject,
  serve: RpcPeer['serve'],
): Promise<JsonObject | undefined> {
  const { id } = message
  const answer = await Promise.resolve(serve?.(message)).then(
    (result) => (result ? { result } : { error: { code: -32601, message: 'Method not found' } }),
    (error: unknown) => ({ error: { code: -32603, message: messageOf(error) } }),
  )
  return typeof id === 'string' || typeof id === 'number' ? { jsonrpc: '2.0', id, ...answer } : undefined
}

/** JSON-RPC with one message a line. Requests made in one tick go out together. */
export class LinePeer implements RpcPeer {
  serve: RpcPeer['serve']
  readonly #output: Writable
  readonly #pending = new Map<unknown, (reply: Reply) => void>()
  #nextId = 1
  #outgoing = ''
  #partial = ''
  #noise: string[] = []
  #noiseLines = 0
  #lost: Lost | undefined

  constructor(input: Readable, output: Writable) {
    this.#output = output
    input.setEncoding('utf8').on('data', (chunk: string) => {
      this.#receive(chunk)
      if (this.#lost) input.destroy()
    })
  }

  request(method: string, params?: unknown): Promise<Reply> {
    if (this.#lost) return Promise.resolve(this.#lost)
    const id = this.#nextId++
    this.#write({ jsonrpc: '2.0', id, method, params })
    return new Promise((resolve) => this.#pending.set(id, resolve))
  }

  notify(method: string): void {
    this.#write({ jsonrpc: '2.0', method })
  }

  subscribe(method: string, params: unknown): void {
    this.#write({ jsonrpc: '2.0', id: this.#nextId++, method, params })
  }

  /** Ends every request, pending or still to come. */
  abandon(reason: Lost): void {
    this.#lost ??= reason
    for (const resolve of this.#pending.values()) resolve(this.#lost)
    this.#pending.clear()
  }

  /** The first lines that were not protocol, since this was last asked. */
  takeNoise(): string[] {
    return this.#noise.splice(0)
  }

  #write(message: JsonObject): void {
    if (this.#outgoing === '') process.nextTick(this.#flush)
    this.#outgoing += `${JSON.stringify(message)}\n`
    if (this.#outgoing.length > writeLength) this.#flush()
  }

  #flush = (): void => {
    if (this.#outgoing !== '') this.#output.write(this.#outgoing)
    this.#outgoing = ''
  }

  #receive(chunk: string): void {
    let start = 0
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      this.#readLine(this.#partial + chunk.slice(start, end))
      this.#partial = ''
      start = end + 1
    }
    this.#partial += chunk.slice(start)
    if (this.#partial.length <= maxAnswerBytes) return
    if (this.#partial.startsWith('{')) this.abandon(oversizedAnswer)
    else this.#flooded(this.#partial)
  }

  #readLine(line: string): void {
    const message = line.trimStart().startsWith('{') ? parseJson(line) : undefined
    if (isObject(message) && message.jsonrpc === '2.0') return this.#dispatch(message)
    if (line.trim() === '') return
    // A print with no line break sticks to the next message, which must not look like a hang as well.
    const stuckAt = line.search(/\{"(?:jsonrpc|result|id)":/)
    if (stuckAt > 0) this.#readLine(line.slice(stuckAt))
    const noise = stuckAt > 0 ? line.slice(0, stuckAt) : line
    if (noise.trim() !== '' && this.#noise.length < keptNoiseLines) this.#noise.push(clip(noise, 300))
    if (++this.#noiseLines > maxNoiseLines) this.#flooded(line)
  }

  #flooded(sample: string): void {
    this.abandon({
      kind: 'crashed',
      text: `The library floods stdout with text that is not protocol: ${clip(sample, 200)}`,
    })
  }

  #dispatch(message: JsonObject): void {
    if (typeof message.method === 'string') {
      void answerTo(message, this.serve).then((answer) => answer && this.#write(answer))
      return
    }
    this.#noiseLines = 0
    // A server that cannot read a request answers with a null id, which is clear enough for a lone request.
    const id = message.id ?? (this.#pending.size === 1 ? this.#pending.keys().next().value : undefined)
    this.#pending.get(id)?.(replyOf(message))
    this.#pending.delete(id)
  }
}
