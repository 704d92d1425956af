import { unmetExpectation } from '../../harness/cases/index.ts'
import type { Outcome } from '../../harness/core/call.ts'
import { Answers } from './answers.ts'
import type { ConversationCase, Turn, User } from './user.ts'

/** The first turn at which a user's conversation leaves its course. `got` is missing when it could not be sent. */
export interface Deviation {
  user: User
  at: number
  alone: Turn
  got: Turn | undefined
  /** It ended otherwise, or fell short of its `expect`, and is not merely worded otherwise. */
  isGrave: boolean
}

/** How a conversation goes when nothing disturbs it. */
export class Baseline {
  readonly turns: readonly Turn[]
  readonly #conversation: ConversationCase
  readonly #answers: Answers[]
  /** By turn, what users got who came after others had finished, such as "that room is taken". */
  readonly #alternatives: Outcome[][]

  constructor(conversation: ConversationCase, { turns }: User) {
    this.turns = turns
    this.#conversation = conversation
    const sent = JSON.stringify(conversation.steps.map(({ args }) => args))
    this.#answers = turns.map(({ neutral }) => new Answers(neutral, sent))
    this.#alternatives = turns.map(() => [])
  }

  /** The turns of which nothing is left to compare but how they end. */
  get opaqueTurns(): number[] {
    return this.#answers.flatMap(({ isOpaque }, at) => (isOpaque ? [at] : []))
  }

  /** Whether this turn's answer depends on the conversations before it. */
  isShared(at: number): boolean {
    return this.#alternatives[at]!.length > 0
  }

  /** Whether the user got these answers, but for ids, counters and times. */
  resembles({ turns }: User): boolean {
    return this.turns.every((_, at) => this.resemblesAt(at, turns[at]))
  }

  /** Takes a play that began as this one did. All that differs varies by itself. */
  learnRepeat({ turns }: User): void {
    for (const [at, turn] of turns.entries()) this.#answers[at]?.learn(turn.neutral)
  }

  /** Takes an undisturbed play that came after others. */
  learnSuccessor({ turns }: User): void {
    for (const [at, turn] of turns.slice(0, this.turns.length).entries()) {
      const [answers, alternatives] = [this.#answers[at]!, this.#alternatives[at]!]
      // A third way to end alike is a choice of words, and no longer "taken" against "free".
      const isThird = (other: Outcome): boolean =>
        [other, turn.neutral].every(({ kind }) => kind === this.turns[at]!.neutral.kind) &&
        !answers.areAlike(other, turn.neutral)
      if (this.resemblesAt(at, turn)) answers.learn(turn.neutral)
      else if (alternatives.some(isThird))
        for (const outcome of [...alternatives, turn.neutral]) answers.learn(outcome)
      else alternatives.push(turn.neutral)
    }
  }

  /** With `afterOthers`, what an undisturbed successor got is right too. */
  deviationOf(user: User, { afterOthers = false, from = 0 } = {}): Deviation | undefined {
    for (const [at, alone] of this.turns.entries()) {
      if (at < from) continue
      const got = user.turns[at]
      if (got?.neutral.kind === 'withheld') break
      const { expect } = this.#conversation.steps[at]!
      const isGrave =
        !got ||
        got.neutral.kind !== alone.neutral.kind ||
        (expect && unmetExpectation(expect, got.neutral)) !== undefined
      if (!isGrave && this.#answers[at]!.fits(got.neutral)) continue
      const isAlternative =
        got && this.#alternatives[at]!.some((other) => this.#answers[at]!.areAlike(other, got.neutral))
      // From here on it takes a course of its own.
      if (isAlternative && (afterOthers || !isGrave)) break
      return { user, at, alone, got, isGrave }
    }
    return undefined
  }

  resemblesAt(at: number, turn: Turn | undefined): boolean {
    return turn !== undefined && this.#answers[at]!.resembles(turn.neutral)
  }
}
