import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import { mapStrings } from '../../../harness/core/json.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import { lostObject } from '../../../harness/lexicon/runtimes.ts'
import { Variation, type Difference } from '../../../harness/oracle/comparer/index.ts'
import type { Driver } from '../../../harness/platforms/driver.ts'
import type { Context } from '../codes.ts'
import type { Disagreement, Suspects } from './disagreement.ts'
import { isWorded } from './reading.ts'
import type { Round } from './rounds.ts'
import { squeezed, Wording } from './wording.ts'

/** The share of a message from which an app may split or cut an answer, to leave room for its own marks. */
const nearlyFull = 0.8

function endsAlike(direct: Outcome, there: Outcome): boolean {
  // An exception in a direct call may come out of an app as a refusal or as an exception.
  return direct.kind === there.kind || (direct.kind === 'threw' && there.kind === 'refused')
}

const withoutSpaces = (text: string): string => text.replace(/\s+/g, '')

/** Text that is the result with a part lost, and no way of wording it. */
function isMaimed(there: Outcome, direct: Outcome): boolean {
  const [text, whole] = [withoutSpaces(there.text), withoutSpaces(direct.text)]
  const isCutOff = /^[[{]/.test(text) && text !== whole && whole.startsWith(text)
  return isCutOff || (lostObject.test(there.text) && !lostObject.test(direct.text))
}

/** Finds where platforms' answers differ from the direct call's, and learns what varies by itself. */
export class PlatformComparer {
  readonly #context: Context
  readonly #drivers: Map<string, Pick<Driver, 'messageLimit' | 'unescape'>>
  readonly #variations = new Map<string, Variation>()
  readonly #wordings = new Map<string, Wording>()

  constructor(context: Context, drivers: Map<string, Pick<Driver, 'messageLimit' | 'unescape'>>) {
    this.#context = context
    this.#drivers = drivers
  }

  /** Takes two plays of one case on one side. */
  learn(first: PlayedStep[], second: PlayedStep[]): void {
    for (const [at, { call, outcome }] of first.entries()) {
      const again = second[at]?.outcome
      if (outcome.kind !== 'ok' || again?.kind !== 'ok') continue
      const variation = this.#variationOf(call.skill)
      variation.learn(outcome.value, again.value, call.args)
      if (variation.isTotal)
        this.#context.notChecked({
          skill: call.skill,
          reason: 'its whole result varies from call to call, so only outcomes were compared',
        })
    }
  }

  suspectsIn({ direct, platforms }: Round): Suspects {
    return new Map(
      [...platforms].flatMap(([name, steps]) => {
        const found = this.find(name, direct, steps)
        return found ? [[name, found]] : []
      }),
    )
  }

  find(platform: string, directSteps: PlayedStep[], steps: PlayedStep[]): Disagreement | undefined {
    for (const [at, there] of steps.entries()) {
      const direct = directSteps[at]
      if (!direct || there.outcome.kind === 'withheld') break
      const sides = { at, direct, there }
      if (!endsAlike(direct.outcome, there.outcome)) return { ...sides, kind: 'outcome' }
      const wording = this.#wordingOf(platform, direct.call.skill)
      const words = squeezed(this.#unescaped(platform, there.outcome.text))
      // Words were taken for a refusal only because the library refused.
      if (
        there.outcome.kind === 'refused' &&
        typeof there.outcome.value === 'string' &&
        wording.readsAsSuccess(words)
      )
        return { at, direct, there: { ...there, outcome: { ...there.outcome, kind: 'ok' } }, kind: 'outcome' }
      if (there.outcome.kind === 'ok' && !/^[[{]/.test(words)) wording.noteSuccess(direct, words)
      if (this.#mayBeCut(platform, direct.outcome, there.outcome)) break
      // No chat takes an empty message, so an app has to say something else.
      const isUnsayable = this.#drivers.get(platform)?.messageLimit && direct.outcome.text.trim() === ''
      if (isUnsayable) continue
      const worded = isWorded(there.outcome, direct.outcome) && !isMaimed(there.outcome, direct.outcome)
      const result = worded
        ? this.#omissions(platform, direct, words)
        : { differences: this.#differences(platform, direct, there) }
      if (result.differences.length > 0) return { ...sides, kind: 'result', ...result }
      if (there.unmet && !direct.unmet && (!worded || /contain|match/.test(there.unmet)))
        return { ...sides, kind: 'expectation' }
    }
    return undefined
  }

  #variationOf(skill: string): Variation {
    if (!this.#variations.has(skill))
      this.#variations.set(skill, new Variation(this.#context.settings.consistency.ignore))
    return this.#variations.get(skill)!
  }

  #differences(platform: string, { call, outcome }: PlayedStep, there: PlayedStep): Difference[] {
    if (outcome.kind !== 'ok' || there.outcome.kind !== 'ok') return []
    // Where an app splits a long answer, a line break comes or goes.
    const mayBeSplit =
      outcome.text.length > (this.#drivers.get(platform)?.messageLimit ?? Infinity) * nearlyFull
    const plain = (value: unknown): unknown =>
      mapStrings(value, (text) => this.#unescaped(platform, mayBeSplit ? withoutSpaces(text) : text))
    return this.#variationOf(call.skill)
      .between(outcome.value, there.outcome.value, call.args)
      .filter(({ left, right }) => !isDeepStrictEqual(plain(left), plain(right)))
  }

  #unescaped(platform: string, text: string): string {
    return this.#drivers.get(platform)?.unescape?.(text) ?? text
  }

  /** An app may shorten a result that is longer than a message. */
  #mayBeCut(platform: string, direct: Outcome, there: Outcome): boolean {
    const limit = this.#drivers.get(platform)?.messageLimit
    if (
      !limit ||
      direct.kind !== 'ok' ||
      there.kind !== 'ok' ||
      typeof there.value !== 'string' ||
      (typeof direct.value === 'string' && there.value.length >= direct.value.length)
    )
      return false
    const isLong = (JSON.stringify(direct.value, null, 2) ?? '').length > limit * nearlyFull
    if (isLong)
      this.#context.notChecked({
        reason: `results that ${platform} shortened, as they are longer than a message`,
      })
    return isLong
  }

  #wordingOf(platform: string, skill: string): Wording {
    const key = `${platform} ${skill}`
    if (!this.#wordings.has(key)) this.#wordings.set(key, new Wording(this.#variationOf(skill)))
    return this.#wordings.get(key)!
  }

  #omissions(
    platform: string,
    direct: PlayedStep,
    words: string,
  ): { differences: Difference[]; words: 'omit' | 'contradict' } {
    this.#context.notChecked({
      reason: `results on ${platform}, beyond the values that it shows: the app words its answers, and a "decode" would compare the rest`,
    })
    const omissions = this.#wordingOf(platform, direct.call.skill).omissions(direct, words)
    const sure = omissions.filter(({ sure }) => sure)
    return sure.length > 0
      ? { differences: sure, words: 'contradict' }
      : { differences: omissions, words: 'omit' }
  }
}
