import type { Field, SkillInputs } from '../../harness/core/inputs.ts'
import { type StandIns, standInShapes } from '../../harness/core/instruments.ts'
import { forEachLeaf, type JsonObject, valueAt, withValueAt } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { isTokenEndpoint, isWrite, leavesOf } from '../../harness/http/requests.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { tokensOf } from '../../harness/oracle/comparer/index.ts'
import { RandomSource } from '../../harness/schema/random-source.ts'
import { confirmed } from '../../harness/schema/fields.ts'
import { type Context, type SentLeaf, slotOf, type Capture } from './capture.ts'

const mostCalls = 400

export const isMarker = (value: unknown): value is string => /^zq[a-z]{6}$/.test(String(value))

/** A capture that differs from `from` in one argument. */
export interface Variation extends Capture {
  from: Capture
  value: unknown
  /** The leaves that `from` does not have. */
  changed: SentLeaf[]
  isSameRequest: boolean
}

/** One skill, with arguments for which it makes a request. */
export class Prober {
  readonly context: Context
  readonly skill: Skill
  readonly inputs: SkillInputs
  /** Every call so far whose arguments were ordinary. */
  readonly captures: Capture[] = []
  base!: Capture
  /** How many calls made a request. */
  requestCalls = 0
  readonly #rng: RandomSource
  /** Where the same call sends something else each time, such as a nonce. */
  readonly #noisy = new Set<string>()
  #standIns: StandIns = true
  #answerVaries = false
  /** A success uses its arguments up, as a deletion does. */
  #needsFresh = false
  #callsLeft = mostCalls

  constructor(context: Context, skill: Skill) {
    this.context = context
    this.skill = skill
    this.inputs = context.inputs(skill)
    this.#rng = new RandomSource(context.seed, skill.name)
  }

  get isSpent(): boolean {
    return this.#callsLeft <= 0
  }

  /** Text that no call has had. */
  marker = (): string => this.#rng.marker(6)
  digits = (): string => `4${this.#rng.text(6, '123456789')}`

  /** Finds the base, and learns what varies by itself. False if no call makes a request. */
  async settle(): Promise<boolean> {
    const found = await this.#bestStart()
    if (!found) return false
    const first = await this.#leanest(found)
    let second = await this.send(first.args)
    // The first call may have filled a cache with what every call needs.
    const isWarmUp = second.requests.length > 0 && second.requests.length < first.requests.length
    this.base = isWarmUp && succeeded(second.outcome) ? second : first
    if (this.base === second) second = await this.send(first.args)
    this.#needsFresh = succeeded(this.base.outcome) && !succeeded(second.outcome)
    this.#answerVaries = second.outcome.text !== this.base.outcome.text
    const values = new Set(this.base.leaves.map(keyOf))
    for (const leaf of second.leaves) if (!values.has(keyOf(leaf))) this.#noisy.add(slotOf(leaf))
    return true
  }

