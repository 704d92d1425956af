import { setTimeout as sleep } from 'node:timers/promises'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import type { RunningPlatform } from '../../../harness/platforms/running.ts'
import type { Context } from '../codes.ts'
import type { Tally } from '../tally.ts'
import { Blamer } from './blamer.ts'
import { PlatformComparer } from './comparer.ts'
import { isAboutIds, persisting, type Suspects } from './disagreement.ts'
import { endings, isStuck, Player, type Plan, type Round } from './rounds.ts'

/** Long enough for a clock that shows seconds to move. */
const pauseMs = 1100
/** With these, a result that is a coin toss passes for a difference once in about 2,000 skills. */
const roundsAfterPause = 4
const mostVainRestarts = 3

export interface PlannedCase {
  played: Case
  plan: Plan
}

export interface Examined {
  direct: PlayedStep[]
  /** Set when the direct call ended otherwise the second time: the platforms that did not end like its first. */
  unrepeatable?: { failed: string[] }
}

const areAllStuck = (suspects: Suspects): boolean =>
  [...suspects.values()].every(({ there }) => isStuck(there))

/** Plays a case on every side, and confirms what differs. */
export class Examiner {
  readonly player: Player
  /** Why a platform cannot be compared. It is sent nothing more. */
  readonly unusable = new Map<string, string>()
  /** By skill, the platforms on which a read differed beside others, and not alone. */
  readonly raced = new Map<string, Set<string>>()
  readonly #context: Context
  readonly #tally: Tally
  readonly #comparer: PlatformComparer
  readonly #blamer: Blamer
  readonly #rehearsals = new Map<Case, Round>()
  #vainRestarts = 0

