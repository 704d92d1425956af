import { isRealSuccess } from './feedback.ts'
import { lineageOf, type Copy } from './history.ts'
import { shapesOf } from './shapes.ts'
import type { Draft, Entry } from './types.ts'

const firstPatience = 2
const maxHops = 8

interface Streak {
  shape: string
  length: number
  /** The length at which it is worth asking whether the records are to blame. */
  patience: number
}

const failureOf = (entry: Entry): string => (isRealSuccess(entry) ? '' : shapesOf(entry).join())

/**
 * Records get used up: a session expires, an order ships, another call deletes. When a skill keeps failing in one way,
 * and fares otherwise on a copy of its records, the copy takes their place for all later calls.
 */
export class Renewals {
  readonly #copies = new Map<Entry, Copy>()
  readonly #streaks = new Map<string, Streak>()

  /** The call, referring to the latest copies. */
  current(draft: Draft): Draft {
    let now = draft
    for (let hop = 0; hop < maxHops; hop++) {
      const renewed = now.links.find(({ token }) => token.entry && this.#copies.has(token.entry))
      if (!renewed) break
      now = this.#copies.get(renewed.token.entry!)!.of(now)
    }
    return now
  }

  /** Whether to make the call again on a copy of its records. */
  castsDoubt(entry: Entry): boolean {
    const shape = failureOf(entry)
    const streak = this.#streaks.get(entry.skill) ?? { shape, length: 0, patience: firstPatience }
    this.#streaks.set(entry.skill, streak)
    streak.length = shape === streak.shape ? streak.length + 1 : 1
    streak.shape = shape
    return shape !== '' && streak.length >= streak.patience && entry.links.some(({ token }) => token.entry)
  }

  settle(failed: Entry, again: Entry, copy: Copy): void {
    const streak = this.#streaks.get(failed.skill)!
    streak.length = 0
    if (failureOf(again) === failureOf(failed)) streak.patience *= 2
    else for (const step of lineageOf(failed)) this.#copies.set(step, copy)
  }
}
