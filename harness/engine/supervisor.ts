import type { Outcome, Request } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import { messageOf } from '../core/errors.ts'
import { sendUntilLost } from './send-until-lost.ts'
import type { Pace } from './pace.ts'

const keptCrashes = 20

/** Keeps a library running: deadlines and restarts, written once around every adapter. */
export class Supervisor {
  /** Rises with each start. What a library held in memory does not outlive its generation. */
  generation = 0
  /** Why the library could not be started again. */
  failure: string | undefined
  readonly #connect: () => Promise<Connection>
  readonly #underWay = new Set<Promise<unknown>>()
  #connection: Connection | undefined
  #usable = false
  #reviving: Promise<void> | undefined
  #crashes: string[] = []
  #noise: string[] = []

  constructor(connect: () => Promise<Connection>) {
    this.#connect = connect
  }

  get connection(): Connection | undefined {
    return this.#connection
  }

  /** Ends the library, if it runs, and starts it. */
  async start(): Promise<void> {
    await this.stop('the library is starting')
    try {
      this.#connection = await this.#connect()
      this.generation++
      this.#usable = true
      this.failure = undefined
    } catch (error) {
      this.failure = messageOf(error)
      throw error
    }
  }

  /** Ends the library. Until the next start, requests are withheld with this reason. */
  async stop(reason: string, keepsState = false): Promise<void> {
    const [connection, wasUsable] = [this.#connection, this.#usable]
    this.#noise = this.takeNoise()
    this.#connection = undefined
    this.#usable = false
    this.failure = reason
    await connection?.close(!wasUsable, keepsState)
  }

  /** Marks the library as stuck, so that it is ended without waiting. */
  retire(): void {
    this.#usable = false
  }

  /** Whether requests can be sent, after a restart if one is due. */
  async revive(): Promise<boolean> {
    if (!this.#usable && this.#connection) {
      this.#reviving ??= Promise.all(this.#underWay)
        .then(() => (this.#connection ? this.start() : undefined))
        .catch(() => {})
        .finally(() => (this.#reviving = undefined))
    }
    await this.#reviving
    return this.#usable
  }

  get isUsable(): boolean {
    return this.#usable
  }

  takeCrashes(): string[] {
    return this.#crashes.splice(0)
  }

  /** The last crash was our doing. */
  excuseCrash(): void {
    this.#crashes.pop()
  }

  takeNoise(): string[] {
    return [...this.#noise.splice(0), ...(this.#connection?.takeNoise?.() ?? [])]
  }

  /** The outcomes of the first requests: all of them, unless the library crashes or hangs on the way. */
  async attempt(requests: readonly Request[], timeoutMs: number, pace: Pace): Promise<Outcome[]> {
    const connection = this.#connection
    if (!connection) return requests.map(() => ({ kind: 'withheld', text: this.failure ?? '' }))
    const attempt = sendUntilLost(connection, requests, { ...pace, timeoutMs }, (outcome) =>
      this.#lose(connection, outcome),
    )
    this.#underWay.add(attempt)
    return attempt.finally(() => this.#underWay.delete(attempt))
  }

  #lose(connection: Connection, { kind, text }: Outcome): void {
    if (connection !== this.#connection || !this.#usable) return
    this.#usable = false
    if (kind === 'crashed' && this.#crashes.length < keptCrashes) this.#crashes.push(text)
  }
}
