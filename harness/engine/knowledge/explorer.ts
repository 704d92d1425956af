import type { Outcome } from '../../core/call.ts'
import type { EarlierCall } from '../../core/finding.ts'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { placeOf, type JsonObject, type Path } from '../../core/json.ts'
import type { Library } from '../../core/library.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { looksDestructive, looksReadOnly } from '../../evidence/destructive.ts'
import { isHollow, reallySucceeded } from '../../evidence/disguised-failures.ts'
import {
  directAttempts,
  fileAttempts,
  linkedAttempts,
  placedAttempts,
  plain,
  suggestedAttempts,
  withEachOptionalField,
  withReference,
  type Attempt,
} from './attempts.ts'
import { creates } from '../../evidence/names.ts'
import { sightingsInArguments } from '../../evidence/sightings.ts'
import { vary } from '../../schema/vary.ts'
import { lastResorts } from './last-resorts.ts'
import { Leads } from './leads.ts'
import { Origins } from './origins.ts'
import { otherRecords } from './other-records.ts'
import { Pool, type Reference } from './pool.ts'
import { Setbacks } from './setbacks.ts'
import { place, variableFields } from './variation.ts'

/** How to make a skill succeed. */
interface Recipe extends Attempt {
  /** The fields that get new values each time. */
  varying: Field[]
  generation: number
  /** It found nothing, or may have failed, so it stands only until a better one is found. */
  hollow?: boolean
}

export interface Ground {
  library: Library
  scratch: string
  /** The library was given `{scratch}` in its command or its environment. */
  keepsDataInScratch: boolean
  inputs(skill: Skill): SkillInputs
  /** Changes when the library restarts and forgets what it held in memory. */
  generation(): number
}

const maxRounds = 4
const maxAttemptsPerSkill = 64
const maxChainLength = 4
/** Beyond any serial that repeated calls reach. */
const firstOwnSerial = 36 ** 5

/** What a new call of a skill gave in the place where an earlier one gave `old`. */
function counterpartIn(references: readonly Reference[], old: Reference): Reference | undefined {
  const alike = references.filter(({ key, from, ours }) => ours && key === old.key && from === old.from)
  return alike.find(({ path }) => placeOf(path) === placeOf(old.path)) ?? alike[0]
}

/** Finds, for each skill, arguments with which it succeeds, by passing what one skill made or showed to the next. */
export class Explorer {
  readonly origins = new Origins()
  readonly setbacks = new Setbacks()
  readonly #ground: Ground
  readonly #pool: Pool
  readonly #recipes = new Map<string, Recipe>()
  readonly #successes = new Map<string, JsonObject[]>()
  readonly #tried = new Map<string, Set<string>>()
  readonly #leads = new Leads()
  /** Arguments with the values that a read's refusal listed. */
  readonly #offered = new Map<string, JsonObject[]>()
  #serial = 0

  constructor(ground: Ground) {
    this.#ground = ground
    this.#pool = new Pool(ground.scratch)
  }

  successes({ name }: Skill): JsonObject[] {
    return this.#successes.get(name) ?? []
  }

