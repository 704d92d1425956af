import { setTimeout as sleep } from 'node:timers/promises'
import type { Call } from '../../harness/core/call.ts'
import { causeOfCrash } from '../../harness/oracle/checks/survival.ts'
import { type Context } from './codes.ts'
import { unknownName } from './names.ts'

/** How long a forgotten timer or promise is given to go off. */
const patienceMs = 400
const lastLookMs = 100

/** How the library died, if it has by the end of this wait. */
export async function crashWithin(
  { library, settings }: Context,
  waitMs = patienceMs,
): Promise<string | undefined> {
  await sleep(waitMs)
  await library.call({ skill: unknownName, args: {} }, { timeoutMs: settings.timeout })
  return library.takeCrashes()[0]
}

/** Explains deaths that no single call reproduced: a call that answers and then kills the process, or calls that overlap. */
export class LateCrashes {
  readonly #context: Context
  readonly #explained = new Set<string>()
  /** The calls of the last few skills, the latest first. */
  #recent: (readonly Call[])[] = []

  constructor(context: Context) {
    this.#context = context
  }

  /** `reported` are this skill's own crashes. Another beside them may be a stray timer's, which gets its turn later. */
  async after(calls: readonly Call[], reported: readonly string[]): Promise<void> {
    const [crash] = this.#context.library.takeCrashes()
    for (const text of reported) this.#explained.add(causeOfCrash(text))
    if (reported.length > 0) return
    this.#recent = [calls, ...this.#recent].slice(0, 8)
    await this.#explain(crash)
  }

  async finish(): Promise<void> {
    if (this.#recent.length > 0) await this.#explain(await crashWithin(this.#context, lastLookMs))
  }

  async #explain(crash: string | undefined): Promise<void> {
    if (crash === undefined || this.#explained.has(causeOfCrash(crash))) return
    this.#explained.add(causeOfCrash(crash))
    const { library, report } = this.#context
    const diesAlone = await crashWithin(this.#context)
    for (const calls of diesAlone ? [] : this.#recent) {
      const culprit = await this.#bisect(calls)
      if (culprit)
        return report({
          code: 'crash',
          skill: culprit.skill,
          place: 'afterwards',
          message: 'It answers, and then brings the library down.',
          input: culprit.args,
          observed: crash,
        })
      const together = calls.slice(0, 32)
      await library.callAtOnce(together)
      if (together[0] && (await crashWithin(this.#context, 0))) {
        const { skill, args } = together[0]
        return report({
          code: 'crash',
          skill,
          place: 'at once',
          message: 'When calls overlap, it brings the library down.',
          input: args,
          observed: crash,
          reproduction: { together },
        })
      }
    }
    // A connection to a server that we did not start can drop for reasons of its own.
    const severity = library.pids().length > 0 ? 'error' : 'warning'
    report({
      code: 'crash',
      severity,
      message: 'The library went down during the run, and no single call brings that about.',
      observed: crash,
    })
  }

  async #bisect(calls: readonly Call[]): Promise<Call | undefined> {
    const { library, settings } = this.#context
    const kills = async (some: readonly Call[]): Promise<string | undefined> => {
      for (const call of some)
        if ((await library.call(call, { timeoutMs: settings.timeout })).kind === 'crashed') break
      return crashWithin(this.#context)
    }
    let suspects = calls
    if (!(await kills(suspects))) return undefined
    while (suspects.length > 1) {
      const half = suspects.slice(0, suspects.length / 2)
      suspects = (await kills(half)) ? half : suspects.slice(half.length)
    }
    return (await kills(suspects)) ? suspects[0] : undefined
  }
}
