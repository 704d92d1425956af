import type { ValidInput } from '../../harness/core/inputs.ts'
import { type JsonObject, type Path, placeOf, valueAt } from '../../harness/core/json.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { keyOf } from './buckets.ts'
import type { Investigation } from './investigate.ts'
import type { Answered } from './sender.ts'
import { wordingOf } from './wording.ts'

/** Splitting a smaller pool costs as many calls as sending its members alone. */
const leastToSplit = 6
/** Fields that exclude each other would spoil every pool across them. */
const mostSpoiltPools = 3

/** An awkward text in one field. */
type Member = ValidInput & Required<Pick<ValidInput, 'path' | 'text'>>

/** A field, with how the skill answers plain text in it. */
interface Control {
  answered: Answered
  /** What surrounds a text there, such as the folder and extension of a path. */
  frame: [before: string, after: string]
}

const isMember = (input: ValidInput): input is Member => input.text !== undefined && input.path !== undefined
const valueOf = ({ args, path }: Member): string => String(valueAt(args, path))

/**
 * Pooled testing: many awkward texts go in one call, and are cleared together if it is answered as plain text is.
 * A pool that is not is split, so whatever shows a defect still gets a call of its own.
 */
export class Pools {
  readonly cleared = new Set<ValidInput>()
  /** Every pool's answer, since what a write showed may not show again. */
  readonly answers: Answered[] = []
  readonly #investigation: Investigation
  readonly #controls = new Map<string, Control>()
  #isOver = false

  constructor(investigation: Investigation) {
    this.#investigation = investigation
  }

  /** `dueAt` is on the clock of `performance.now()`. */
  async screen(inputs: readonly ValidInput[], dueAt: number): Promise<void> {
    const mayGoOn = (): boolean => !this.#isOver && performance.now() < dueAt
    const accepted: Member[] = []
    for (const members of groupBy(inputs.filter(isMember), ({ path }) => placeOf(path)).values()) {
      const control = mayGoOn() && (await this.#control(members))
      if (!control) continue
      await this.#clear(members.filter(({ text }) => text.joins))
      if (succeeded(control.answered.outcome)) accepted.push(...members.filter(({ text }) => !text.joins))
    }
    let spoilt = 0
    for (const pool of groupBy(accepted, ({ text, purpose, evaluatesTo }) =>
      evaluatesTo ? purpose : text.whole,
    ).values())
      if (pool.length > 1 && spoilt < mostSpoiltPools && mayGoOn())
        spoilt += (await this.#clear(pool)) ? -1 : 1
  }

  async #control(members: readonly Member[]): Promise<Control | undefined> {
    const plain = members.find((member) => member.text.isPlain && valueOf(member).includes(member.text.whole))
    if (!plain) return undefined
    const { path, args, text } = plain
    const at = valueOf(plain).lastIndexOf(text.whole)
    const [before, after] = [valueOf(plain).slice(0, at), valueOf(plain).slice(at + text.whole.length)]
    const answered = await this.#send(this.#put(args, path, `${before}zq${this.#controls.size}q${after}`))
    const control: Control | undefined = answered && { answered, frame: [before, after] }
    if (control) this.#controls.set(placeOf(path), control)
    return control
  }

  async #clear(pool: readonly Member[]): Promise<boolean> {
    const answered = pool.length > 1 && (await this.#send(this.#argumentsOf(pool)))
    if (answered && pool.every((member) => this.#isLikeControl(member, answered))) {
      for (const member of pool) this.cleared.add(member)
      return true
    }
    if (pool.length >= leastToSplit) {
      await this.#clear(pool.slice(0, pool.length >> 1))
      await this.#clear(pool.slice(pool.length >> 1))
    }
    return false
  }

  #argumentsOf(pool: readonly Member[]): JsonObject | undefined {
    let args: JsonObject | undefined = pool[0]?.args
    for (const [place, members] of groupBy(pool, ({ path }) => placeOf(path))) {
      const [before, after] = this.#controls.get(place)!.frame
      const values = members.map(valueOf)
      const joined = values.map((value) => value.slice(before.length, value.length - after.length)).join(' ')
      args =
        args &&
        this.#put(args, members[0]!.path, values.length > 1 ? `${before}zq ${joined}${after}` : values[0]!)
    }
    return args
  }

  #put(args: JsonObject, path: Path, value: string): JsonObject | undefined {
    const { inputs } = this.#investigation.subject
    return inputs.isSafe(path, value) ? inputs.withField(args, path, value) : undefined
  }

  async #send(args: JsonObject | undefined): Promise<Answered | undefined> {
    if (!args || this.#isOver) return undefined
    const [answered] = await this.#investigation.sender.send([{ args, purpose: 'several awkward texts' }])
    const { kind } = answered!.outcome
    // Each further try could cost a restart or a deadline, which are better spent on single texts.
    this.#isOver = kind === 'crashed' || kind === 'timed-out' || kind === 'withheld'
    this.answers.push(answered!)
    return this.#isOver ? undefined : answered
  }

  #isLikeControl(member: Member, pooled: Answered): boolean {
    const control = this.#controls.get(placeOf(member.path))!.answered
    const [now, usually] = [pooled, control].map(({ testCase: { args }, outcome }) => {
      const failure = diagnose({ ...member, args }, outcome, this.#investigation.subject)
      return failure && keyOf(failure)
    })
    const usualWords = new Set(wordingOf(control))
    return (
      now === usually &&
      succeeded(pooled.outcome) === succeeded(control.outcome) &&
      wordingOf(pooled).every((word) => usualWords.has(word))
    )
  }
}
