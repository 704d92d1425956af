import type { Readable, Writable } from 'node:stream'
import { isObject, parseJson, type JsonObject } from '../core/json.ts'
import { clip, preview } from '../evidence/text.ts'
import { isTooDeep, maxAnswerBytes, oversizedAnswer, type Lost } from './limits.ts'

const maxNoiseLines = 200_000
const keptNoiseLines = 5
/** The library starts on this much of a batch while the rest is being encoded. */
const writeLength = 4000

export type Reply =
  | { kind: 'result'; result: unknown }
  | { kind: 'error'; code: number; message: string; data?: unknown; advice?: string }
  | Lost

/** One side of a JSON-RPC conversation. */
export interface RpcPeer {
  request(method: string, params?: unknown): Promise<Reply>
  notify(method: string): Promise<void> | void
}

/** The reply that a JSON-RPC response carries. */
export function replyOf({ error, result }: JsonObject): Reply {
  if (error == null || (!isObject(error) && result !== undefined)) return { kind: 'result', result }
  const { code, message = error, data } = isObject(error) ? error : {}
  return {
    kind: 'error',
    code: typeof code === 'object' ? NaN : Number(code),
    message: typeof message === 'string' ? message : isTooDeep(message) ? '' : preview(message, 4000),
    data,
  }
}

/** Our answer to a request from the library. We declare no capability, so only `ping` is served. */
export function answerTo({ id, method }: JsonObject): JsonObject {
  const answer = method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'Method not found' } }
  return { jsonrpc: '2.0', id, ...answer }
}

/** JSON-RPC with one message a line. Requests made in one tick go out together. */
export class LinePeer implements RpcPeer {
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
      if (typeof message.id === 'string' || typeof message.id === 'number') this.#write(answerTo(message))
      return
    }
    this.#noiseLines = 0
    // A server that cannot read a request answers with a null id, which is clear enough for a lone request.
    const id = message.id ?? (this.#pending.size === 1 ? this.#pending.keys().next().value : undefined)
    this.#pending.get(id)?.(replyOf(message))
    this.#pending.delete(id)
  }
}
