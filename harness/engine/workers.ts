import { availableParallelism } from 'node:os'
import { describeFailure } from '../core/errors.ts'
import type { SuiteContext } from '../core/suite.ts'
import type { RunState } from './run-state.ts'
import { Session } from './session.ts'

type Job = (session: Session, turn: Pick<SuiteContext, 'claim' | 'timeLeftMs'>) => Promise<void>

const lookEveryMs = 250
/** One more instance must have this much work ahead of it, beyond what it costs to set up. */
const leastWorthMs = 3000
/** Past this, skillgate's own thread is what the run waits for, and more instances would not help. */
const mostOwnLoad = 0.6

/** The instances of the library on which one suite runs. Each takes the next skill that no other has. */
export class Workers {
  readonly sessions: Session[]
  readonly #run: RunState
  readonly #dueAt: number
  readonly #unclaimed: Set<string>
  readonly #claimed = new Set<string>()
  readonly #jobs: Promise<void>[] = []
  readonly #startedAt = performance.now()
  #firstClaimAt: number | undefined
  #hired = 1
  #isDismissed = false

  /** `skills` are those that there is work on, and `dueAt` is when all of it should be done. */
  constructor(run: RunState, first: Session, skills: readonly string[], dueAt: number) {
    this.#run = run
    this.sessions = [first]
    this.#unclaimed = new Set(skills)
    this.#dueAt = dueAt
  }

  /** Does the job on the first instance and, if it may be shared, on as many more as are asked for or would help. */
  async do(job: Job, mayShare: boolean): Promise<void> {
    const [first] = this.sessions as [Session]
    const { workers } = this.#run.settings
    const wanted = mayShare && first.isIsolated ? (workers ?? availableParallelism()) : 1
    const most = Math.min(wanted, this.#unclaimed.size)
    let load = performance.eventLoopUtilization()
    const look = (): void => {
      const { utilization } = performance.eventLoopUtilization(load)
      load = performance.eventLoopUtilization()
      if (this.#hired < most && utilization < mostOwnLoad && this.#wouldGain()) this.#hire(job)
    }
    if (workers !== undefined) while (this.#hired < most) this.#hire(job)
    const timer = this.#hired < most ? setInterval(look, lookEveryMs).unref() : undefined
    await job(first, this.#turn()).finally(() => clearInterval(timer))
    await Promise.all(this.#jobs)
  }

  /** Ends every instance but the first. */
  async dismiss(): Promise<void> {
    this.#isDismissed = true
    await Promise.all(this.sessions.slice(1).map((session) => session.close()))
  }

  #wouldGain(): boolean {
    const now = performance.now()
    const setUpMs = (this.#firstClaimAt ?? now) - this.#startedAt
    // Finding a call that works takes a few for each skill. If that is slow, so are the hundreds that follow.
    if (this.#firstClaimAt === undefined) return setUpMs > leastWorthMs * this.#hired
    const aheadMs = ((now - this.#firstClaimAt) / this.#claimed.size) * this.#unclaimed.size
    return aheadMs / this.#hired > leastWorthMs + setUpMs
  }

  #hire(job: Job): void {
    this.#hired++
    const helping = this.#help(job)
    // It is awaited once the first instance is done.
    helping.catch(() => {})
    this.#jobs.push(helping)
  }

  async #help(job: Job): Promise<void> {
    const run = this.#run.forWorker()
    const session = await Session.create(run)
    if (this.#isDismissed) return session.close()
    this.sessions.push(session)
    try {
      await session.start()
    } catch (error) {
      // Two instances may want one port or one lock.
      this.sessions.splice(this.sessions.indexOf(session), 1)
      this.#run.emit({
        kind: 'notice',
        text: this.#run.secrets.mask(`One more worker could not start: ${describeFailure(error)}`),
      })
      return session.close()
    }
    if (this.#unclaimed.size > 0) await job(session, this.#turn())
    this.#run.breaker.absorb(run.breaker)
  }

  /** Under a time limit, each skill gets an equal part of what is left when its turn comes. */
  #turn(): Parameters<Job>[1] {
    let dueAt = this.#dueAt
    return {
      claim: ({ name }) => {
        if (this.#claimed.has(name)) return false
        const now = performance.now()
        dueAt = now + (this.#dueAt - now) * Math.min(1, this.sessions.length / this.#unclaimed.size)
        this.#firstClaimAt ??= now
        this.#claimed.add(name)
        this.#unclaimed.delete(name)
        return true
      },
      timeLeftMs: () => Math.max(0, dueAt - performance.now()),
    }
  }
}
