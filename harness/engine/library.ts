import { isDeepStrictEqual } from 'node:util'
import type { Call, Outcome, Request } from '../core/call.ts'
import { noAbilities, type Abilities, type Connection, type LibraryInfo } from '../core/connection.ts'
import type { Access, Library, SendOptions } from '../core/library.ts'
import type { Case } from '../core/settings/cases.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import type { NetworkGate } from './network.ts'
import { Pacer } from './pace.ts'
import { Policy } from './policy.ts'
import type { RunState } from './run-state.ts'
import type { Supervisor } from './supervisor.ts'
import type { CallKind, WriteGuard } from './write-guard.ts'

const closedByWrites = 'it needs a server outside containment, which is closed after generated writes'
const asRequest = ({ skill, args }: Call): Request => ({ kind: 'call', skill, args })
const subjectOf = (request: Request): string =>
  request.kind === 'call' ? request.skill : `${request.kind}()`
const subjectsOf = (requests: readonly Request[]): string[] => [...new Set(requests.map(subjectOf))]

/** The `Library` that suites get: the safe defaults, pipelining and blame, on top of a supervisor. */
export class GuardedLibrary implements Library {
  info: LibraryInfo = { remote: false }
  abilities: Abilities = noAbilities
  skills: readonly Skill[] = []
  /** Whether anything has been sent that may have changed it. */
  written = false
  readonly #run: RunState
  readonly #supervisor: Supervisor
  readonly #network: NetworkGate
  readonly #guard: WriteGuard
  readonly #pacer = new Pacer()
  #policy!: Policy
  #inFlight = 0
  #lastCalled: { skill: string; connection: Connection | undefined } | undefined

  constructor(run: RunState, supervisor: Supervisor, network: NetworkGate, guard: WriteGuard) {
    this.#run = run
    this.#supervisor = supervisor
    this.#network = network
    this.#guard = guard
  }