  /** Takes in the steps of one of the user's cases that succeeded. */
  learnCase(steps: readonly { skill: Skill; args: JsonObject; result: unknown }[]): void {
    const before: EarlierCall[] = []
    const made: Reference[] = []
    for (const { skill, args, result } of steps) {
      // What the case has made, it may also delete, so such arguments work again only with a new one.
      const links = sightingsInArguments(args).flatMap(({ key, value, path }) => {
        const reference = made.findLast(
          (known) => known.value === value && (known.from === 'result' || known.key === key),
        )
        return reference && (reference.from === 'result' || !creates(skill)) ? { path, reference } : []
      })
      const call: EarlierCall = { skill: skill.name, args }
      const references = this.#pool.learn(skill, call, result, before, true)
      this.#pool.add(references)
      for (const { value } of call.yields ?? []) this.origins.remember(value, [...before, call])
      this.#successes.set(skill.name, [...this.successes(skill), args])
      if (!this.#recipes.has(skill.name))
        this.#recipes.set(skill.name, {
          args,
          links,
          varying: [],
          generation: links.length > 0 ? -1 : this.#ground.generation(),
        })
      if (!mayWrite(skill)) continue
      before.push(call)
      made.push(...references.filter(({ ours, from }) => ours && (from === 'result' || creates(skill))))
    }
  }

  async explore(): Promise<void> {
    // Reads come first, to tell what was there before, and what deletes comes last.
    const rank = (skill: Skill): number =>
      !mayWrite(skill) ? 0 : creates(skill) ? 1 : looksDestructive(skill) ? 3 : 2
    const skills = this.#ground.library.callable.toSorted((a, b) => rank(a) - rank(b))
    const byCase = new Set(this.#recipes.keys())
    for (const skill of skills) {
      const recipe = this.#recipes.get(skill.name)
      if (!recipe) await this.#tryAll(skill, this.#firstAttempts(skill))
      else if (recipe.links.length === 0) await this.#learnToRepeat(skill, recipe)
    }
    const solved = (): number => [...this.#recipes.values()].filter(({ hollow }) => !hollow).length
    for (let round = 0, known = -1; round < maxRounds && known < solved(); round++) {
      known = solved()
      for (const skill of skills) await this.#improve(skill, round, byCase.has(skill.name))
    }
    for (const skill of skills.filter(looksReadOnly)) await this.#readOtherRecords(skill)
  }

  async #readOtherRecords(skill: Skill): Promise<void> {
    const [known] = this.successes(skill)
    if (!known) return
    const others = otherRecords(skill, this.#ground.inputs(skill), this.#pool, known)
    for (const args of [...others, ...(this.#offered.get(skill.name) ?? [])]) {
      const { outcome } = await this.#call(skill, args)
      if (outcome.kind === 'ok') this.setbacks.noteRecord({ call: { skill: skill.name, args }, outcome })
    }
  }

  /** Arguments that should succeed now, with what they refer to made anew where it may be gone. */
  async fresh(skill: Skill, depth = 0): Promise<JsonObject | undefined> {
    const recipe = this.#recipes.get(skill.name)
    if (!recipe) return undefined
    if (!mayWrite(skill) && recipe.generation === this.#ground.generation()) return recipe.args
    const args = await this.#renew(skill, recipe, depth)
    if (args && !mayWrite(skill)) Object.assign(recipe, { args, generation: this.#ground.generation() })
    return args
  }

  async #renew(skill: Skill, recipe: Recipe, depth: number): Promise<JsonObject | undefined> {
    const inputs = this.#ground.inputs(skill)
    let args = vary(inputs, recipe.args, recipe.varying, ++this.#serial)
    // Two ids from one skill come from one call of it, so that a task belongs to its project.
    const unused = new Map<Skill, Reference[]>()
    for (const { path, reference } of depth < maxChainLength ? recipe.links : []) {
      if (!reference.ours || reference.madeBy.length === 0) continue
      const { skill: maker } = reference
      if (!counterpartIn(unused.get(maker) ?? [], reference))
        unused.set(maker, await this.#make(maker, depth + 1))
      const made = unused.get(maker) ?? []
      const renewed = counterpartIn(made, reference)
      unused.set(
        maker,
        made.filter((other) => other !== renewed),
      )
      // A read can do with the old thing. A write might use up what other skills rely on.
      if (!renewed && mayWrite(skill) && reference.remakable) return undefined
      args = (renewed && withReference(inputs, args, path, renewed.value)) ?? args
      reference.remakable ||= renewed !== undefined
      if (renewed) this.origins.remember(renewed.value, renewed.madeBy)
    }
    if (recipe.placed) place(this.#ground.scratch, args, recipe.placed)
    return args
  }

  async #make(skill: Skill, depth: number): Promise<Reference[]> {
    return (await this.#call(skill, await this.fresh(skill, depth))).references
  }

  async #call(
    skill: Skill,
    args: JsonObject | undefined,
  ): Promise<{ outcome: Outcome; references: Reference[] }> {
    if (!args || this.setbacks.areTooCostly(skill))
      return { outcome: { kind: 'withheld', text: 'it cannot be tried' }, references: [] }
    const call = { skill: skill.name, args }
    const answer = await this.#ground.library.call(call)
    if (!reallySucceeded(skill, answer)) this.setbacks.note({ call, outcome: answer })
    const outcome: Outcome =
      answer.kind === 'ok' && !reallySucceeded(skill, answer) ? { ...answer, kind: 'refused' } : answer
    return {
      outcome,
      references:
        outcome.kind === 'ok' && !(mayWrite(skill) && isHollow(outcome))
          ? this.#pool.learn(skill, call, outcome.value, this.origins.of(args), false)
          : [],
    }
  }

  /** A skill that changes a file gets one of its own, and not the sample that the others share. */
  *#firstAttempts(skill: Skill): Iterable<Attempt> {
    const inputs = this.#ground.inputs(skill)
    const hasPath = inputs.fields.some(({ role }) => role === 'path')
    const base = mayWrite(skill) && hasPath ? this.#ownBase(skill) : undefined
    if (base) yield* creates(skill) ? [plain(base)] : placedAttempts(inputs, base)
    yield* directAttempts(skill, inputs)
  }

  async #improve(skill: Skill, round: number, hasCase: boolean): Promise<void> {
    const inputs = this.#ground.inputs(skill)
    const recipe = this.#recipes.get(skill.name)
    if (recipe && !recipe.hollow) {
      if (hasCase && recipe.links.length > 0 && round === 0) await this.#try(skill, recipe)
      // "Nothing found" is a success too, but a shallow one.
      if (!hasCase && recipe.links.length === 0 && !recipe.placed)
        await this.#tryAll(skill, linkedAttempts(skill, inputs, this.#pool, recipe.args, true))
      return
    }
    const base = this.#ownBase(skill) ?? inputs.template?.args
    if (!base || (await this.#tryAll(skill, linkedAttempts(skill, inputs, this.#pool, base, false)))) return
    if (await this.#followLeads(skill)) return
    // A field that the schema makes optional may be needed all the same.
    const fuller = round > 0 ? withEachOptionalField(inputs, base) : []
    const linked = fuller.flatMap((args) => [...linkedAttempts(skill, inputs, this.#pool, args, true)])
    if (await this.#tryAll(skill, linked)) return
    if (round === 0 && (await this.#tryAll(skill, placedAttempts(inputs, base)))) return
    for (const args of lastResorts(inputs, base, this.#ground.keepsDataInScratch))
      if (await this.#tryAll(skill, [plain(args), ...linkedAttempts(skill, inputs, this.#pool, args, true)]))
        return
  }

  /** Does what each new refusal suggests. One that is mended often gives way to the next. */
  async #followLeads(skill: Skill): Promise<boolean> {
    const inputs = this.#ground.inputs(skill)
    for (const { attempt, text } of this.#leads.take(skill)) {
      const suggested = [...suggestedAttempts(skill, inputs, attempt, text)]
      if (!mayWrite(skill))
        this.#offered.set(
          skill.name,
          suggested.map(({ args }) => args),
        )
      if (await this.#tryAll(skill, [...suggested, ...fileAttempts(inputs, attempt, text)])) return true
    }
    return false
  }

  /** Plausible arguments with paths that no other skill has, so that nothing of theirs is replaced or in the way. */
  #ownBase(skill: Skill): JsonObject | undefined {
    const inputs = this.#ground.inputs(skill)
    const [base] = inputs.plausible(1)
    const paths = inputs.fields.filter(({ role }) => role === 'path')
    const serial = this.#ground.library.callable.indexOf(skill) + firstOwnSerial
    return base && vary(inputs, base, paths, serial)
  }

  async #tryAll(skill: Skill, attempts: Iterable<Attempt>): Promise<boolean> {
    const tried = this.#tried.get(skill.name) ?? new Set()
    this.#tried.set(skill.name, tried)
    const blanks = this.#ground.inputs(skill).template?.blanks ?? []
    for (const attempt of attempts) {
      // An id that we made up for a template may be somebody's.
      const isLinked = (blank: Path): boolean =>
        attempt.links.some(({ path }) => placeOf(path) === placeOf(blank))
      if (!blanks.every(isLinked)) continue
      const makers = mayWrite(skill) ? attempt.links.map(({ reference }) => reference.skill.name) : []
      const identity = JSON.stringify([attempt.args, attempt.placed, makers])
      if (tried.has(identity) || tried.size >= maxAttemptsPerSkill) continue
      tried.add(identity)
      const outcome = await this.#try(skill, attempt)
      if (outcome.kind === 'ok' && !isHollow(outcome)) return true
      if (outcome.kind === 'withheld') break
    }
    return false
  }

  async #try(skill: Skill, attempt: Attempt): Promise<Outcome> {
    const varying = this.#recipes.get(skill.name)?.varying ?? []
    const recipe: Recipe = { ...attempt, varying, generation: this.#ground.generation() }
    for (const { reference } of attempt.links)
      if (reference.ours) this.origins.remember(reference.value, reference.madeBy)
    // A write gets things of its own, so that it cannot use up what other skills rely on.
    const args =
      mayWrite(skill) || attempt.placed || attempt === this.#recipes.get(skill.name)
        ? await this.#renew(skill, recipe, 0)
        : attempt.args
    const { outcome, references } = await this.#call(skill, args)
    recipe.hollow = outcome.kind !== 'ok' || isHollow(outcome)
    if (recipe.hollow) this.#leads.add(skill, attempt, outcome.text)
    if (!args || outcome.kind !== 'ok' || (recipe.hollow && this.#recipes.has(skill.name))) return outcome
    this.#pool.add(references)
    this.#recipes.set(skill.name, mayWrite(skill) ? recipe : { ...recipe, args })
    this.#successes.set(skill.name, [args, ...this.successes(skill)])
    await this.#learnToRepeat(skill, recipe)
    return outcome
  }

  /** Finds the fields that must change for a write to succeed again. That also makes a second thing to refer to. */
  async #learnToRepeat(skill: Skill, recipe: Recipe): Promise<void> {
    if (!mayWrite(skill) || recipe.hollow) return
    for (const varying of variableFields(this.#ground.inputs(skill), recipe)) {
      const { outcome, references } = await this.#call(
        skill,
        await this.#renew(skill, { ...recipe, varying }, 0),
      )
      if (outcome.kind !== 'ok' || isHollow(outcome)) continue
      this.#pool.add(references)
      recipe.varying = varying
      return
    }
  }
}
