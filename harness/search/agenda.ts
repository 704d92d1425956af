import type { Decision } from '../core/coverage.ts'
import { valueAt, type JsonObject } from '../core/json.ts'
import { succeeded } from '../oracle/classifier.ts'
import { fingerprintOf } from '../schema/random-source.ts'
import { isRealSuccess, type Feedback } from './feedback.ts'
import { lineageOf, simplestOf } from './history.ts'
import { replaceMarks } from './marks.ts'
import { fieldsNamedIn, mayTurn, turning } from './mutations/clues.ts'
import { deleting, holdsSql, withEachStatement } from './mutations/documents.ts'
import { onEachBranch, withChangedWorkspace, withOddFiles } from './mutations/files.ts'
import { havoc } from './mutations/havoc.ts'
import { follow, quoting, withEachSource } from './mutations/links.ts'
import { otherOutcomes } from './mutations/comparisons.ts'
import { approaching } from './mutations/distances.ts'
import { withLookAlikes, withRelative } from './mutations/relatives.ts'
import { inEveryForm, repairsOf } from './mutations/repairs.ts'
import { afterRepeats, inStatesNamed, withOtherSteps } from './mutations/steps.ts'
import { around, withEachChoice, withItemsOf, withLikelyKeys, withRealContent } from './mutations/sweep.ts'
import { blameOf } from './blame.ts'
import type { Mutator } from './mutator.ts'
import type { Draft, Entry, Move } from './types.ts'
import { likely } from './values/dictionary.ts'

type Moves = Iterator<Move | Draft | undefined>

/** Each allows more: planned moves, random ones, and those of operations that wait for a record. */
export const stages = ['planned', 'random', 'last'] as const
export type Stage = (typeof stages)[number]

interface Plan {
  moves: Moves
  patience: number
  idle: number
  /** It tries what other operations have found. */
  follows?: boolean
}

/** Calls of one operation, at an effort of 1. All but the first count from when it last got further. */
const budget = {
  inAll: 300,
  planned: { failing: 130, working: 70 },
  /** Of one plan. */
  sweep: 24,
  forms: 60,
  repairs: { failing: 14, working: 5 },
  guesses: 4,
  random: { failing: 10, working: 4 },
}
const maxStarts = 12
const maxTables = 3
const several = 10
const movesBeforeWaiting = 6

/** A success that got further, which other operations may go on from. */
export interface Milestone {
  entry: Entry
  mutator: Mutator
}

export interface Surroundings {
  feedback: Feedback
  effort: number
  milestones: readonly Milestone[]
}

function* mending(mends: Entry, repairs: Iterable<Draft | undefined>): Moves {
  for (const draft of repairs) yield draft && { draft, mends }
}

/** What is left to try for one operation: plans that each new find adds to, the latest first, and then chance. */
export class Agenda {
  readonly mutator: Mutator
  readonly corpus: Entry[] = []
  readonly successes: Entry[] = []
  calls = 0
  /** It hangs or crashes, or may be sent nothing more. */
  isGivenUp = false
  /** It stands for a skill's unknown operations, and has only to find more of them. */
  onlyDiscovers = false
  readonly #around: Surroundings
  /** Calls that need no other come first, so that what is built on them stays short. */
  readonly #openings: (Draft | undefined)[]
  readonly #plans: Plan[] = []
  readonly #reached = new Set<Decision>()
  readonly #visited = new Set<Decision>()
  readonly #sent = new Set<number>()
  /** The sources, tables and operations that it has been tried with. */
  readonly #tried = new Set<string>()
  /** The refusal that got furthest. */
  #frontier: Entry | undefined
  #followed = 0
  #idle = { planned: 0, random: 0, guesses: 0 }

