import type { Outcome } from '../../core/call.ts'
import type { EarlierCall } from '../../core/finding.ts'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { placeOf, type JsonObject, type Path } from '../../core/json.ts'
import type { Library } from '../../core/library.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { isBusy, isEmptyResult, succeeded } from '../../oracle/classifier.ts'
import { variableFields, vary } from '../../schema/vary.ts'
import { isLinked, withScalar, type Attempt, type KnownValue, type Link } from './attempt.ts'
import { Provenance } from './provenance.ts'
import { Pool } from './pool.ts'
import { Samples } from './samples.ts'
import { Setbacks } from './setbacks.ts'

/** How to make a skill succeed. */
export interface SetUp extends Attempt {
  /** The fields that get new values each time. */
  varying: Field[]
  /** The library's generation in which `args` worked. */
  generation: number
  /** It found nothing, or may have failed, so it stands only until a better one is found. */
  isEmpty?: boolean
}

export interface ExploreContext {
  library: Library
  scratch: string
  inputs(skill: Skill): SkillInputs
  /** Changes when the library restarts and forgets what it held in memory. */
  generation(): number
}

export interface Sent {
  outcome: Outcome
  /** What it took and returned, if it succeeded. */
  values: KnownValue[]
}

const maxChainLength = 4

/** What a new call of a skill gave in the place where an earlier one gave `old`. */
function counterpartIn(values: readonly KnownValue[], old: KnownValue): KnownValue | undefined {
  const alike = values.filter(({ key, from, ours }) => ours && key === old.key && from === old.from)
  return alike.find(({ path }) => placeOf(path) === placeOf(old.path)) ?? alike[0]
}

/** Follows set-ups: it makes anew what a call needs, makes the call and notes what came of it. */
export class Producer {
  readonly provenance = new Provenance()
  readonly setbacks = new Setbacks()
  readonly setUps = new Map<string, SetUp>()
  /** The skills of which a call was kept back, so that their failure may not last. */
  readonly withheld = new Set<string>()
  readonly pool: Pool
  readonly samples: Samples
  readonly #context: ExploreContext
  /** Each skill's last success, after the calls that it needed. */
  readonly #last = new Map<string, { generation: number; calls: EarlierCall[] }>()
  #serial = 0

  constructor(context: ExploreContext) {
    this.#context = context
    this.pool = new Pool(context.scratch)
    this.samples = new Samples(context.scratch)
  }