  async send(args: JsonObject, isOrdinary = true): Promise<Capture> {
    const { context, skill } = this
    const { result, requests: all } = await context.instruments.upstreams.record(
      () => context.library.call({ skill: skill.name, args }),
      { standIns: this.#standIns },
    )
    const outcome = result.kind === 'withheld' ? (result.unproven ?? result) : result
    this.#callsLeft -=
      outcome.kind === 'timed-out' ? mostCalls : outcome.kind === 'crashed' ? mostCalls / 4 : 1
    const requests = all.filter((request) => !isTokenEndpoint(request))
    const leaves = requests.flatMap((request, at) => leavesOf(request).map((leaf) => ({ ...leaf, at })))
    const isMadeUp = requests.some(({ answeredBy }) => answeredBy === 'stand-in')
    const capture = { skill, args, outcome, requests, leaves, isMadeUp }
    if (requests.length > 0) this.requestCalls++
    if (isOrdinary) this.captures.push(capture)
    return capture
  }

  /** `undefined` if the schema or the safe defaults forbid the value. */
  argumentsWith(args: JsonObject, { path }: Field, value: unknown): JsonObject | undefined {
    return this.inputs.isSafe(path, value) ? this.inputs.withField(args, path, value) : undefined
  }

  argumentsWithout(args: JsonObject, name: string): JsonObject | undefined {
    // The smallest arguments hold the optional ones that keep a call safe.
    const fewer = withValueAt(args, [name], undefined) as JsonObject
    return this.inputs.minimal()?.[name] === undefined && this.inputs.isValid(fewer) ? fewer : undefined
  }

  async vary(from: Capture, field: Field, value: unknown, isOrdinary = true): Promise<Variation | undefined> {
    if (this.isSpent || !this.argumentsWith(from.args, field, value)) return undefined
    const start = await this.#renewed(from.args)
    const args = this.argumentsWith(start, field, value)
    if (!args) return undefined
    const capture = await this.send(args, isOrdinary)
    if (capture.outcome.kind === 'withheld') return undefined
    const restore = restorer(start, from.args)
    const steady = ({ leaves }: Capture): SentLeaf[] =>
      leaves.filter((leaf) => !this.#noisy.has(slotOf(leaf)))
    const before = new Set(steady(from).map(keyOf))
    const changed = steady(capture).filter((leaf) => !before.has(restore(keyOf(leaf))))
    const isSameRequest = changed.length === 0 && steady(capture).length === steady(from).length
    return { ...capture, from, value, changed, isSameRequest }
  }

  /** Whether the answers are alike, apart from what varies by itself and from an echo of the argument. */
  isSameAnswer({ from, outcome, value }: Variation, field: Field): boolean {
    if (outcome.kind !== from.outcome.kind) return false
    const echoes = new Set([value, valueAt(from.args, field.path), field.schema.default].map(String))
    const essence = (text: string): string[] =>
      tokensOf(text).filter((token) => !echoes.has(token) && !(this.#answerVaries && /\d/.test(token)))
    const [now, before] = [essence(outcome.text), essence(from.outcome.text)]
    // An echo may bring words of its own, as "for the team X" does.
    const isEchoed = isMarker(value) && outcome.text.includes(value) && succeeded(outcome)
    const kept = now.reduce((count, token) => count + Number(token === before[count]), 0)
    return kept === before.length && (now.length === before.length || (isEchoed && now.length - kept < 16))
  }

  async #bestStart(): Promise<Capture | undefined> {
    const { context, skill, inputs } = this
    const known = await context.knowledge.fresh(skill)
    const offers = [known, inputs.minimal(), ...inputs.plausible(4)]
    let fallback: Capture | undefined
    let quietSuccesses = 0
    for (const offer of distinct(offers.filter((args) => args !== undefined))) {
      if (this.isSpent || quietSuccesses > 2) break
      const capture = await this.send(confirmed(inputs, offer))
      if (capture.requests.length === 0) {
        if (succeeded(capture.outcome)) quietSuccesses++
        continue
      }
      if (succeeded(capture.outcome)) return capture
      for (const shape of capture.isMadeUp && !fallback ? standInShapes : []) {
        if (this.isSpent) break
        this.#standIns = shape
        const shaped = await this.send(capture.args)
        if (succeeded(shaped.outcome) && shaped.requests.length > 0) return shaped
      }
      this.#standIns = true
      fallback ??= capture
    }
    return fallback
  }

  /** Without the optional arguments that it can spare, since one of them may override another. */
  async #leanest(start: Capture): Promise<Capture> {
    let lean = start
    for (const name of Object.keys(start.args)) {
      const args = this.argumentsWithout(lean.args, name)
      if (!args || this.isSpent) continue
      const capture = await this.send(args)
      const isAsGood = succeeded(capture.outcome) || !succeeded(lean.outcome)
      if (
        isAsGood &&
        capture.requests.length > 0 &&
        capture.requests.some(isWrite) >= lean.requests.some(isWrite)
      )
        lean = capture
    }
    return lean
  }

  /** The arguments, with what the base's success used up made anew. */
  async #renewed(args: JsonObject): Promise<JsonObject> {
    const fresh = this.#needsFresh && (await this.context.knowledge.fresh(this.skill))
    let renewed: unknown = args
    if (fresh)
      forEachLeaf(fresh, (value, path) => {
        const used = valueAt(this.base.args, path)
        if (used !== undefined && typeof used !== 'boolean' && valueAt(args, path) === used)
          renewed = withValueAt(renewed, path, value)
      })
    return renewed as JsonObject
  }
}

const keyOf = (leaf: SentLeaf): string => `${slotOf(leaf)}=${String(leaf.value)}`

/** Puts the values of `original` back wherever those of `renewed` end a text. */
function restorer(renewed: JsonObject, original: JsonObject): (text: string) => string {
  const pairs: [string, string][] = []
  forEachLeaf(renewed, (value, path) => {
    const was = valueAt(original, path)
    if (was !== value) pairs.push([`=${String(value)}`, `=${String(was)}`])
  })
  return (text) => {
    const [now, was] = pairs.find(([end]) => text.endsWith(end)) ?? []
    return now ? text.slice(0, -now.length) + was : text
  }
}
