import { setTimeout as sleep } from 'node:timers/promises'
import type { Outcome } from '../core/call.ts'
import { succeeded } from '../oracle/classifier.ts'
import type { Sandbox } from '../sandbox/index.ts'
import { callsForFreshStart, explain, isOfConnection, type Refusal } from '../sandbox/refusals.ts'
import { portOf } from '../system/hosts.ts'
import type { RunState } from './run-state.ts'

/** Each refused connection costs a fresh start. A skill that sometimes does without gets more tries. */
const tries = { neverSucceeded: 2, sometimesSucceeded: 6, ofFiles: 20 }
/** For what a case or a read has sent outside and not waited for. */
const settleMs = 25

/** `write` is a generated call to a skill that may write. */
export type CallKind = 'write' | 'case' | 'read'

export type Review = { kind: 'clear' } | { kind: 'retry' } | { kind: 'withheld'; reason: string }

export interface WriteGuardParts {
  sandbox: Sandbox
  escapes: RunState['escapes']
  hasSucceeded(skill: string): boolean
  /** Starts again from a fresh state, if that can be done now. */
  renew(sealed: boolean): Promise<void>
}

/** Holds the rule that a generated call goes to a skill that may write only where its effects can be thrown away. */
export class WriteGuard {
  readonly #parts: WriteGuardParts
  /** The skills that were called since the state was fresh. Only where there is one is a connection surely its own. */
  readonly #called = new Set<string>()
  /** A fresh start would lose what a suite may be about to read. */
  #holdsWrites = false
  #needsFreshStart = false

  constructor(parts: WriteGuardParts) {
    this.#parts = parts
  }

  /** Why this skill gets no generated write, if it gets none. `url` is that of the server which would get it. */
  objection(skill: string, url?: string | null): string | undefined {
    const { sandbox, escapes } = this.#parts
    const { isWholeMachine } = sandbox.boundary.disposables
    if (url === null && !isWholeMachine)
      return `it may write, and "deliver" is not contained; give the platform a "url" that skillgate starts, or pass --disposable '*'`
    if (url) {
      if (sandbox.holds(url)) return escapes.get(skill)?.reason
      const address = new URL(url)
      const target = `${address.hostname}:${portOf(address)}`
      return `it may write, and skillgate did not start the server at ${target}; let skillgate start it, by its command or under "services", or pass --disposable ${target} if its data may be lost`
    }
    if (sandbox.lack && !isWholeMachine) return `it may write, and ${sandbox.lack}`
    return escapes.get(skill)?.reason
  }

  /** Closes the ways out before a generated write. Says why that cannot be done, if it cannot. */
  seal(skill: string): string | undefined {
    const { sandbox } = this.#parts
    if (sandbox.boundary.disposables.isWholeMachine) return undefined
    if (sandbox.isStatic && !sandbox.boundary.isSealed)
      return 'it may write, and the app was started with its network open'
    const held = sandbox.heldSocket()
    if (held) return this.#strike(skill, { kind: 'socket', target: held })
    sandbox.boundary.isSealed = true
    return undefined
  }

  /** Before a call that has no other in flight. */
  async prepare(kind: CallKind): Promise<void> {
    const { sandbox, renew } = this.#parts
    // What is refused between calls is a write that was put off.
    const refusals = sandbox.boundary.takeRefusals()
    const late = refusals.find(isOfConnection)
    const [only, another] = this.#called
    if (late && only && !another) this.#strike(only, late)
    const mustSeal = kind === 'write' && sandbox.isStatic && !sandbox.boundary.isSealed
    if (
      refusals.some(callsForFreshStart) ||
      this.#needsFreshStart ||
      sandbox.boundary.lostOwnCode ||
      mustSeal
    )
      await renew(mustSeal)
    else if (kind === 'write' && !sandbox.boundary.isSealed && sandbox.boundary.hasReachedOutside)
      await sleep(settleMs)
  }

  /** The state has been thrown away. */
  forget(): void {
    this.#called.clear()
    this.#holdsWrites = this.#needsFreshStart = false
  }

  /** Which of several reads that went together must go again alone. */
  doubts(skills: readonly string[]): (outcome: Outcome) => boolean {
    for (const skill of skills) this.#called.add(skill)
    const refusals = this.#parts.sandbox.boundary.takeRefusals()
    const isCut = refusals.some(callsForFreshStart)
    this.#needsFreshStart ||= isCut
    return (outcome) =>
      isCut || (!succeeded(outcome) && (refusals.length > 0 || this.#toldOf([outcome]).length > 0))
  }

  /** Our own refusal is never blamed on the skill. */
  review(skill: string, kind: CallKind, outcomes: readonly Outcome[]): Review {
    const refusals = [...this.#parts.sandbox.boundary.takeRefusals(), ...this.#toldOf(outcomes)]
    const connection = refusals.find(isOfConnection)
    this.#needsFreshStart ||= refusals.some(callsForFreshStart)
    if (refusals.some(({ cured }) => cured) && !this.#holdsWrites) return { kind: 'retry' }
    this.#called.add(skill)
    if (connection && (kind !== 'write' || this.#called.size > 1)) {
      if (kind === 'case' || !this.#holdsWrites) return { kind: 'retry' }
      return {
        kind: 'withheld',
        reason: `the library reached for ${connection.target}, which is closed after generated writes`,
      }
    }
    const grave = connection ?? refusals.find(({ minor }) => !minor)
    if (grave && kind === 'write') return { kind: 'withheld', reason: this.#strike(skill, grave) }
    const [excuse] = grave ? [grave] : refusals
    if (excuse && !outcomes.every(succeeded)) return { kind: 'withheld', reason: explain(excuse) }
    this.#holdsWrites ||= kind === 'write' && outcomes.some(succeeded)
    return { kind: 'clear' }
  }

  #toldOf(outcomes: readonly Outcome[]): Refusal[] {
    const { sandbox } = this.#parts
    return sandbox.isStatic ? outcomes.flatMap(({ text }) => sandbox.refusalIn(text) ?? []) : []
  }

  #strike(skill: string, refusal: Refusal): string {
    const { escapes, hasSucceeded } = this.#parts
    const count = escapes.get(skill) ?? { connections: 0, files: 0 }
    const reason = explain(refusal)
    count[isOfConnection(refusal) ? 'connections' : 'files']++
    const isHopeless = hasSucceeded(skill)
      ? count.connections >= tries.sometimesSucceeded
      : count.connections >= tries.neverSucceeded || count.files >= tries.ofFiles
    escapes.set(skill, isHopeless ? { ...count, reason } : count)
    return reason
  }
}