  constructor(mutator: Mutator, surroundings: Surroundings) {
    this.mutator = mutator
    this.#around = surroundings
    const { selector, operation, shared } = mutator
    const unknown =
      selector && !operation.selector && mutator.put(mutator.fresh(), selector, shared.newMark())
    this.#openings = [
      unknown || undefined,
      mutator.inWorkspace(mutator.fresh(), ({ required }) => required),
      mutator.fresh(0),
      mutator.fresh(1),
    ]
  }

  /** The call that is likeliest to work again. */
  get best(): Entry | undefined {
    return simplestOf(this.successes.filter(isRealSuccess).slice(0, 4)) ?? this.successes[0]
  }

  get works(): boolean {
    return this.successes.some(isRealSuccess)
  }

  /** Whether it keeps being refused in words that point at nothing that was sent. */
  get isInTheDark(): boolean {
    const frontier = !this.works && this.calls > 3 && this.#frontier
    return !!frontier && blameOf(this.mutator, { ...frontier, thrown: [] }).suspects.length === 0
  }

  /** Plans what to do with what other operations have found since this was last asked. */
  catchUp(): void {
    const { mutator } = this
    const { milestones } = this.#around
    const news = milestones.slice(this.#followed).filter((one) => one.mutator !== mutator)
    this.#followed = milestones.length
    this.#plan(this.#querying())
    if (!this.works && this.#findsRecord(this.#frontier)) {
      const untried = milestones.filter(
        (one) =>
          this.#nounsSharedWith(one) > 0 &&
          this.#isFirstTry(`${this.#frontier!.index} ${one.mutator.operation.name}`),
      )
      this.#plan(inStatesNamed(this.#frontier!, untried), budget.guesses * 2)
    }
    if (news.length === 0 || this.onlyDiscovers) return
    const isAkin = (one: Milestone): boolean => this.#nounsSharedWith(one) > 0
    const starts = [...new Set([...news.filter(isAkin).slice(-maxStarts * 2), ...news.slice(-maxStarts)])]
    // Once a call has found its record, what it lacks is likelier to lie in its other fields.
    const isLastResort = this.works || this.#findsRecord(this.#frontier)
    const patience = isLastResort && !this.works ? budget.guesses : budget.sweep
    const moves = this.works ? this.#inOtherStates(starts) : this.#following(starts)
    this.#plan(moves, patience, isLastResort).follows = true
    this.#idle.planned = Math.min(this.#idle.planned, this.#mostPlanned - budget.guesses)
  }

  /** Plans to try arguments that have worked elsewhere: on the records of its furthest call, and then as they are. */
  adopt(successes: readonly JsonObject[]): void {
    const { mutator } = this
    const { selector } = mutator.operation
    const base = this.#frontier ?? mutator.fresh()
    for (const args of base ? successes.slice(0, 3) : []) {
      if (selector && valueAt(args, selector.field.path) !== selector.value) continue
      const linked = base!.links.reduce(
        (all, { at }) => mutator.inputs.withField(all, at, valueAt(base!.args, at)) ?? all,
        args,
      )
      this.#openings.push(...[linked, args].map((one) => mutator.withArgs(base!, one)))
    }
  }

  /** Takes in a call of its operation that showed something new. */
  keep(entry: Entry): void {
    const { mutator, best } = this
    const { feedback } = this.#around
    const [works, hadWorked, isProgress] = [isRealSuccess(entry), this.works, feedback.isProgress(entry)]
    this.corpus.push(entry)
    if (succeeded(entry.outcome)) this.successes.push(entry)
    if (isProgress) this.#idle = { planned: 0, random: 0, guesses: 0 }
    if (isProgress && this.#plans.length > 0) this.#plans.at(-1)!.idle = 0
    const found = (entry.points ?? []).filter(
      ({ id }) => entry.covers.includes(id) && !id.startsWith('edge:'),
    )
    mutator.constants.push(...found.flatMap(({ constants = [] }) => constants).slice(0, 200))

    if (works && !hadWorked) {
      // A success that runs less than a refusal did, as on an empty list, has mended nothing.
      if ((entry.points?.length ?? 0) >= (this.#frontier?.points?.length ?? 0)) this.#plans.length = 0
      this.#followed = 0
      this.#plan(withOddFiles(mutator, entry))
      this.#plan(withLookAlikes(mutator, entry), budget.sweep / 2)
      this.#plan(around(mutator, entry), budget.sweep / 2)
    } else if (works && isProgress) {
      const added = entry.changed?.[0]
      if (best) this.#plan(withItemsOf(mutator, entry, best))
      if (found.length > 3 || !feedback.isMeasured)
        this.#plan(around(mutator, entry, added), budget.guesses * 1.5)
    }
    const isFirst = works ? !hadWorked : this.corpus.length === 1
    if (isFirst) this.#plan(withRealContent(mutator, entry))
    const reached = new Set((entry.points ?? []).flatMap(({ decision }) => decision ?? []))
    for (const decision of reached) this.#reached.add(decision)
    feedback.noteReach(mutator.operation.name, reached)
    const fresh = new Set(found.flatMap(({ decision }) => decision ?? []))
    // The call with every optional field has more to mend than the plain one, and so waits.
    const findsRecord = this.#findsRecord(entry) && !this.#findsRecord(this.#frontier)
    // An empty text runs new code too, in the first check of all.
    const isShallower = (entry.points?.length ?? Infinity) < (this.#frontier?.points?.length ?? 0)
    const isDeepest =
      this.corpus.length === 1 ||
      findsRecord ||
      (isProgress && !isShallower && (entry.changed ?? entry.after[0]) !== undefined)
    if (found.length > 0 || works !== hadWorked)
      this.#plan(this.#turningEach(entry, [...reached], fresh), budget.sweep, !works && !isDeepest)
    if (isProgress && entry.comparisons?.length) {
      this.#plan(approaching(mutator, entry, feedback.maySteer), budget.sweep, !works)
      this.#plan(otherOutcomes(mutator, entry, this.#isFirstTry), budget.sweep, !works)
    }
    if (works && !hadWorked)
      this.#openings.push(
        withChangedWorkspace(mutator, entry),
        ...deleting(mutator, entry),
        ...withLikelyKeys(mutator, entry),
      )
    if (!works && this.corpus.length === 1) this.#openings.push(...onEachBranch(mutator, entry))
    if (!works && isDeepest) this.#frontier = entry
    if (!works && !hadWorked && isDeepest)
      this.#plan(mending(entry, inEveryForm(mutator, entry, this.#isFirstTry)), budget.forms, true)
    if (!works && (isProgress || !hadWorked || entry.isChoice))
      this.#plan(
        mending(entry, repairsOf(mutator, entry, hadWorked)),
        budget.repairs[hadWorked ? 'working' : 'failing'],
        !isDeepest,
      )
    // What the description offers is likelier than what a refusal hints at.
    if (isFirst) this.#plan(withEachChoice(mutator, entry, works))
  }

  /** `undefined` once the operation has stopped getting further at this stage. */
  next(stage: Stage): Move | undefined {
    const { effort } = this.#around
    const waits = stage !== 'last' && this.#awaitsRecord
    const mayGamble = stage !== 'planned' && !waits
    if (this.isGivenUp || this.calls >= budget.inAll * effort) return undefined
    while (this.#openings.length > 0) {
      const move = this.#unlessSent(this.#openings.shift())
      if (move) return move
    }
    while (this.#idle.planned < this.#mostPlanned * effort) {
      const at = this.#plans.findLastIndex(({ follows }) => follows || !waits)
      const plan = this.#plans[at]
      if (!plan) break
      const { done, value } = plan.moves.next()
      if (done || plan.idle >= plan.patience * effort) this.#plans.splice(at, 1)
      const move = this.#unlessSent(value)
      if (!move) continue
      plan.idle++
      this.#idle.planned++
      return move
    }
    const tries = this.works ? budget.random.working * Number(this.#hasCodeLeft) : budget.random.failing
    while (mayGamble && !this.onlyDiscovers && this.#idle.random++ < tries * effort * Math.max(1, effort)) {
      const move = this.#unlessSent(this.#gamble())
      if (move) return move
    }
    return undefined
  }

  #plan(moves: Moves, patience = budget.sweep, isLast = false): Plan {
    const plan = { moves, patience, idle: 0 }
    this.#plans[isLast ? 'unshift' : 'push'](plan)
    return plan
  }

  /** Whether it is refused for an id, of a kind that no answer has given yet. Its calls are better spent once one has. */
  get #awaitsRecord(): boolean {
    const frontier = !this.works && this.calls > movesBeforeWaiting && this.#frontier
    if (!frontier || this.#findsRecord(frontier)) return false
    return blameOf(this.mutator, frontier).suspects[0]?.field.role === 'id'
  }

  /** The conditions of its own code that have a branch which has not run. */
  get #open(): Decision[] {
    const { isOpen, isCommon } = this.#around.feedback
    return [...this.#reached].filter((decision) => isOpen(decision) && !isCommon(decision))
  }

  get #mostPlanned(): number {
    return budget.planned[this.works ? 'working' : 'failing']
  }

  get #hasCodeLeft(): boolean {
    return !this.#around.feedback.isMeasured || this.#open.length > 0
  }

  #findsRecord(draft: Draft | undefined): boolean {
    return draft?.links.some((link) => this.mutator.suits(link)) ?? false
  }

  #nounsSharedWith({ mutator }: Milestone): number {
    return mutator.operation.nouns.filter((noun) => this.mutator.operation.nouns.includes(noun)).length
  }

  #isFirstTry = (key: string): boolean => this.#tried.size < this.#tried.add(key).size

  #gamble(): Move | Draft | undefined {
    const { mutator } = this
    const { rng } = mutator.shared
    const pool = this.successes.length > 0 && rng.chance(0.75) ? this.successes : this.corpus
    const parent = pool.at(-1 - Math.floor(pool.length * rng.fraction() ** 1.5)) ?? mutator.fresh()
    const from = rng.pick(this.#around.milestones)
    const roll = rng.fraction()
    if (!parent) return undefined
    if (from && roll < 0.2) return withOtherSteps(mutator, parent, from)
    const followed = from && roll < 0.45 && follow(mutator, parent, from.entry, rng.fraction())
    return followed || (rng.chance(0.6) && withRelative(mutator, parent)) || havoc(mutator, parent)
  }

  /** What differs only in the names that were made up for it is the same call. */
  #unlessSent(proposal: Move | Draft | undefined): Move | undefined {
    if (!proposal) return undefined
    const move = 'draft' in proposal ? proposal : { draft: proposal }
    if (move.copy || move.times || move.onAnswer) return move
    const { args, links, files, after } = move.draft
    const print = fingerprintOf([
      replaceMarks(JSON.stringify([args, files]), () => ''),
      links.map(({ token }) => token.value),
      after.map(({ index }) => index),
    ])
    return this.#sent.size < this.#sent.add(print).size ? move : undefined
  }

  /** Until it works: with what each of the others has made, the best suited first, and of those the shortest. */
  *#following(starts: readonly Milestone[]): Moves {
    const { mutator } = this
    // A record that is found may have to hold several of something first.
    const adder = starts.find(
      (one) =>
        one.mutator.operation.effect === 'creates' && one.entry.links[0] && this.#nounsSharedWith(one) > 1,
    )
    const onFull = adder && this.#isFirstTry('several') && follow(mutator, mutator.fresh(), adder.entry)
    const drafts = starts.flatMap(({ entry }) => follow(mutator, mutator.fresh(), entry) ?? [])
    const merit = (draft: Draft): number =>
      draft.links.filter((link) => mutator.suits(link)).length * 100 - lineageOf(draft).length
    const ranked = drafts.sort((one, other) => merit(other) - merit(one))
    yield* [ranked[0], onFull ? afterRepeats(onFull, several) : undefined, ...ranked.slice(1, 3)]
    // An operation with no field to link may have lacked only what has happened since.
    const base = this.best ?? this.#frontier ?? mutator.fresh()
    const write = starts.findLast((one) => one.mutator.operation.effect !== 'reads')
    if (base && write && (base.links.length === 0 || this.#isFirstTry('again')))
      yield { ...base, after: [write.entry] }
    if (base) yield* withEachSource(mutator, base, mutator.fields, this.#tried)
    yield* ranked.slice(3, maxStarts / 2)
    for (const { entry } of starts.slice(-3)) {
      yield quoting(mutator, entry)
      const again = follow(mutator, this.#frontier, entry, 0.4)
      if (this.#findsRecord(again)) yield again
    }
  }

  /** Once it works: on records as the others have left them, above all where an open condition speaks of that. */
  *#inOtherStates(starts: readonly Milestone[]): Moves {
    const { mutator } = this
    const best = this.best!
    const mayGuess = (): boolean =>
      this.#hasCodeLeft && this.#idle.guesses < budget.guesses * this.#around.effort
    for (const { entry, mutator: other } of starts) {
      const { name, effect } = other.operation
      const quote = effect === 'reads' && mutator.operation.effect !== 'reads' && quoting(mutator, entry)
      if (quote && this.#hasCodeLeft && this.#isFirstTry(`${name} ${entry.changed}`)) yield quote
      if (effect === 'reads') continue
      const followed = follow(mutator, best, entry)
      const draft = this.#findsRecord(followed)
        ? followed
        : best.links.length === 0 && { ...best, after: [entry] }
      const isHinted =
        draft &&
        this.#open.some(
          (one) => mayTurn(entry, one.clues) && this.#isFirstTry(`${name} ${one.file}:${one.line}`),
        )
      if (!draft || !(isHinted || (mayGuess() && this.#isFirstTry(name)))) continue
      this.#idle.guesses += Number(!isHinted)
      yield draft
    }
    yield* withEachSource(mutator, best, mutator.fields, this.#tried, { least: likely + 2, most: 1 })
  }

  *#querying(): Moves {
    const { mutator } = this
    const base = this.best ?? mutator.fresh()
    for (const table of [...mutator.shared.tables.values()].slice(0, maxTables))
      for (const field of base && this.#isFirstTry(`table ${table.name}`) ? mutator.fields : [])
        if (holdsSql(mutator, field)) yield* withEachStatement(mutator, base!, field, table)
  }

  /** Conditions that name a field come first, and each is left as soon as all its branches have run. */
  *#turningEach(entry: Entry, reached: readonly Decision[], fresh: ReadonlySet<Decision>): Moves {
    const { mutator } = this
    const { feedback } = this.#around
    const fields = mutator.fieldsOf(entry)
    const isNamed = ({ clues }: Decision): boolean => fieldsNamedIn(clues, fields).length > 0
    const open = reached.filter(feedback.isOpen).reverse()
    for (const decision of new Set([...open.filter(isNamed), ...open])) {
      if (this.#visited.has(decision) && !(fresh.has(decision) && isNamed(decision))) continue
      // The condition that picks the skill.
      if (decision.clues.constants.includes(entry.skill)) continue
      if (!feedback.mayTry(decision, isNamed(decision))) continue
      this.#visited.add(decision)
      for (const move of turning(mutator, entry, decision.clues)) {
        if (!feedback.isOpen(decision)) break
        yield move
      }
    }
  }
}
