import { availableParallelism } from 'node:os'
import { containmentNotes } from './advice.ts'
import type { RunState } from './run-state.ts'
import { Session } from './session.ts'
import { unlessInterrupted } from './suite-run.ts'
import { until } from './time-limit.ts'

/** A quicker start is not worth a process that may never be used. */
const slowStartMs = 400

interface Spare {
  session: Promise<Session>
  /** Whether it did. If not, the start that takes its place gives the reason. */
  started: Promise<boolean>
}

/** Gives each suite an instance of the library that no other has changed. */
export class Instances {
  /** Whether the current one may have been changed. */
  isSpoilt = false
  /** How long a start takes. */
  startMs = 0
  readonly #run: RunState
  readonly #endAt: number
  #current: Session | undefined
  #spare: Spare | undefined

  constructor(run: RunState, endAt: number) {
    this.#run = run
    this.#endAt = endAt
  }

  /** `meanwhile` is done while the library starts. */
  async fresh(meanwhile?: () => Promise<unknown>): Promise<Session> {
    if (this.#current && !this.isSpoilt) return this.#current
    this.isSpoilt = true
    await this.#closeCurrent()
    const session = (await this.#takeSpare()) ?? (await this.#startAnew(meanwhile))
    this.isSpoilt = false
    return session
  }

  /** Starts the next one on another core, if that is slow and two cannot get in each other's way. */
  startSpare(): void {
    const { workers = availableParallelism() } = this.#run.settings
    if (this.#spare || workers < 2 || this.startMs < slowStartMs || !this.#current?.standsAlone) return
    const session = Session.create(this.#run)
    const starting = session.then((spare) => spare.start())
    this.#spare = { session, started: starting.then(() => true).catch(() => false) }
  }

  async close(): Promise<void> {
    await Promise.all([this.#closeCurrent(), this.#dropSpare()])
  }

  async #startAnew(meanwhile?: () => Promise<unknown>): Promise<Session> {
    const began = performance.now()
    const session = (this.#current = await Session.create(this.#run))
    await this.#inTime(Promise.all([session.start(), meanwhile?.()]))
    this.startMs = performance.now() - began
    return session
  }

  async #takeSpare(): Promise<Session | undefined> {
    const spare = this.#spare
    if (!spare) return undefined
    // A library may end by itself when it has been idle.
    if (!(await this.#inTime(spare.started)) || !(await spare.session).isRunning)
      return void (await this.#dropSpare())
    this.#spare = undefined
    return (this.#current = await spare.session)
  }

  async #dropSpare(): Promise<void> {
    const session = await this.#spare?.session.catch(() => undefined)
    this.#spare = undefined
    session?.supervisor.retire()
    await session?.close()
  }

  async #closeCurrent(): Promise<void> {
    const session = this.#current
    for (const note of session ? containmentNotes(this.#run, session) : []) this.#run.notes.add(note)
    if (performance.now() >= this.#endAt) session?.supervisor.retire()
    await session?.close()
  }

  #inTime<Value>(work: Promise<Value>): Promise<Value> {
    return unlessInterrupted(this.#run.signal, until(this.#endAt, work))
  }
}
