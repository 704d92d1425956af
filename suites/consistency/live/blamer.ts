import { mayWrite } from '../../../harness/core/skill.ts'
import { directPlatformOf } from '../../../harness/platforms/configured.ts'
import { shrinkCall } from '../../../harness/sequence/index.ts'
import type { Context } from '../codes.ts'
import type { Tally } from '../tally.ts'
import type { PlatformComparer } from './comparer.ts'
import { echoesIn, saysTheSame, signature, type Disagreement, type Suspects } from './disagreement.ts'
import { findingOf, reversed } from './findings.ts'
import { caseOf, endings, type Plan, type Round, type Player } from './rounds.ts'

const shrinkBudget = 24

/** Decides which side of a confirmed difference is out of line, and reports it with the smallest input. */
export class Blamer {
  readonly #context: Context
  readonly #tally: Tally
  readonly #player: Player
  readonly #comparer: PlatformComparer
  /** The platform that stands for the direct call, when the target has no handlers. */
  readonly #directPlatform: string | undefined

  constructor(context: Context, tally: Tally, player: Player, comparer: PlatformComparer) {
    this.#context = context
    this.#tally = tally
    this.#player = player
    this.#comparer = comparer
    this.#directPlatform = directPlatformOf(context.settings)
  }

  async report(suspects: Suspects, round: Round, plan: Plan): Promise<void> {
    const drifted = plan.control && this.#comparer.suspectsIn(await this.#player.play(plan.control, plan))
    const agreeing = [...round.platforms]
      .filter(([name, steps]) => !suspects.has(name) && !endings(steps).includes('withheld'))
      .map(([name]) => name)
    const [first, ...rest] = suspects.values()
    const isUnanimous =
      first && rest.length > 0 && agreeing.length === 0 && rest.every((other) => saysTheSame(first, other))
    const culprit = this.#directPlatform
    if (culprit && isUnanimous) {
      const others = `on ${[...suspects.keys()].join(', ')}`
      return this.#tally.report(culprit, findingOf(reversed(first), { culprit, others, steps: round.direct }))
    }
    for (const [name, found] of suspects) {
      // No stored data explains a result that fails to repeat an argument.
      if (drifted?.has(name) && found.kind === 'result' && echoesIn(found).length === 0)
        this.#context.notChecked({
          skill: found.direct.call.skill,
          reason: `results on ${name}, whose stored data is no longer the library's`,
        })
      else this.#blame(name, await this.#smallest(name, found, round), round, agreeing)
    }
  }

  /** With no repeat to learn from, only the parts of a result that repeat an argument are known not to vary. */
  reportEchoes(round: Round): void {
    for (const [name, found] of this.#comparer.suspectsIn(round)) {
      if (found.kind !== 'result') continue
      const echoes = echoesIn(found)
      if (echoes.length > 0) this.#blame(name, { ...found, differences: echoes }, round, [])
    }
  }

  /** Only a lone read that is answered can be tried again at no cost to the others. */
  async #smallest(name: string, found: Disagreement, { direct }: Round): Promise<Disagreement> {
    const { call } = found.direct
    const skill = this.#context.library.skill(call.skill)
    const isLoneRead = skill && !mayWrite(skill) && direct.length === 1
    if (!isLoneRead || found.kind === 'expectation' || !('value' in found.there.outcome)) return found
    const retry = async (args: unknown): Promise<Disagreement | undefined> => {
      const round = await this.#player.play(caseOf(call.skill, args), { platforms: [name], reset: false })
      const smaller = this.#comparer.suspectsIn(round).get(name)
      return smaller && signature(smaller) === signature(found) ? smaller : undefined
    }
    return shrinkCall(call, found, retry, { inputs: this.#context.inputs(skill), maxRuns: shrinkBudget })
  }

  #blame(name: string, found: Disagreement, { direct }: Round, agreeing: string[]): void {
    const others = this.#directPlatform
      ? `on ${[this.#directPlatform, ...agreeing].join(', ')}`
      : 'in a direct call'
    this.#tally.report(name, findingOf(found, { culprit: name, others, steps: direct }))
  }
}
