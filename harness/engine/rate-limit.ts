import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Outcome, Exchange } from '../core/call.ts'
import { templateOf, clip } from '../evidence/text.ts'
import { rateLimited, statedWait } from '../lexicon/failures.ts'
import { succeeded, wasRefused } from '../oracle/classifier.ts'

/** For each suite. A limit that needs more than this cannot be tested through. */
const totalWaitMs = 60_000
const pausesMs = [100, 200, 400, 800, 1600, 3200]
const longestPauseMs = 10_000

function statedWaitMs(text: string): number | undefined {
  const [, amount, milli, seconds] = statedWait.exec(text) ?? []
  return amount || seconds ? Number(amount ?? seconds) * (milli ? 1 : 1000) : undefined
}

/** Waits out a library's rate limit, since a call that it turns away has checked nothing. */
export class RateLimit {
  /** The refusal that waiting did not cure. */
  unresolved: Exchange | undefined
  #enabled = false
  #waitedMs = 0
  readonly #lastSuccess = new Map<string, Call>()
  /** Refusals that only speak of a rate, as those of `set_rate_limit` do. */
  readonly #aboutInput = new Set<string>()

  /** Starts a suite's allowance. */
  begin(enabled: boolean): void {
    this.#enabled = enabled
    this.#waitedMs = 0
    this.unresolved = undefined
  }

  /** Under a fault, and behind a circuit breaker after it, such a refusal is the right answer. */
  stop(): void {
    this.#enabled = false
  }

  /** Whether the call may have met the limit, and so should go again alone. */
  suspects(call: Call, outcome: Outcome): boolean {
    if (!this.#enabled) return false
    if (succeeded(outcome)) this.#lastSuccess.set(call.skill, call)
    const isLimit =
      (outcome.kind === 'threw' && outcome.rpcCode === 429) ||
      (wasRefused(outcome) && rateLimited.test(outcome.text.slice(0, 500)))
    return isLimit && !this.#aboutInput.has(`${call.skill} ${templateOf(outcome.text)}`)
  }

  /** The call's outcome once it gets through. If it does not in time, it is `withheld`. */
  async retry(call: Call, first: Outcome, send: (call: Call) => Promise<Outcome>): Promise<Outcome> {
    let outcome = first
    for (let attempt = 0; this.suspects(call, outcome); attempt++) {
      const control = this.#lastSuccess.get(call.skill)
      const controlPasses = async (): Promise<boolean> =>
        control !== undefined && !this.suspects(control, await send(control))
      // If arguments that worked still do, before and after these are refused again, the refusal is about these.
      if (attempt === 0 && !this.unresolved && (await controlPasses())) {
        outcome = await send(call)
        if (this.suspects(call, outcome) && (await controlPasses())) return this.#settle(call, outcome)
        continue
      }
      const pauseMs = Math.max(pausesMs[attempt] ?? Infinity, statedWaitMs(outcome.text) ?? 0)
      if (this.unresolved || pauseMs > longestPauseMs || this.#waitedMs + pauseMs > totalWaitMs) {
        // A skill that has never succeeded shows as that, whatever its reason.
        if (!control) return this.#settle(call, outcome)
        this.unresolved ??= { call, outcome }
        return { kind: 'withheld', text: `it is rate limited: ${clip(this.unresolved.outcome.text, 200)}` }
      }
      this.#waitedMs += pauseMs
      await sleep(pauseMs)
      outcome = await send(call)
    }
    return outcome
  }

  #settle({ skill }: Call, outcome: Outcome): Outcome {
    this.#aboutInput.add(`${skill} ${templateOf(outcome.text)}`)
    return outcome
  }
}
