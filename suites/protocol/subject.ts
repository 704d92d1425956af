import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Call } from '../../harness/core/call.ts'
import { GateError } from '../../harness/core/errors.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import type { Driver } from '../../harness/platforms/driver.ts'
import type { HttpResult } from '../../harness/platforms/http.ts'
import { patienceFor } from '../../harness/platforms/patience.ts'
import type { RunningPlatform } from '../../harness/platforms/running.ts'
import { likelyCalls, unknownCall } from './calls.ts'
import type { Code, Context } from './codes.ts'

const concurrentCalls = 16
const lateTries = 3

/** The app that a check is about. */
export class Subject<Of extends Driver> {
  readonly context: Context
  readonly platform: RunningPlatform<Of>
  readonly driver: Of

  constructor(context: Context, platform: RunningPlatform<Of>) {
    this.context = context
    this.platform = platform
    this.driver = platform.driver
  }

  /** Those of the calls that the safe defaults and the platform's encoding let through. */
  sendable(calls: Call[]): Call[] {
    return calls.filter((call) => !this.platform.withholds(call))
  }

  /** A call for checks that are not about any one skill. It runs nothing if no skill may be called. */
  anyCall(): Call {
    return likelyCalls(this.context).find((call) => !this.platform.withholds(call)) ?? unknownCall
  }

  patience(call = unknownCall): number {
    return patienceFor(this.context.library, this.context.settings, call)
  }

  /** Gives messages that should not come the time to. */
  linger(): Promise<void> {
    return sleep(this.context.settings.protocol.linger)
  }

  /** Calls overlap, so that their lingering does too. */
  each<Result>(calls: Call[], work: (call: Call) => Promise<Result>): Promise<Result[]> {
    return pLimit(concurrentCalls).map(calls, work)
  }

  /**
   * For each skill that was late, a second try that was late too. It goes alone and warm, so that neither our other
   * calls nor a cold start is to blame.
   */
  async lateAgain<Played>(
    calls: Call[],
    plays: Played[],
    isLate: (played: Played) => boolean,
    play: (call: Call) => Promise<Played>,
  ): Promise<[Call, Played][]> {
    const confirmed: [Call, Played][] = []
    const late = calls.filter((_, index) => isLate(plays[index]!))
    for (const tries of groupBy(late, ({ skill }) => skill).values()) {
      for (const call of tries.slice(0, lateTries)) {
        const again = await play(call)
        if (!isLate(again)) continue
        confirmed.push([call, again])
        break
      }
    }
    return confirmed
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

  /** The defect is the app's, whichever skill showed it, so the skill is no part of the finding's id. */
  report(code: Code, message: string, evidence: Partial<FindingDraft<Code>> & { call?: Call } = {}): void {
    const { call, ...rest } = evidence
    const shownBy =
      call && call !== unknownCall
        ? { message: `${message} The call was to ${call.skill}.`, input: call.args }
        : { message }
    this.context.report({ code, place: this.platform.name, ...shownBy, ...rest })
  }
}
