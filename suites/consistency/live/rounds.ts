import pLimit from 'p-limit'
import { playCase } from '../../../harness/cases/index.ts'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { patienceFor } from '../../../harness/platforms/patience.ts'
import { runningPlatforms, type RunningPlatform } from '../../../harness/platforms/running.ts'
import type { Context } from '../codes.ts'
import { readLike } from './reading.ts'

const concurrentReads = 8

/** A case, played once at the library's own door and once on each platform. */
export interface Round {
  door: PlayedStep[]
  platforms: Map<string, PlayedStep[]>
  /** When the door had answered. */
  at: number
}

/** A case of one step that writes nothing, and where it goes. */
export interface Read {
  played: Case
  platforms: readonly string[]
}

export const isStuck = ({ outcome }: PlayedStep): boolean =>
  outcome.kind === 'crashed' || outcome.kind === 'timed-out'

/** A skill that is held back or that crashes gives nothing to compare with. */
const isComparable = (door: PlayedStep[]): boolean =>
  !door.some((step) => isStuck(step) || step.outcome.kind === 'withheld')

/** An app that hangs may be in an endless loop, for which later calls must not be blamed. */
const needsRestart = ({ platforms }: Round): boolean =>
  [...platforms].some(([name, steps]) => name !== 'cli' && steps.some(isStuck))

/** Plays rounds. Every side gets each write equally often, so apps with stores of their own stay in step. */
export class Stage {
  /** The platforms that have answered anything at all. */
  readonly heard = new Set<string>()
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

  /** With `reset`, the adapter's `reset()` comes before each side's turn. */
  async play(played: Case, names: readonly string[], reset: boolean): Promise<Round> {
    const { library } = this.#context
    if (reset) await library.send({ kind: 'reset' })
    const door = await playCase(played, (call) => library.call(call))
    const round = await this.#playAfter(door, played, names, reset)
    if (needsRestart(round)) await this.#context.restart()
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
      const door = await playCase(played, async () => outcomes[index]!)
      const round = await this.#playAfter(door, played, platforms, false)
      isBroken ||= needsRestart(round)
      rounds.set(played, round)
    })
    if (isBroken) await this.#context.restart()
    return rounds
  }

  async #playAfter(
    door: PlayedStep[],
    played: Case,
    names: readonly string[],
    reset: boolean,
  ): Promise<Round> {
    const at = performance.now()
    const running = isComparable(door) ? await runningPlatforms(this.#context.platforms) : []
    const chosen = running.filter(({ name }) => names.includes(name))
    const atOnce = reset || this.writes(played) ? 1 : Infinity
    const turns = await pLimit(atOnce).map(chosen, async (platform) => {
      if (reset) await this.#context.library.send({ kind: 'reset' })
      let step = 0
      const send = async (call: Call): Promise<Outcome> =>
        readLike(door[step++]?.outcome, await this.#send(platform, call))
      return [platform.name, await playCase(played, send)] as const
    })
    return { door, platforms: new Map(turns), at }
  }

  async #send(platform: RunningPlatform, call: Call): Promise<Outcome> {
    const outcome = await platform.call(
      call,
      patienceFor(this.#context.library, this.#context.settings, call),
    )
    if (outcome.kind !== 'timed-out' && outcome.kind !== 'withheld') this.heard.add(platform.name)
    return outcome
  }
}