  /** Takes on the declarations of a library that has just started. */
  adopt(connection: Connection, hasHandlers: boolean, cases: readonly Case[]): void {
    const { mcp } = connection.info
    const url = mcp?.transport === 'http' && connection.pids.length === 0 ? mcp.url : undefined
    this.#policy = new Policy(connection, hasHandlers, this.#run.settings, cases, (skill) =>
      this.#guard.objection(skill, url),
    )
    this.info = connection.info
    this.abilities = { ...connection.abilities, call: hasHandlers }
    this.skills = connection.skills
  }

  get callable(): readonly Skill[] {
    return this.#policy.callable
  }

  get wasCalled(): boolean {
    return this.#lastCalled !== undefined
  }

  /** The skill that was last sent a call. What the library does as it starts again is no skill's doing. */
  get calling(): string | undefined {
    const last = this.#lastCalled
    return last?.connection === this.#supervisor.connection ? last?.skill : undefined
  }

  skill = (name: string): Skill | undefined => this.#policy.skill(name)
  access = (skill: Skill): Access => this.#policy.access(skill)
  deadlineMs = (skill: Skill | undefined): number => skill?.timeoutMs ?? this.#run.settings.timeout
  quickestMs = ({ name }: Skill): number => this.#run.callLog.tallies.get(name)?.quickestMs ?? Infinity
  takeNoise = (): string[] => this.#supervisor.takeNoise()
  takeCrashes = (): string[] => this.#supervisor.takeCrashes()
  pids = (): number[] => this.#supervisor.connection?.pids ?? []
  call = (call: Call, options?: SendOptions): Promise<Outcome> => this.send(asRequest(call), options)
  callEach = (calls: readonly Call[]): Promise<Outcome[]> => this.sendEach(calls.map(asRequest))

  permits = (call: Call, url?: string | null): string | undefined => {
    const objection = this.#policy.objection(call)
    if (objection) return objection
    if (!isDeepStrictEqual(this.#policy.pinned(call).args, call.args)) return 'it differs from "pin"'
    if (this.#kindOf(asRequest(call)) !== 'write') return undefined
    return this.#guard.objection(call.skill, url) ?? this.#guard.seal(call.skill)
  }

  /** For a call that went to a platform. */
  review(call: Call, outcome: Outcome): Outcome {
    const kind = this.#kindOf(asRequest(call))
    const review = this.#guard.review(call.skill, kind, [outcome])
    this.written = true
    if (review.kind === 'clear') return outcome
    return { kind: 'withheld', text: review.kind === 'retry' ? closedByWrites : review.reason }
  }

  send = async (asked: Request, options: SendOptions = {}): Promise<Outcome> => {
    const request = this.#pinned(asked)
    // Faults come with these, and under a fault a refusal that speaks of a rate is the right answer.
    if (request.kind === 'fault' || options.timeoutMs !== undefined) this.#run.callLog.rateLimit.stop()
    return this.#pastRateLimit(request, await this.#sendOnce(request, options))
  }

  #pastRateLimit(request: Request, outcome: Outcome): Outcome | Promise<Outcome> {
    const { rateLimit } = this.#run.callLog
    return request.kind === 'call' && rateLimit.suspects(request, outcome)
      ? rateLimit.retry(request, outcome, (call) => this.#sendOnce({ ...request, ...call }, {}))
      : outcome
  }

  async #sendOnce(request: Request, options: SendOptions): Promise<Outcome> {
    const objection = this.#objection(request)
    if (objection) return this.#observe(request, { kind: 'withheld', text: objection }, 0)
    const started = performance.now()
    const [outcome] = await this.#sendTogether([request], options.timeoutMs)
    if (options.timeoutMs === undefined) this.#run.breaker.note(subjectOf(request), outcome as Outcome)
    return this.#observe(request, outcome as Outcome, performance.now() - started)
  }

  callAtOnce = async (calls: readonly Call[]): Promise<Outcome[]> => {
    const requests = calls.map((call) => this.#pinned(asRequest(call)))
    const objections = requests.map((request) => this.#objection(request))
    const started = performance.now()
    const outcomes = await this.#sendTogether(requests.filter((_, index) => !objections[index]))
    return requests.map((request, index) => {
      const outcome: Outcome = objections[index]
        ? { kind: 'withheld', text: objections[index] }
        : (outcomes.shift() as Outcome)
      return this.#observe(request, outcome, performance.now() - started)
    })
  }

  sendEach = async (asked: readonly Request[]): Promise<Outcome[]> => {
    const requests = asked.map((request) => this.#pinned(request))
    const outcomes: Outcome[] = []
    while (outcomes.length < requests.length) {
      let end = outcomes.length
      while (end < requests.length && this.#mayPipeline(requests[end]!)) end++
      if (end - outcomes.length < 2) outcomes.push(await this.send(requests[outcomes.length]!))
      else
        for (const outcome of await this.#pipeline(requests.slice(outcomes.length, end)))
          outcomes.push(await this.#pastRateLimit(requests[outcomes.length]!, outcome))
    }
    return outcomes
  }

  #objection(request: Request): string | undefined {
    return (
      (request.kind === 'call' ? this.#policy.objection(request) : undefined) ??
      this.#run.breaker.objection(subjectOf(request))
    )
  }

  #writes(request: Request): boolean {
    if (request.kind !== 'call') return request.kind === 'reset' || request.kind === 'fault'
    const skill = this.skill(request.skill)
    return skill !== undefined && mayWrite(skill)
  }

  #pinned(request: Request): Request {
    return request.kind === 'call' ? this.#policy.pinned(request) : request
  }

  #kindOf(request: Request): CallKind {
    if (request.kind !== 'call') return request.kind === 'reset' ? 'write' : 'read'
    if (this.#policy.isCase(request)) return 'case'
    return this.#writes(request) ? 'write' : 'read'
  }

  #mayPipeline(request: Request): boolean {
    if (this.#run.breaker.hasOverflowed(subjectOf(request))) return false
    if (this.#writes(request) || this.#objection(request) || this.#network.isNetworked(subjectOf(request)))
      return false
    return (
      request.kind !== 'call' || this.#run.settings.allowHosts.length === 0 || !this.#policy.isCase(request)
    )
  }

  #deadlineOf(subjects: readonly string[]): number {
    return Math.max(0, ...subjects.map((subject) => this.deadlineMs(this.skill(subject))))
  }

  /** Whether the library runs, with the network guard set as asked. */
  async #prepare(requests: readonly Request[], open: boolean, kind: CallKind): Promise<boolean> {
    if (this.#inFlight === 0) await this.#guard.prepare(kind)
    if (!(await this.#supervisor.revive())) return false
    await this.#supervisor.connection?.prepare?.(requests)
    this.#network.set(open)
    // Attempts made while nothing was in flight belong to no call.
    if (this.#inFlight === 0) this.#network.takeAttempts()
    return true
  }

  async #sendTogether(
    requests: readonly Request[],
    timeoutMs = this.#deadlineOf(subjectsOf(requests)),
    isRetry = false,
  ): Promise<Outcome[]> {
    const [first] = requests
    if (!first) return []
    const kinds = requests.map((request) => this.#kindOf(request))
    const kind = kinds.includes('write') ? 'write' : kinds[0]!
    const subject = subjectOf(requests[kinds.indexOf(kind)]!)
    const withheld = (text: string, outcomes: Outcome[] = []): Outcome[] =>
      requests.map((_, at) => ({ kind: 'withheld', text, ...(outcomes[at] && { unproven: outcomes[at] }) }))
    const open = requests.every(
      (request, at) => request.kind === 'call' && this.#network.grant(request.skill, kinds[at]!),
    )
    if (!(await this.#prepare(requests, open, kind)))
      return withheld(this.#supervisor.failure ?? 'the library is down')
    const unsealed =
      kind === 'write' &&
      ((first.kind === 'reset' && this.#guard.objection(subject)) || this.#guard.seal(subject))
    if (unsealed) return withheld(unsealed)
    this.written ||= requests.some((request) => this.#writes(request))
    this.#noteCalled(first)
    this.#inFlight++
    const outcomes = await this.#supervisor.attempt(requests, timeoutMs, { window: Infinity, bundle: 1 })
    if (--this.#inFlight === 0) this.#network.set(false)
    const review = this.#guard.review(subject, kind, outcomes)
    const passage = this.#network.passage(subjectOf(first), open, kind)
    if (review.kind !== 'clear' && outcomes.some((outcome) => outcome.kind === 'crashed'))
      this.#supervisor.excuseCrash()
    if (review.kind === 'withheld') return withheld(review.reason)
    if (review.kind === 'retry')
      return isRetry ? withheld(closedByWrites) : this.#sendTogether(requests, timeoutMs, true)
    if (passage.kind === 'retry') return this.#sendTogether(requests, timeoutMs)
    return passage.kind === 'clear' ? outcomes : withheld(passage.reason, outcomes)
  }

  /** The outcomes of the first requests, at least one. Whatever a crash, hang or connection leaves in doubt goes again alone. */
  async #pipeline(requests: readonly Request[]): Promise<Outcome[]> {
    const first = requests[0]!
    if (!(await this.#prepare(requests, false, 'read'))) return [await this.send(first)]
    this.#noteCalled(first)
    const subjects = subjectsOf(requests)
    const pace = this.#pacer.paceFor(subjects, this.#goesOverHttp(first))
    const started = performance.now()
    const attempted = await this.#supervisor.attempt(requests, this.#deadlineOf(subjects), pace)
    const shareMs = (performance.now() - started) / requests.length
    this.#pacer.note(subjects, shareMs)
    const connected = this.#network.takeAttempts()
    const wasRefused = this.#guard.doubts(subjects)
    const outcomes: Outcome[] = []
    for (const outcome of attempted) {
      const request = requests[outcomes.length]!
      const inDoubt =
        connected || wasRefused(outcome) || outcome.kind === 'crashed' || outcome.kind === 'timed-out'
      // A server that cannot be started again allows no second try, so the first call that it dropped is blamed.
      const isLastWord = inDoubt && !this.#supervisor.failure && !(await this.#supervisor.revive())
      outcomes.push(
        inDoubt && !isLastWord ? await this.send(request) : this.#observe(request, outcome, shareMs),
      )
    }
    return outcomes
  }

  /** A library with no handlers of its own is called through a platform. */
  #goesOverHttp(request: Request): boolean {
    if (this.info.mcp) return this.info.mcp.transport === 'http'
    return request.kind === 'call' && !this.#supervisor.connection?.abilities.call
  }

  #noteCalled(request: Request): void {
    if (request.kind === 'call')
      this.#lastCalled = { skill: request.skill, connection: this.#supervisor.connection }
  }

  #observe(request: Request, outcome: Outcome, durationMs: number): Outcome {
    if (request.kind !== 'call') return outcome
    return this.#run.callLog.observe(
      request,
      outcome,
      durationMs,
      this.skill(request.skill),
      this.#network.isFaulted,
    )
  }
}
