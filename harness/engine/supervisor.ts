import type { Outcome, Request } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import { messageOf } from '../core/errors.ts'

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
  async stop(reason: string): Promise<void> {
    const [connection, wasUsable] = [this.#connection, this.#usable]
    this.#noise = this.takeNoise()
    this.#connection = undefined
    this.#usable = false
    this.failure = reason
    await connection?.close(!wasUsable)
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

  takeNoise(): string[] {
    return [...this.#noise.splice(0), ...(this.#connection?.takeNoise?.() ?? [])]
  }

  /**
   * Sends the requests, `window` at a time, until the library crashes or gives no answer at all for
   * `timeoutMs`: waiting in a queue is no hang. Requests that were not sent by then have no outcome.
   */
  attempt(requests: readonly Request[], timeoutMs: number, window: number): Promise<(Outcome | undefined)[]> {
    const connection = this.#connection
    if (!connection)
      return Promise.resolve(requests.map(() => ({ kind: 'withheld', text: this.failure ?? '' })))
    const attempt = new Promise<(Outcome | undefined)[]>((resolve) => {
      const outcomes: (Outcome | undefined)[] = requests.map(() => undefined)
      let [sent, answered, stopped] = [0, 0, false]
      const finish = (result: (Outcome | undefined)[]): void => {
        clearTimeout(deadline)
        this.#underWay.delete(attempt)
        resolve(result)
      }
      const deadline = setTimeout(() => {
        stopped = true
        this.#lose(connection)
        const timedOut: Outcome = { kind: 'timed-out', text: `No answer came within ${timeoutMs / 1000} s.` }
        finish(outcomes.map((outcome, index) => (index < sent ? (outcome ?? timedOut) : undefined)))
      }, timeoutMs)
      const receive = (index: number, outcome: Outcome): void => {
        outcomes[index] = outcome
        answered++
        if (outcome.kind === 'crashed') {
          stopped = true
          this.#lose(connection, outcome.text)
        }
        if (answered === (stopped ? sent : requests.length)) return finish(outcomes)
        if (stopped) return
        deadline.refresh()
        sendMore()
      }
      const sendMore = (): void => {
        while (sent < requests.length && sent - answered < window) {
          const index = sent++
          void connection.send(requests[index] as Request).then((outcome) => receive(index, outcome))
        }
      }
      sendMore()
    })
    this.#underWay.add(attempt)
    return attempt
  }

  #lose(connection: Connection, crash?: string): void {
    if (connection !== this.#connection || !this.#usable) return
    this.#usable = false
    if (crash && this.#crashes.length < keptCrashes) this.#crashes.push(crash)
  }
}
