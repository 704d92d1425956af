import { valueAt } from '../../harness/core/json.ts'
import { preview } from '../../harness/evidence/text.ts'
import type { Deviation } from './baseline.ts'
import type { Context } from './codes.ts'
import { evidenceAt, evidenceOf, report, titleOf } from './findings.ts'
import type { Population } from './population.ts'
import { sessionPath, type User } from './user.ts'

interface Schedule {
  label: string
  users: number
  /** A race may be won. */
  rounds: number
  play(users: User[], context: Context): Promise<unknown>
}

const oneAfterAnother: Schedule = {
  label: 'one after another',
  users: 2,
  rounds: 1,
  async play(users) {
    for (const user of users) await user.finish()
  },
}

const inTurns: Schedule = {
  label: 'in turns',
  users: 3,
  rounds: 1,
  async play(users) {
    for (let isGoing = true; isGoing;) {
      isGoing = false
      for (const user of users) isGoing = (await user.speak()) || isGoing
    }
  },
}

const atOnce: Schedule = {
  label: 'at once',
  users: 4,
  rounds: 3,
  play: (users, { instruments }) =>
    instruments.upstreams.record(async () => {
      while ((await Promise.all(users.map((user) => user.speak()))).includes(true));
    }),
}

/** Plays one conversation for several users, and holds each to how it went alone. */
export class Isolation {
  readonly #context: Context
  readonly #population: Population

  constructor(context: Context, population: Population) {
    this.#context = context
    this.#population = population
  }

  /** Whether it found nothing. */
  async check(): Promise<boolean> {
    const { isIndependent } = this.#population
    for (const schedule of [oneAfterAnother, inTurns, atOnce]) {
      for (let round = 0; round < (isIndependent ? schedule.rounds : 1); round++) {
        const users = await this.#play(schedule, await this.#population.users(schedule.users))
        if (this.#reportLeak(schedule, users)) return false
        if (schedule === oneAfterAnother) {
          for (const user of users) this.#population.baselineOf(user).learnSuccessor(user)
        } else if (this.#deviationIn(users) && (await this.#confirm(schedule, users))) return false
      }
    }
    return true
  }

  async #play(schedule: Schedule, users: User[]): Promise<User[]> {
    this.#context.progress(`${titleOf(this.#population.conversation)}, ${schedule.label}`)
    await schedule.play(users, this.#context)
    for (const { call, outcome } of users.flatMap(({ turns }) => turns)) {
      if (outcome.kind === 'withheld')
        this.#context.notChecked({ skill: call.skill, reason: `users ${schedule.label}: ${outcome.text}` })
      else this.#context.count(1, call.skill)
    }
    return users
  }

  /** A step without the session field, such as a list of all bookings, is nobody's own. */
  #isPrivate(at: number): boolean {
    const { steps, session } = this.#population.conversation
    return valueAt(steps[at]?.args, sessionPath(session)) !== undefined
  }

  /** Whether it was an error. */
  #reportLeak({ label }: Schedule, users: User[]): boolean {
    const { conversation } = this.#population
    for (const user of users) {
      for (const [at, { outcome }] of user.turns.entries()) {
        const other = users.find((one) => one !== user && one.showsIn(outcome.text))
        if (!other || !this.#isPrivate(at) || !('value' in outcome)) continue
        // A refusal may say on purpose who holds what was asked for.
        const isConflict = outcome.kind !== this.#population.baselineOf(user).turns[at]?.outcome.kind
        const [own, theirs] = [user, other].map(({ id }) => (id === undefined ? '' : ` ${preview(id)}`))
        report(this.#context, conversation, {
          code: 'conversation-leak',
          severity: isConflict ? 'warning' : undefined,
          message: `When users play ${titleOf(conversation)} ${label}, turn ${at + 1} shows one user${own} what belongs to another${theirs}, whose text was marked "${other.mark}".`,
          observed: outcome.text,
          ...evidenceAt(user, at, [user, other]),
        })
        if (!isConflict) return true
      }
    }
    return false
  }

  /** Where users share something, such as a room, one may lose it to another. But one of them must get it. */
  #deviationIn(users: User[]): Deviation | undefined {
    const population = this.#population
    const unexplained = users.flatMap((user) => population.deviationOf(user, { afterOthers: true }) ?? [])
    const all = users.map((user) => population.deviationOf(user))
    return (
      unexplained.find(({ isGrave }) => isGrave) ??
      unexplained[0] ??
      (all.every(Boolean) ? all[0] : undefined)
    )
  }

  /** Whether it reported. The same users one after another must not explain it, and it must come again. */
  async #confirm(schedule: Schedule, first: User[]): Promise<boolean> {
    const population = this.#population
    await population.control()
    const seen = this.#deviationIn(first)
    if (!seen) return false
    let again: Deviation | undefined
    let users = first
    for (let round = 0; round < schedule.rounds && !again; round++) {
      await population.reset()
      users = await this.#play(schedule, population.newcomers(schedule.users))
      if (this.#reportLeak(schedule, users)) return true
      again = this.#deviationIn(users)
    }
    const found = again ?? seen
    const { at, user, got } = found
    // In turns, the first user is ahead at every turn, so nothing that users share is gone before they ask.
    const isAhead = schedule === inTurns && user === users[0] && this.#isPrivate(at)
    const isSure = again !== undefined && (isAhead || !population.baselineOf(user).isShared(at))
    const isBroken = got !== undefined && !('value' in got.outcome)
    report(this.#context, population.conversation, {
      code: 'conversation-disturbed',
      severity: isSure || isBroken ? undefined : 'warning',
      message: `When ${users.length} users play ${titleOf(population.conversation)} ${schedule.label}, turn ${at + 1} gets another answer than it does alone.${again ? '' : ' It did not happen again.'}`,
      ...evidenceOf(found, schedule.label, again ? users : first),
    })
    return true
  }
}
