import type { Socket } from 'node:net'
import { parseJson } from '../core/json.ts'
import { within } from '../system/wait.ts'
import type { Question } from './protocol.ts'

const answerDeadlineMs = 3000

/** The connection to one preload. */
export class PreloadLine {
  readonly #socket: Socket
  #pieces: string[] = []
  #settle: ((answer: unknown) => void) | undefined

  constructor(socket: Socket) {
    this.#socket = socket.setEncoding('utf8').setNoDelay().unref()
    socket.on('error', () => socket.destroy()).on('close', () => this.#answer(undefined))
    socket.on('data', (piece: string) => {
      this.#pieces.push(piece)
      if (piece.endsWith('\n')) this.#answer(parseJson(this.#pieces.splice(0).join('')))
    })
  }

  /** Nothing, if its process has ended or is stuck. A stuck one is asked nothing more until it has answered. */
  async ask<Answer>(question: Question): Promise<Answer | undefined> {
    if (this.#settle || this.#socket.destroyed) return undefined
    const answered = new Promise((resolve) => (this.#settle = resolve))
    this.#socket.write(`${question}\n`)
    return ((await within(answerDeadlineMs, answered)) ?? undefined) as Answer | undefined
  }

  close(): void {
    this.#socket.destroy()
  }

  #answer(answer: unknown): void {
    this.#settle?.(answer)
    this.#settle = undefined
  }
}
