import pLimit from 'p-limit'
import { playCase } from '../../../harness/cases/index.ts'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { readsAsPlaceholder } from '../../../harness/platforms/conversation.ts'
import { patienceFor } from '../../../harness/platforms/patience.ts'
import { runningPlatforms, type RunningPlatform } from '../../../harness/platforms/running.ts'
import { unknownCall } from '../../../harness/platforms/values.ts'
import type { Context } from '../codes.ts'
import { readLike } from './reading.ts'

const concurrentReads = 8

/** A case, played once in a direct call and once on each platform. */
export interface Round {
  direct: PlayedStep[]
  platforms: Map<string, PlayedStep[]>
  /** When the direct call had answered. */
  at: number
}

export interface Plan {
  platforms: string[]
  /** The adapter's `reset()` comes before each side's turn. */
  reset: boolean
  /** A case that agreed. If it no longer does, the stores have drifted apart and the input is not to blame. */
  control?: Case
  /** The stores may be out of step, so only a failure to answer counts. */
  failuresOnly?: boolean
}

/** A case of one step that writes nothing, and where it goes. */
interface Read {
  played: Case
  platforms: string[]
}

export const caseOf = (skill: string, args: unknown): Case => ({ steps: [{ skill, args }] })

export const endings = (steps: PlayedStep[]): string => steps.map(({ outcome }) => outcome.kind).join()

export const isStuck = ({ outcome }: PlayedStep): boolean =>
  outcome.kind === 'crashed' || outcome.kind === 'timed-out'

/** A skill that is held back or that crashes gives nothing to compare with. */
const isComparable = (direct: PlayedStep[]): boolean =>
  !direct.some((step) => isStuck(step) || step.outcome.kind === 'withheld')

/** An app that hangs may be in an endless loop, for which later calls must not be blamed. */
const needsRestart = ({ platforms }: Round): boolean =>
  [...platforms].some(([name, steps]) => name !== 'cli' && steps.some(isStuck))

/** Plays rounds. Every side gets each write equally often, so apps with stores of their own stay in step. */
export class Player {
  hasWritten = false
  restartedAt = 0
  /** The platforms that have answered anything at all. */
  readonly #heard = new Set<string>()
  readonly #context: Context

  constructor(context: Context) {
    this.#context = context
  }

  writes({ steps }: Case): boolean {
    return steps.some((step) => {
      const skill = this.#context.library.skill(step.skill)
      return skill !== undefined && mayWrite(skill)
    })
  }

  async restart(): Promise<void> {
    await this.#context.restart()
    this.restartedAt = performance.now()
  }

  async play(played: Case, plan: Plan): Promise<Round> {
    const { library } = this.#context
    this.hasWritten ||= this.writes(played)
    if (plan.reset) await library.send({ kind: 'reset' })
    const direct = await playCase(played, (call) => library.call(call))
    const round = await this.#playAfter(direct, played, plan)
    if (needsRestart(round)) await this.restart()
    return round
  }

  /** For a write that can be made only once: each side gets a case of its own. */
  async playApart(sibling: () => Case, platforms: string[]): Promise<Round> {
    const round = await this.play(sibling(), { platforms: [], reset: false })
    for (const name of round.direct.every(({ outcome }) => outcome.kind === 'ok') ? platforms : []) {
      const steps = (
        await this.#playAfter(round.direct, sibling(), { platforms: [name], reset: false })
      ).platforms.get(name)
      if (steps?.every(({ outcome }) => outcome.kind === 'ok')) round.platforms.set(name, steps)
    }
    return round
  }

  /** Plays many reads at once. It stops at a crash or hang, which cannot be laid to any one of them. */
  async playReads(reads: Read[]): Promise<Map<Case, Round>> {
    const calls = reads.map(({ played }) => played.steps[0]!).map(({ skill, args }) => ({ skill, args }))
    const outcomes = await this.#context.library.callEach(calls)
    const rounds = new Map<Case, Round>()
    let isBroken = false
    await pLimit(concurrentReads).map(reads, async ({ played, platforms }, index) => {
      if (isBroken) return
      const direct = await playCase(played, async () => outcomes[index]!)
      const round = await this.#playAfter(direct, played, { platforms, reset: false })
      isBroken ||= needsRestart(round)
      rounds.set(played, round)
    })
    if (isBroken) await this.restart()
    return rounds
  }

  /** What is wrong with the app as a whole, if that explains its last outcome. Completes "The web app …". */
  async problemOf(name: string, { text }: Outcome): Promise<string | undefined> {
    const platform = (await runningPlatforms(this.#context.platforms)).find(
      (running) => running.name === name,
    )!
    const { turnedAwayWith, messageLimit } = platform.driver
    if (turnedAwayWith)
      return `answers HTTP ${turnedAwayWith}: ${text}\nGive the platform its credentials in "headers", and lift any rate limit for the test.`
    // The first skill alone may hang. A chat app could refuse this call at once, and still defer to the wrong URL.
    if (!this.#heard.has(name) && !messageLimit) await this.#send(platform, unknownCall, undefined)
    return this.#heard.has(name) ? undefined : `never answered a call. ${text}`
  }

  async #playAfter(direct: PlayedStep[], played: Case, { platforms, reset }: Plan): Promise<Round> {
    const at = performance.now()
    const running = isComparable(direct) ? await runningPlatforms(this.#context.platforms) : []
    const chosen = running.filter(({ name }) => platforms.includes(name))
    const atOnce = reset || this.writes(played) ? 1 : Infinity
    const turns = await pLimit(atOnce).map(chosen, async (platform) => {
      if (reset) await this.#context.library.send({ kind: 'reset' })
      let step = 0
      const send = (call: Call): Promise<Outcome> => this.#send(platform, call, direct[step++]?.outcome)
      return [platform.name, await playCase(played, send)] as const
    })
    return { direct, platforms: new Map(turns), at }
  }

  async #send(platform: RunningPlatform, call: Call, expected: Outcome | undefined): Promise<Outcome> {
    const { messageLimit, placeholder } = platform.driver
    if (messageLimit && expected && readsAsPlaceholder(expected.text, placeholder))
      return { kind: 'withheld', text: 'a result that reads as "working on it"' }
    const outcome = await platform.call(
      call,
      patienceFor(this.#context.library, this.#context.settings, call),
    )
    if (outcome.kind !== 'timed-out' && outcome.kind !== 'withheld') this.#heard.add(platform.name)
    return readLike(expected, outcome)
  }
}
