import pLimit from 'p-limit'
import type { Outcome, Request } from '../../core/call.ts'
import type { Connection } from '../../core/connection.ts'
import { messageOf } from '../../core/errors.ts'
import type { Reading } from '../../core/package.ts'

export const maxRunning = 24
const maxStarting = 4

/** A module that can be started. The pool knows it by `id`. */
export interface Startable {
  id: string
  start(): Promise<Connection>
}

interface Entry {
  started: Promise<Reading<Connection>>
  /** Set once it has started. */
  connection?: Connection
  busy: number
}

/** The processes of a folder's packages. Each starts when needed, and the longest idle makes room for it. */
export class HostPool {
  /** In the order of their last use. */
  readonly #entries = new Map<string, Entry>()
  readonly #starting = pLimit(maxStarting)

  get pids(): number[] {
    return [...this.#entries.values()].flatMap(({ connection }) => connection?.pids ?? [])
  }

  open(module: Startable): Promise<Reading<Connection>> {
    return this.#use(module, async (started) => started)
  }

  send(module: Startable, request: Request): Promise<Outcome> {
    return this.#use(module, async (started) => {
      if (started.ok) return started.value.send(request)
      // A failure to start is the answer to a call without a key, and says nothing about any other.
      return { kind: 'withoutKey' in request ? 'crashed' : 'withheld', text: started.reason }
    })
  }

  async release({ id }: Pick<Startable, 'id'>, force = false): Promise<void> {
    const entry = this.#entries.get(id)
    this.#entries.delete(id)
    const started = await entry?.started
    if (started?.ok) await started.value.close(force)
  }

  async close(force: boolean): Promise<void> {
    await Promise.all([...this.#entries.keys()].map((id) => this.release({ id }, force)))
  }

  async #use<Result>(
    module: Startable,
    work: (started: Reading<Connection>) => Promise<Result>,
  ): Promise<Result> {
    const entry = this.#entries.get(module.id) ?? this.#start(module)
    this.#entries.delete(module.id)
    this.#entries.set(module.id, entry)
    entry.busy++
    try {
      return await work(await entry.started)
    } finally {
      entry.busy--
    }
  }

  #start(module: Startable): Entry {
    const started = this.#starting(async (): Promise<Reading<Connection>> => {
      await this.#makeRoom()
      try {
        return { ok: true, value: (entry.connection = await module.start()) }
      } catch (error) {
        return { ok: false, reason: messageOf(error) }
      }
    })
    const entry: Entry = { started, busy: 0 }
    return entry
  }

  async #makeRoom(): Promise<void> {
    const running = [...this.#entries].filter(([, { connection }]) => connection)
    const [id] = running.find(([, { busy }]) => busy === 0) ?? []
    if (id !== undefined && running.length + this.#starting.activeCount > maxRunning)
      await this.release({ id })
  }
}
