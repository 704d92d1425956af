import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import { forEachLeaf, mapStrings, placeOf, type Path } from '../../../harness/core/json.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import { Variation, type Difference } from '../../../harness/evidence/variation.ts'
import type { Driver } from '../../../harness/platforms/driver.ts'
import type { Context } from '../codes.ts'
import type { Disagreement, Suspects } from './disagreement.ts'
import { isWorded } from './reading.ts'
import type { Round } from './rounds.ts'

/** The share of a message from which an app may split or cut an answer, to leave room for its own marks. */
const nearlyFull = 0.8

function endsAlike(door: Outcome, there: Outcome): boolean {
  // An exception at the door may come out of an app as a refusal or as an exception.
  return door.kind === there.kind || (door.kind === 'threw' && there.kind === 'refused')
}

const withoutSpaces = (text: string): string => text.replace(/\s+/g, '')

/** What a template literal and console.log make of data. */
const lostObject = /\[object Object\]|: \[(?:Object|Array)\]|\.\.\. \d+ more items?/

/** Text that is the result with a part lost, and no way of wording it. */
function isMaimed(there: Outcome, door: Outcome): boolean {
  const [text, whole] = [withoutSpaces(there.text), withoutSpaces(door.text)]
  const isCutOff = /^[[{]/.test(text) && text !== whole && whole.startsWith(text)
  return isCutOff || (lostObject.test(there.text) && !lostObject.test(door.text))
}

/** Finds where platforms' answers differ from the door's, and learns what varies by itself. */
export class Comparer {
  readonly #context: Context
  readonly #drivers: Map<string, Pick<Driver, 'messageLimit' | 'unescape'>>
  readonly #variations = new Map<string, Variation>()
  /** For an app that words its answers, the places of each skill's result that its first answer showed. */
  readonly #worded = new Map<string, Set<string>>()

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

  suspectsIn({ door, platforms }: Round): Suspects {
    return new Map(
      [...platforms].flatMap(([name, steps]) => {
        const found = this.find(name, door, steps)
        return found ? [[name, found]] : []
      }),
    )
  }

  find(platform: string, doorSteps: PlayedStep[], steps: PlayedStep[]): Disagreement | undefined {
    for (const [at, there] of steps.entries()) {
      const door = doorSteps[at]
      if (!door || there.outcome.kind === 'withheld') break
      const sides = { at, door, there }
      if (!endsAlike(door.outcome, there.outcome)) return { ...sides, kind: 'outcome' }
      if (this.#mayBeCut(platform, door.outcome, there.outcome)) break
      // No chat takes an empty message, so an app has to say something else.
      const isUnsayable = this.#drivers.get(platform)?.messageLimit && door.outcome.text.trim() === ''
      if (isUnsayable) continue
      const worded = isWorded(there.outcome, door.outcome) && !isMaimed(there.outcome, door.outcome)
      const differences = worded
        ? this.#unsaid(platform, door, there)
        : this.#differences(platform, door, there)
      if (differences.length > 0) return { ...sides, kind: 'result', differences, doubtful: worded }
      if (there.unmet && !door.unmet && (!worded || /contain|match/.test(there.unmet)))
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
  #mayBeCut(platform: string, door: Outcome, there: Outcome): boolean {
    const limit = this.#drivers.get(platform)?.messageLimit
    if (
      !limit ||
      door.kind !== 'ok' ||
      there.kind !== 'ok' ||
      typeof there.value !== 'string' ||
      (typeof door.value === 'string' && there.value.length >= door.value.length)
    )
      return false
    const isLong = (JSON.stringify(door.value, null, 2) ?? '').length > limit * nearlyFull
    if (isLong)
      this.#context.notChecked({
        reason: `results that ${platform} shortened, as they are longer than a message`,
      })
    return isLong
  }

  /** Values that the app's words used to show, and now do not. */
  #unsaid(platform: string, { call, outcome }: PlayedStep, there: PlayedStep): Difference[] {
    const plain = (text: string): string => withoutSpaces(this.#unescaped(platform, text))
    const words = plain(there.outcome.text)
    // Words such as Python's repr write a line break or a quote with a backslash.
    const isSaid = (text: string): boolean => /[\\\p{C}'"]/u.test(text) || words.includes(plain(text))
    const leaves: { path: Path; left: unknown; shown: boolean }[] = []
    forEachLeaf('value' in outcome && outcome.value, (left, path) => {
      if (typeof left === 'string' || typeof left === 'number')
        leaves.push({ path, left, shown: isSaid(String(left)) })
    })
    const key = `${platform} ${call.skill}`
    const usual =
      this.#worded.get(key) ?? new Set(leaves.filter(({ shown }) => shown).map(({ path }) => placeOf(path)))
    this.#worded.set(key, usual)
    this.#context.notChecked({
      reason: `results on ${platform}, in full: the app words its answers, so give the platform a "decode"`,
    })
    const varying = this.#variationOf(call.skill).places
    return leaves
      .filter(({ path, shown }) => !shown && usual.has(placeOf(path)) && !varying.includes(placeOf(path)))
      .map(({ path, left }) => ({ path, left, right: undefined }))
  }
}