  /** Arguments that should succeed now, with what they refer to made anew where it may be gone. */
  async fresh(skill: Skill, supplied: readonly Path[], depth = 0): Promise<JsonObject | undefined> {
    const setUp = this.setUps.get(skill.name)
    if (!setUp) return undefined
    if (mayWrite(skill)) {
      const places = supplied.map(placeOf)
      const links = setUp.links.filter(({ path }) => !places.includes(placeOf(path)))
      return this.renew(skill, { ...setUp, links }, depth)
    }
    // A read uses nothing up, so its arguments last until the library restarts.
    if (setUp.generation === this.#context.generation()) return setUp.args
    const args = await this.renew(skill, setUp, depth)
    if (args) Object.assign(setUp, { args, generation: this.#context.generation() })
    return args
  }

  prerequisites(args: unknown, skill?: string): EarlierCall[] {
    const made = this.provenance.of(args)
    const openers =
      skill === undefined
        ? []
        : [skill, ...made.map((call) => call.skill)].flatMap((name) => this.setUps.get(name)?.after ?? [])
    return [...new Set([...openers.flatMap(({ name }) => this.#last.get(name)?.calls ?? []), ...made])]
  }

  /** Whether the skill's set-up calls `other`, however indirectly. */
  needs(skill: Skill, other: Skill): boolean {
    const needed = new Set([skill.name])
    for (const name of needed) {
      const { links = [], after = [] } = this.setUps.get(name) ?? {}
      for (const earlier of [...links.map(({ known }) => known.skill), ...after]) needed.add(earlier.name)
    }
    return needed.has(other.name)
  }

  /** The set-up's arguments with new values in its varying fields and new things at its links. */
  async renew(skill: Skill, setUp: SetUp, depth: number): Promise<JsonObject | undefined> {
    for (const earlier of depth < maxChainLength ? (setUp.after ?? []) : [])
      if (this.#last.get(earlier.name)?.generation !== this.#context.generation())
        await this.#make(earlier, depth + 1)
    const inputs = this.#context.inputs(skill)
    let args = vary(inputs, setUp.args, setUp.varying, ++this.#serial)
    const links = await this.#remake(skill, setUp.links, depth)
    if (!links) return undefined
    for (const { path, known } of links) args = withScalar(inputs, args, path, known.value) ?? args
    // A value that is the same each time, such as a category, does not tell which calls came before.
    const changed = links.filter(({ known }, at) => known.value !== setUp.links[at]?.known.value)
    this.provenance.rememberAll(changed.length > 0 ? changed : links)
    if (setUp.placed) this.samples.place(args, setUp.placed)
    return args
  }

  /** The links, each to a thing made anew where one can be. */
  async #remake(skill: Skill, links: readonly Link[], depth: number): Promise<Link[] | undefined> {
    // Two ids from one skill come from one call of it, so that a task belongs to its project.
    const unused = new Map<Skill, KnownValue[]>()
    const another = async (old: KnownValue): Promise<KnownValue | undefined> => {
      let made = unused.get(old.skill) ?? []
      if (!counterpartIn(made, old)) made = await this.#make(old.skill, depth + 1)
      const renewed = counterpartIn(made, old)
      unused.set(
        old.skill,
        made.filter((other) => other !== renewed),
      )
      return renewed
    }
    const remade: Link[] = []
    for (const { path, known } of links) {
      const wasMade = depth < maxChainLength && known.ours && known.madeBy.length > 0
      const renewed = wasMade ? await another(known) : known
      // A read can do with the old thing. A write might use up what other skills rely on.
      if (!renewed && mayWrite(skill) && (known.remakable || !known.ours)) return undefined
      known.remakable ||= wasMade && renewed !== undefined
      remade.push({ path, known: renewed ?? known })
    }
    return remade
  }

  async #make(skill: Skill, depth: number): Promise<KnownValue[]> {
    return (await this.call(skill, await this.fresh(skill, [], depth))).values
  }

  async call(skill: Skill, args: JsonObject | undefined): Promise<Sent> {
    if (!args || this.setbacks.areTooCostly(skill))
      return { outcome: { kind: 'withheld', text: 'it cannot be tried' }, values: [] }
    const call = { skill: skill.name, args }
    const answer = await this.#context.library.call(call)
    if (answer.kind !== 'ok' || !succeeded(answer)) {
      this.setbacks.note({ call, outcome: answer })
      if (isBusy(answer)) this.withheld.add(skill.name)
      return { outcome: answer.kind === 'ok' ? { ...answer, kind: 'refused' } : answer, values: [] }
    }
    this.#last.set(skill.name, {
      generation: this.#context.generation(),
      calls: [...this.provenance.of(args), call],
    })
    if (mayWrite(skill) && isEmptyResult(answer)) return { outcome: answer, values: [] }
    // Text that the skill itself once wrote refers to nothing.
    const before = this.provenance.of(args).filter((earlier) => earlier.skill !== skill.name)
    const values = this.pool.learn(skill, call, answer.value, before, 'skillgate')
    return { outcome: answer, values }
  }

  /** Finds the fields that must change for a write to succeed again. That also makes a second thing to refer to. */
  async learnToRepeat(skill: Skill, setUp: SetUp, learnt?: Field[]): Promise<void> {
    if (!mayWrite(skill) || setUp.isEmpty) return
    const free = this.#context.inputs(skill).fields.filter(({ path }) => !isLinked(setUp, path))
    for (const varying of learnt
      ? [learnt].filter(({ length }) => length > 0)
      : variableFields(free, setUp.args)) {
      const { outcome, values } = await this.call(skill, await this.renew(skill, { ...setUp, varying }, 0))
      if (outcome.kind !== 'ok' || isEmptyResult(outcome)) continue
      this.pool.add(values)
      setUp.varying = varying
      return
    }
  }
}
