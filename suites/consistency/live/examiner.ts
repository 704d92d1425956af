import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { runningPlatforms, type RunningPlatform } from '../../../harness/platforms/running.ts'
import type { Context } from '../codes.ts'
import { shrink } from '../shrink.ts'
import type { Tally } from '../tally.ts'
import { Comparer } from './comparer.ts'
import { persisting, saysTheSame, signature, type Disagreement } from './disagreement.ts'
import { findingOf, isEchoed, reversed } from './findings.ts'
import { isStuck, Stage, type Round } from './rounds.ts'

/** Long enough for a clock that shows seconds to move. */
const pauseMs = 1100
/** With these, a result that is a coin toss passes for a difference once in about 2,000 skills. */
const roundsAfterPause = 4
const shrinkBudget = 24
const wayPast = 'Give the platform its credentials in "headers", and lift any rate limit for the test.'

export const caseOf = (skill: string, args: unknown): Case => ({ steps: [{ skill, args }] })

export interface Plan {
  platforms: string[]
  /** The adapter's `reset()` comes before every turn. */
  reset: boolean
  /** A case that agreed. If it no longer does, the stores have drifted apart and the input is not to blame. */
  control?: Case
}

export interface Trial {
  played: Case
  plan: Plan
}

export interface Examined {
  door: PlayedStep[]
  /** Set when the door ended otherwise the second time: the platforms that did not end like its first. */
  unrepeatable?: { failed: string[] }
}

type Suspects = Map<string, Disagreement>

const endings = (steps: PlayedStep[]): string => steps.map(({ outcome }) => outcome.kind).join()

/** Plays a case on every side, confirms what differs, and reports it. */
export class Examiner {
  readonly stage: Stage
  /** Why a platform cannot be compared. It is sent nothing more. */
  readonly unusable = new Map<string, string>()
  readonly #rehearsals = new WeakMap<Case, Round>()
  readonly #context: Context
  readonly #tally: Tally
  readonly #comparer: Comparer
  /** The platform that serves as the door, when the target has no handlers. */
  readonly #doorPlatform: string | undefined

  constructor(
    context: Context,
    tally: Tally,
    platforms: RunningPlatform[],
    doorPlatform: string | undefined,
  ) {
    this.stage = new Stage(context)
    this.#context = context
    this.#tally = tally
    this.#comparer = new Comparer(context, new Map(platforms.map(({ name, driver }) => [name, driver])))
    this.#doorPlatform = doorPlatform
  }

