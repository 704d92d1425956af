import type { Readable } from 'node:stream'
import { createParser } from 'eventsource-parser'
import { isObject, parseJson, type JsonObject } from '../../core/json.ts'

/** The official TypeScript client's first wait. */
const usualRetryMs = 1000

/** A stream of server-sent events, which may go on over several connections. */
export class EventStream {
  /** Where to resume. Without it, the stream ends with its connection. */
  lastEventId: string | undefined
  retryMs = usualRetryMs
  readonly #onMessage: (message: JsonObject) => void

  constructor(onMessage: (message: JsonObject) => void) {
    this.#onMessage = onMessage
  }

  /** Reads one connection to its end. Rejects if it breaks. */
  async read(body: Readable): Promise<void> {
    const parser = createParser({
      onRetry: (retryMs) => (this.retryMs = Math.min(retryMs, 2 ** 31 - 1)),
      onEvent: ({ id, data }) => {
        this.lastEventId = id || this.lastEventId
        const message = parseJson(data)
        if (isObject(message)) this.#onMessage(message)
      },
    })
    const decoder = new TextDecoder()
    for await (const chunk of body) parser.feed(decoder.decode(chunk, { stream: true }))
  }
}
