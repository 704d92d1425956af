import { playCase } from '../../../harness/cases/index.ts'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { patienceFor } from '../../../harness/platforms/patience.ts'
import { runningPlatforms, type RunningPlatform } from '../../../harness/platforms/running.ts'
import type { Context } from '../codes.ts'
import { readLike } from './reading.ts'

/** A case, played once at the library's own door and once on each platform. */
export interface Round {
  door: PlayedStep[]
  platforms: Map<string, PlayedStep[]>
}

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
    const { library, platforms } = this.#context
    const turn = async (send: (call: Call) => Promise<Outcome>): Promise<PlayedStep[]> => {
      if (reset) await library.send({ kind: 'reset' })
      return playCase(played, send)
    }
    const door = await turn((call) => library.call(call))
    const round: Round = { door, platforms: new Map() }
    // A skill that is held back or that crashes gives nothing to compare with.
    if (door.some(({ outcome }) => ['withheld', 'crashed', 'timed-out'].includes(outcome.kind))) return round

    const playOn = async (platform: RunningPlatform): Promise<[string, PlayedStep[]]> => {
      let step = 0
      return [
        platform.name,
        await turn(async (call) => readLike(door[step++]?.outcome, await this.#send(platform, call))),
      ]
    }
    const chosen = (await runningPlatforms(platforms)).filter(({ name }) => names.includes(name))
    if (reset || this.writes(played))
      for (const platform of chosen) round.platforms.set(...(await playOn(platform)))
    else round.platforms = new Map(await Promise.all(chosen.map(playOn)))

    const died = [...round.platforms].some(
      ([name, steps]) => name !== 'cli' && steps.some(({ outcome }) => outcome.kind === 'crashed'),
    )
    if (died) await this.#context.restart()
    return round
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