  /** Plays the reads among these all at once. Only those that differ then need to be played alone. */
  async rehearse(trials: Trial[]): Promise<void> {
    const reads = trials
      .filter(({ played, plan }) => !plan.reset && !this.stage.writes(played))
      .map(({ played, plan }) => ({ played, platforms: this.#platformsFor(played, plan) }))
    for (const [played, round] of await this.stage.playReads(reads)) this.#rehearsals.set(played, round)
  }

  /** A write with no control is always repeated, to learn what varies. */
  async examine(played: Case, plan: Plan): Promise<Examined> {
    const platforms = this.#platformsFor(played, plan)
    const rehearsal = this.#takeRehearsal(played, platforms)
    if (rehearsal && this.#suspectsIn(rehearsal).size === 0) {
      this.#count(rehearsal)
      return { door: rehearsal.door }
    }
    const play = (): Promise<Round> => this.stage.play(played, platforms, plan.reset)
    const first = await play()
    if (rehearsal) this.#comparer.learn(rehearsal.door, first.door)
    let suspects = this.#suspectsIn(first)
    const needsRepeat = suspects.size > 0 || (!plan.control && this.stage.writes(played))
    for (let repeat = 0; needsRepeat && repeat <= roundsAfterPause; repeat++) {
      if (repeat === 1) await this.#pauseAfter(rehearsal ?? first)
      const round = await play()
      if (endings(round.door) !== endings(first.door))
        return { door: first.door, unrepeatable: this.#compareOnce(first) }
      this.#comparer.learn(first.door, round.door)
      suspects = this.#stillSuspect(suspects, round)
      // Each round of a hang costs a whole deadline.
      if ([...suspects.values()].every(({ there }) => isStuck(there))) break
    }
    this.#count(first)
    await this.#dropUnusable(suspects)
    if (suspects.size > 0) await this.#report(suspects, first, { ...plan, platforms })
    return { door: first.door }
  }

  #platformsFor({ steps }: Case, { platforms }: Plan): string[] {
    return platforms.filter(
      (name) => !this.unusable.has(name) && !steps.some(({ skill }) => this.#tally.isFaulty(name, skill)),
    )
  }

  #takeRehearsal(played: Case, platforms: string[]): Round | undefined {
    const round = this.#rehearsals.get(played)
    this.#rehearsals.delete(played)
    return (
      round && {
        ...round,
        platforms: new Map([...round.platforms].filter(([name]) => platforms.includes(name))),
      }
    )
  }

  async #pauseAfter({ at }: Round): Promise<void> {
    await sleep(Math.max(at + pauseMs - performance.now(), 0), undefined, { signal: this.#context.signal })
  }

  /** An app that answers nothing, or that turns skillgate away, says nothing about any one skill. */
  async #dropUnusable(suspects: Suspects): Promise<void> {
    for (const { name, driver } of suspects.size > 0 ? await runningPlatforms(this.#context.platforms) : []) {
      const text = suspects.get(name)?.there.outcome.text
      if (text === undefined) continue
      if (!this.stage.heard.has(name)) this.unusable.set(name, `never answered a call. ${text}`)
      else if (driver.turnedAwayWith)
        this.unusable.set(name, `answers HTTP ${driver.turnedAwayWith}: ${text}\n${wayPast}`)
      if (this.unusable.has(name)) suspects.delete(name)
    }
  }

  #suspectsIn({ door, platforms }: Round): Suspects {
    return new Map(
      [...platforms].flatMap(([name, steps]) => {
        const found = this.#comparer.find(name, door, steps)
        return found ? [[name, found]] : []
      }),
    )
  }

  #stillSuspect(suspects: Suspects, round: Round): Suspects {
    const now = this.#suspectsIn(round)
    return new Map(
      [...now].flatMap(([name, found]) => {
        const earlier = suspects.get(name)
        // What differed first may have been an id, which hid a later step's difference until it was learnt.
        const still = earlier && (found.at > earlier.at ? found : persisting(earlier, found))
        return still ? [[name, still]] : []
      }),
    )
  }

  #count({ platforms }: Round, only: (name: string) => boolean = () => true): void {
    for (const [name, steps] of platforms) {
      for (const { call, outcome } of only(name) ? steps : []) {
        if (outcome.kind === 'withheld')
          this.#tally.uncarried(name, outcome.text.replace(`${name} cannot carry `, ''))
        else this.#tally.compared(name, call.skill)
      }
    }
  }

  /** With no repeat to learn from, only the parts of a result that repeat an argument are known not to vary. */
  #compareOnce(round: Round): { failed: string[] } {
    const failed = [...round.platforms]
      .filter(([, steps]) => endings(steps) !== endings(round.door))
      .map(([name]) => name)
    this.#count(round, (name) => !failed.includes(name))
    for (const [name, found] of this.#suspectsIn(round)) {
      if (found.kind !== 'result' || found.doubtful || !isDeepStrictEqual(found.door.call, found.there.call))
        continue
      // A small number or a flag may equal an argument by chance, as a counter does.
      const echoes = found.differences.filter(
        ({ left, right }) =>
          isEchoed(left, found.door.call.args) && !(Number.isInteger(left) && Number.isInteger(right)),
      )
      if (echoes.length > 0) this.#blame(name, { ...found, differences: echoes }, round, [])
    }
    return { failed }
  }

  async #report(suspects: Suspects, round: Round, plan: Plan): Promise<void> {
    const control =
      plan.control && this.#suspectsIn(await this.stage.play(plan.control, plan.platforms, plan.reset))
    const agreeing = [...round.platforms]
      .filter(([name, steps]) => !suspects.has(name) && !endings(steps).includes('withheld'))
      .map(([name]) => name)
    const [first, ...rest] = suspects.values()
    const isUnanimous =
      first && rest.length > 0 && agreeing.length === 0 && rest.every((other) => saysTheSame(first, other))
    if (this.#doorPlatform && isUnanimous) {
      const sides = {
        culprit: this.#doorPlatform,
        others: `on ${[...suspects.keys()].join(', ')}`,
        steps: round.door,
      }
      return this.#tally.report(this.#doorPlatform, findingOf(reversed(first), sides))
    }
    for (const [name, found] of suspects) {
      if (control?.has(name) && found.kind === 'result')
        this.#context.notChecked({
          skill: found.door.call.skill,
          reason: `results on ${name}, whose stored data is no longer the library's`,
        })
      else this.#blame(name, await this.#smallest(name, found, round), round, agreeing)
    }
  }

  /** Only a lone read that is answered can be tried again at no cost to the others. */
  async #smallest(name: string, found: Disagreement, { door }: Round): Promise<Disagreement> {
    const { call } = found.door
    const skill = this.#context.library.skill(call.skill)
    const isLoneRead = skill && !mayWrite(skill) && door.length === 1
    if (!isLoneRead || found.kind === 'expectation' || !('value' in found.there.outcome)) return found
    const retry = async (args: unknown): Promise<{ args: unknown; found: Disagreement } | undefined> => {
      const round = await this.stage.play(caseOf(call.skill, args), [name], false)
      const smaller = this.#suspectsIn(round).get(name)
      return smaller && signature(smaller) === signature(found) ? { args, found: smaller } : undefined
    }
    return (await shrink({ args: call.args, found }, this.#context.inputs(skill), shrinkBudget, retry)).found
  }

  #blame(name: string, found: Disagreement, { door }: Round, agreeing: string[]): void {
    const others = this.#doorPlatform
      ? `on ${[this.#doorPlatform, ...agreeing].join(', ')}`
      : "at the library's own door"
    this.#tally.report(name, findingOf(found, { culprit: name, others, steps: door }))
  }
}