  constructor(context: Context, tally: Tally, platforms: RunningPlatform[]) {
    this.player = new Player(context)
    this.#context = context
    this.#tally = tally
    this.#comparer = new PlatformComparer(
      context,
      new Map(platforms.map(({ name, driver }) => [name, driver])),
    )
    this.#blamer = new Blamer(context, tally, this.player, this.#comparer)
  }

  /** Plays the reads among these all at once. Only those that differ then need to be played alone. */
  async rehearse(planned: PlannedCase[]): Promise<void> {
    const reads = planned
      .filter(({ played, plan }) => !plan.reset && !this.player.writes(played))
      .map(({ played, plan }) => ({ played, platforms: this.#platformsFor(played, plan) }))
    for (const [played, round] of await this.player.playReads(reads)) this.#rehearsals.set(played, round)
  }

  async examine(played: Case, wholePlan: Plan): Promise<Examined> {
    const plan = { ...wholePlan, platforms: this.#platformsFor(played, wholePlan) }
    const rehearsal = this.#takeRehearsal(played, plan)
    if (rehearsal && this.#comparer.suspectsIn(rehearsal).size === 0) {
      this.#count(rehearsal)
      return { direct: rehearsal.direct }
    }
    const first = await this.player.play(played, plan)
    const confirmed = await this.#confirm({ played, plan }, first, rehearsal)
    if (!confirmed) return { direct: first.direct, unrepeatable: this.#compareOnce(first) }
    this.#count(first)
    for (const [name, { direct }] of rehearsal ? this.#comparer.suspectsIn(rehearsal) : [])
      if (!confirmed.has(name))
        this.raced.set(direct.call.skill, (this.raced.get(direct.call.skill) ?? new Set<string>()).add(name))
    const suspects = await this.#acrossRestart(
      { played, plan },
      first,
      await this.#withoutUnusable(confirmed),
    )
    if (suspects.size > 0) await this.#blamer.report(suspects, first, plan)
    return { direct: first.direct }
  }

  /** Compares calls that differ from side to side, in the parts of their results that repeat what they share. */
  async examineApart(sibling: () => Case, plan: Plan): Promise<void> {
    const round = await this.player.playApart(sibling, this.#platformsFor(sibling(), plan))
    this.#count(round)
    this.#blamer.reportEchoes(round)
  }

  #platformsFor({ steps }: Case, { platforms }: Plan): string[] {
    return platforms.filter(
      (name) => !this.unusable.has(name) && !steps.some(({ skill }) => this.#tally.isFaulty(name, skill)),
    )
  }

  #takeRehearsal(played: Case, plan: Plan): Round | undefined {
    const round = this.#rehearsals.get(played)
    this.#rehearsals.delete(played)
    return (
      round && {
        ...round,
        platforms: new Map([...round.platforms].filter(([name]) => plan.platforms.includes(name))),
      }
    )
  }

  /** The differences that every round shows, or `undefined` if the direct call does not end as it did at first. */
  async #confirm(
    { played, plan }: PlannedCase,
    first: Round,
    rehearsal?: Round,
  ): Promise<Suspects | undefined> {
    if (rehearsal) this.#comparer.learn(rehearsal.direct, first.direct)
    let suspects = this.#comparer.suspectsIn(first)
    if (plan.failuresOnly)
      suspects = new Map(
        [...suspects].filter(([, { kind, there }]) => kind === 'outcome' && there.outcome.kind !== 'refused'),
      )
    // A write with no control is always repeated, to learn what varies.
    if (suspects.size === 0 && (plan.control || !this.player.writes(played))) return suspects
    // Each round of a hang costs a whole deadline, so two are enough.
    if (rehearsal && areAllStuck(suspects) && this.#stillSuspect(suspects, rehearsal).size === suspects.size)
      return suspects
    // The time since the rehearsal counts towards the pause, unless a restart has set clocks back.
    const since = rehearsal && rehearsal.at > this.player.restartedAt ? rehearsal.at : first.at
    for (let repeat = 0; repeat <= roundsAfterPause; repeat++) {
      const leftOfPause = Math.max(since + pauseMs - performance.now(), 0)
      if (repeat === 1) await sleep(leftOfPause, undefined, { signal: this.#context.signal })
      const round = await this.player.play(played, plan)
      if (endings(round.direct) !== endings(first.direct)) return undefined
      this.#comparer.learn(first.direct, round.direct)
      suspects = this.#stillSuspect(suspects, round)
      if (areAllStuck(suspects)) break
    }
    return suspects
  }

  #stillSuspect(suspects: Suspects, round: Round): Suspects {
    return new Map(
      [...this.#comparer.suspectsIn(round)].flatMap(([name, found]) => {
        const earlier = suspects.get(name)
        // What differed first may have been an id, which hid a later step's difference until it was learnt.
        const still = earlier && (found.at > earlier.at ? found : persisting(earlier, found))
        return still ? [[name, still]] : []
      }),
    )
  }

  /** A process may choose an id as it starts, which only a restart shows. After a write, that would lose data too. */
  async #acrossRestart({ played, plan }: PlannedCase, first: Round, suspects: Suspects): Promise<Suspects> {
    const mayRestart = !this.player.hasWritten && this.#vainRestarts < mostVainRestarts
    if (!mayRestart || ![...suspects.values()].some(isAboutIds)) return suspects
    await this.player.restart()
    this.#comparer.learn(first.direct, (await this.player.play(played, plan)).direct)
    const left = new Map([...this.#comparer.suspectsIn(first)].filter(([name]) => suspects.has(name)))
    if (left.size > 0) this.#vainRestarts++
    return left
  }

  async #withoutUnusable(suspects: Suspects): Promise<Suspects> {
    for (const [name, { there }] of suspects) {
      const problem = await this.player.problemOf(name, there.outcome)
      if (problem) this.unusable.set(name, problem)
    }
    return new Map([...suspects].filter(([name]) => !this.unusable.has(name)))
  }

  #count({ platforms }: Round, except: string[] = []): void {
    for (const [name, steps] of platforms) {
      for (const { call, outcome } of except.includes(name) ? [] : steps) {
        if (outcome.kind === 'withheld')
          this.#tally.uncarried(name, outcome.text.replace(`${name} cannot carry `, ''))
        else this.#tally.compared(name, call.skill)
      }
    }
  }

  #compareOnce(round: Round): { failed: string[] } {
    const failed = [...round.platforms]
      .filter(([, steps]) => endings(steps) !== endings(round.direct))
      .map(([name]) => name)
    this.#count(round, failed)
    this.#blamer.reportEchoes(round)
    return { failed }
  }
}
