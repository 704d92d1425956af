import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Call, Outcome } from '../../harness/core/call.ts'
import { GateError } from '../../harness/core/errors.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { preview } from '../../harness/evidence/text.ts'
import type { Conversation } from '../../harness/platforms/conversation.ts'
import type { Driver } from '../../harness/platforms/driver.ts'
import type { HttpResult } from '../../harness/platforms/http.ts'
import { patienceFor } from '../../harness/platforms/patience.ts'
import type { RunningPlatform } from '../../harness/platforms/running.ts'
import { unknownCall } from '../../harness/platforms/values.ts'
import { directEnding, invalidCalls, likelyCalls } from './calls.ts'
import type { Code, Context } from './codes.ts'

const concurrentCalls = 16
const lateTries = 3
const namedSkills = 5

export interface Play<Played> {
  call: Call
  played: Played
}

type AppEvidence = Partial<FindingDraft<Code>> & { call?: Call }

/** The app that a check is about. */
export class AppUnderTest<Of extends Driver> {
  readonly context: Context
  readonly platform: RunningPlatform<Of>
  readonly driver: Of
  readonly #found: (FindingDraft<Code> & AppEvidence)[] = []

  constructor(context: Context, platform: RunningPlatform<Of>) {
    this.context = context
    this.platform = platform
    this.driver = platform.driver
  }

  /** Those of the calls that the safe defaults and the platform's encoding let through. */
  sendable(calls: Call[]): Call[] {
    return calls.filter((call) => !this.platform.withholds(call))
  }

  /** One likely call to each skill. */
  callToEachSkill(): Call[] {
    const bySkill = groupBy(this.sendable(likelyCalls(this.context)), ({ skill }) => skill)
    return Array.from(bySkill.values(), ([first]) => first!)
  }

  /** For each skill, an invalid call that is refused when it is made directly. */
  refusedCalls(): Promise<Call[]> {
    const invalid = this.context.library.callable.flatMap((skill) =>
      this.sendable(invalidCalls(this.context, skill)).slice(0, 1),
    )
    return directEnding(this.context, invalid, 'refused')
  }

  /** A call for checks that are not about any one skill. It runs nothing if no skill may be called. */
  anyCall(): Call {
    return this.sendable(likelyCalls(this.context))[0] ?? unknownCall
  }

  patience(call = unknownCall): number {
    return patienceFor(this.context.library, this.context.settings, call)
  }

  /** Gives messages that should not come the time to. */
  linger(): Promise<void> {
    return sleep(this.context.settings.protocol.linger, undefined, { signal: this.context.signal })
  }

  /** Plays the calls, several at once. Each that gets no answer costs a deadline, so after many the rest are left. */
  async playEach<Played extends { outcome: Outcome }>(
    calls: Call[],
    play: (call: Call) => Promise<Played>,
  ): Promise<Play<Played>[]> {
    let unanswered = 0
    const plays = await pLimit(concurrentCalls).map(calls, async (call) => {
      if (unanswered >= concurrentCalls) return []
      const played = await play(call)
      if (played.outcome.kind === 'timed-out') unanswered++
      this.count(call)
      return [{ call, played }]
    })
    if (plays.some((made) => made.length === 0))
      this.notChecked(`the remaining skills, as ${concurrentCalls} calls got no answer`)
    return plays.flat()
  }

  /**
   * For each skill that was late, a second try that was late too. It goes alone and warm, so that neither our other
   * calls nor a cold start is to blame.
   */
  async lateAgain<Played>(
    plays: Play<Played>[],
    isLate: (played: Played) => boolean,
    play: (call: Call) => Promise<Played>,
  ): Promise<Play<Played>[]> {
    const confirmed: Play<Played>[] = []
    const late = plays.filter(({ played }) => isLate(played))
    for (const tries of groupBy(late, ({ call }) => call.skill).values()) {
      for (const { call } of tries.slice(0, lateTries)) {
        const played = await play(call)
        if (!isLate(played)) continue
        confirmed.push({ call, played })
        break
      }
    }
    return confirmed
  }

  /** A "working on it" that nothing follows. Unless the config names the placeholder, it may be the answer itself. */
  reportPlaceholderAlone(code: Code, call: Call, { posts }: Conversation): void {
    this.report(code, `The app says ${preview(posts.at(-1)?.text)}, and then nothing more.`, {
      call,
      place: `${this.platform.name} placeholder`,
      severity: this.driver.placeholder === undefined ? 'warning' : 'error',
    })
  }

  /** The rules of messages hold for an app that sends none, so that is no pass. */
  requireSomeAnswer(isSeen: boolean): void {
    if (isSeen || this.#found.some(({ severity }) => severity !== 'warning')) return
    throw new GateError(
      `The ${this.platform.name} app takes requests, but no answer to any of them was seen, so its messages were not checked.`,
    )
  }

  /** No rule can be checked on an app that answers nothing. */
  requireAnswer(result: HttpResult): void {
    if (result.kind === 'timed-out')
      throw new GateError(`${result.text} It takes connections, but does not answer them.`)
  }

  count(call?: Call): void {
    this.context.count(1, call === unknownCall ? undefined : call?.skill)
  }

  notChecked(reason: string): void {
    this.context.notChecked({ reason: `${this.platform.name}: ${reason}` })
  }

  /** Notes a defect. `call` is what showed it. */
  report(code: Code, message: string, evidence: AppEvidence = {}): void {
    this.#found.push({ code, place: this.platform.name, message, ...evidence })
  }

  /** One skill may be slow where the others are not, so this defect is the skill's. */
  reportLate(
    code: Code,
    what: string,
    { skill, args }: Call,
    tookMs: number | undefined,
    hint?: string,
  ): void {
    const took = tookMs === undefined ? 'never came' : `took ${(tookMs / 1000).toFixed(1)} s`
    this.report(code, `${what} ${took}.`, { skill, input: args, hint })
  }

  /** Reports what was noted. A defect is the app's, so the skills that showed it are no part of its id. */
  finish(): void {
    for (const same of groupBy(
      this.#found,
      ({ code, place, skill }) => `${code} ${place} ${skill}`,
    ).values()) {
      const { call, ...finding } = same[0]!
      const skills = new Set(same.flatMap((found) => found.call?.skill ?? []))
      this.context.report(
        call && call !== unknownCall
          ? { ...finding, message: `${finding.message} ${shownBy([...skills])}`, input: call.args }
          : finding,
      )
    }
  }
}

function shownBy([first, ...others]: string[]): string {
  if (others.length === 0) return `The call was to ${first}.`
  const more = others.length > namedSkills ? ` and ${others.length - namedSkills} more` : ''
  return `The call was to ${first}, and it is the same with ${others.slice(0, namedSkills).join(', ')}${more}.`
}
