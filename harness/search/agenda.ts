import type { Decision } from '../core/coverage.ts'
import { valueAt, type Path } from '../core/json.ts'
import { looksReadOnly } from '../inference/effects.ts'
import { succeeded } from '../oracle/classifier.ts'
import { fingerprintOf } from '../schema/random-source.ts'
import type { Editor } from './editor.ts'
import { isRealSuccess, type Feedback } from './feedback.ts'
import { simplestOf } from './history.ts'
import { marksIn, replaceMarks } from './marks.ts'
import { fieldsNamedIn, turning } from './mutations/clues.ts'
import { holdsSql, inWorkspace, withEachStatement } from './mutations/documents.ts'
import { havoc } from './mutations/havoc.ts'
import { follow, withEachSource } from './mutations/links.ts'
import { repairsOf } from './mutations/repairs.ts'
import { afresh, withOtherSteps, type Neighbour } from './mutations/steps.ts'
import { around, withEachChoice, withRealContent } from './mutations/sweep.ts'
import type { Draft, Entry, Move } from './types.ts'
import { likely } from './values/affinity.ts'
import type { Table } from './values/sql.ts'

type Plan = Iterator<Move | Draft | undefined>

/** Calls of one skill, at an effort of 1. */
const budget = {
  inAll: 400,
  /** Planned ones, since it last got further. */
  planned: { least: 12, each: 8, most: 80 },
  /** Random ones since then. `each` is for each condition with a branch that has not run. */
  random: { least: 2, each: 2, most: 16, failing: 32 },
}
const unmeasuredOpen = 5
const maxOperations = 16
const visitsPerDecision = 2

export interface Surroundings {
  feedback: Feedback
  effort: number
  /** Successes of any skill that got further, in order. */
  milestones: readonly Entry[]
  /** The nouns of each skill's name. */
  topics: ReadonlyMap<string, readonly string[]>
  writers(): readonly Neighbour[]
}

/** What is left to try for one skill: plans that each new find adds to, and then chance. */
export class Agenda implements Neighbour {
  readonly editor: Editor
  readonly corpus: Entry[] = []
  readonly successes: Entry[] = []
  calls = 0
  /** It hangs or crashes, or may be sent nothing more. */
  isGivenUp = false
  readonly #around: Surroundings
  /** Calls that need no other come first, so that what is built on them stays short. */
  readonly #openings: Draft[]
  readonly #plans: Plan[] = []
  readonly #visits = new Map<Decision, number>()
  readonly #reached = new Set<Decision>()
  /** Refusals that got further than any before. */
  readonly #frontier: Entry[] = []
  /** The fields that pick an operation, each with the values that have only failed. */
  readonly #switches = new Map<string | number, { path: Path; failing: Set<unknown> }>()
  readonly #sent = new Set<number>()
  readonly #triedSources = new Set<string>()
  readonly #triedTables = new Set<string>()
  #followed = 0
  #idle = { planned: 0, random: 0 }

  constructor(editor: Editor, surroundings: Surroundings) {
    this.editor = editor
    this.#around = surroundings
    this.#openings = [inWorkspace(editor), editor.fresh(0), editor.fresh(1)].flatMap((draft) => draft ?? [])
  }

  /** The call that is likeliest to work again. */
  get best(): Entry | undefined {
    return simplestOf(this.successes.filter(isRealSuccess).slice(0, 4)) ?? this.successes[0]
  }

  get works(): boolean {
    return this.successes.some(isRealSuccess)
  }

  /** Plans what to do with what other skills have found since this was last asked. */
  catchUp(): void {
    const { editor, best, works } = this
    const { milestones, effort } = this.#around
    const news = milestones.slice(this.#followed)
    this.#followed = milestones.length
    const tables = [...editor.ground.tables.values()].filter(({ name }) => !this.#triedTables.has(name))
    const base = best ?? editor.fresh()
    if (!base || news.length + tables.length === 0) return
    const { topics } = this.#around
    const nouns = topics.get(editor.skill.name)!
    const isAkin = ({ skill }: Entry): boolean =>
      topics.get(skill)?.some((noun) => nouns.includes(noun)) ?? false
    // The latest of each skill, those about the same things first.
    const latest = [...new Map(news.map((entry) => [entry.skill, entry])).values()].reverse()
    const starts = [...new Set([...latest.filter(isAkin), ...latest.slice(0, 12)])].slice(0, works ? 4 : 12)
    this.#plans.push(this.#following(base, starts), this.#querying(base, tables))
    if (!works) this.#idle.planned = Math.min(this.#idle.planned, (budget.planned.most * effort) / 2)
  }

  /** Takes in a call of its skill that showed something new. */
  keep(entry: Entry): void {
    const { editor } = this
    const { feedback } = this.#around
    const isFirst = this.corpus.length === 0
    const works = isRealSuccess(entry)
    const isFirstToWork = works && !this.works
    this.corpus.push(entry)
    if (succeeded(entry.outcome)) this.successes.push(entry)
    if (feedback.isProgress(entry)) this.#idle = { planned: 0, random: 0 }
    const found = (entry.points ?? []).filter(({ id }) => entry.covers.includes(id))
    editor.constants.push(...found.flatMap(({ constants = [] }) => constants).slice(0, 200))

    const draft: Draft = entry
    if (!works && feedback.isProgress(entry) && !isFirst) this.#frontier.push(entry)
    // Its records may have been moved on by other calls.
    if (!works && feedback.isProgress(entry) && entry.links.length > 0)
      this.#plans.push([afresh(entry)].values())
    if (works && feedback.isProgress(entry)) this.#plans.push(this.#switching(entry))
    if (!works && (feedback.isProgress(entry) || !this.best)) this.#plans.push(repairsOf(editor, entry))
    if (isFirst || isFirstToWork)
      this.#plans.push(withEachChoice(editor, draft), withRealContent(editor, draft))
    if (isFirstToWork) this.#plans.push(around(editor, draft))
    else if (works && (feedback.isMeasured ? found.length > 3 : feedback.isProgress(entry))) {
      const wasChanged = (path: readonly unknown[]): boolean => path[0] === entry.changed?.[0]
      this.#plans.push(
        around(editor, draft, ({ path }) => wasChanged(path) || path[0]! in (entry.args as object)),
      )
    }
    const reached = new Set((entry.points ?? []).flatMap(({ decision }) => decision ?? []))
    for (const decision of reached) this.#reached.add(decision)
    const fresh = new Set(found.flatMap(({ decision }) => decision ?? []))
    if (found.length > 0 || isFirstToWork) this.#plans.push(this.#turningEach(entry, [...reached], fresh))
  }

  /** A planned move, or with `mayGamble` a random one. `undefined` once the skill has stopped getting further. */
  next(mayGamble: boolean): Move | undefined {
    const { effort } = this.#around
    if (this.isGivenUp || this.calls >= budget.inAll * effort) return undefined
    while (this.#openings.length > 0) {
      const move = this.#unlessSent(this.#openings.shift())
      if (move) return move
    }
    const patience = this.#patience
    while (this.#plans.length > 0 && this.#idle.planned < patience.planned) {
      // The latest find is the deepest.
      const at =
        this.#plans.length - 1 - Math.floor(this.#plans.length * this.editor.ground.rng.fraction() ** 2)
      const { done, value } = this.#plans[at]!.next()
      if (done) this.#plans.splice(at, 1)
      const move = this.#unlessSent(value)
      if (move) return (this.#idle.planned++, move)
    }
    while (mayGamble && this.#idle.random++ < patience.random) {
      const move = this.#unlessSent(this.#gamble())
      if (move) return move
    }
    return undefined
  }

  /** Code that has not run lies behind the conditions that are still open, so their number sets the budget. */
  get #patience(): { planned: number; random: number } {
    const { feedback, effort } = this.#around
    const { planned, random } = budget
    if (!this.works) return { planned: planned.most * effort, random: random.failing * effort }
    const open = feedback.isMeasured ? [...this.#reached].filter(feedback.isOpen).length : unmeasuredOpen
    return {
      planned: Math.min(planned.most, planned.least + open * planned.each) * effort,
      random: Math.min(random.most, random.least + open * random.each) * effort,
    }
  }

  #gamble(): Move | Draft | undefined {
    const { editor } = this
    const { rng } = editor.ground
    const { milestones, writers } = this.#around
    const pool = this.successes.length > 0 && rng.chance(0.75) ? this.successes : this.corpus
    const pick = (): Entry | undefined => pool.at(-1 - Math.floor(pool.length * rng.fraction() ** 1.5))
    const parent =
      simplestOf([pick(), pick()].flatMap((entry) => entry ?? [])) ?? editor.fresh(rng.between(0, 5))
    const from = rng.pick(milestones)
    const roll = rng.fraction()
    if (!parent) return undefined
    if (roll < 0.2) return withOtherSteps(editor, parent, writers())
    const followed =
      from &&
      roll < 0.45 &&
      follow(editor, rng.chance(0.5) ? parent : editor.fresh(rng.between(0, 5)), from, rng.fraction())
    return followed || havoc(editor, parent)
  }

  /** What differs only in the names that were made up for it is the same call. */
  #unlessSent(proposal: Move | Draft | undefined): Move | undefined {
    if (!proposal) return undefined
    const move = 'draft' in proposal ? proposal : { draft: proposal }
    if (move.copy || move.times) return move
    const { args, links, files, after } = move.draft
    const unnamed = replaceMarks(JSON.stringify([args, files.map(({ path }) => path)]), () => '')
    const era =
      looksReadOnly(this.editor.skill) && links.length === 0 ? Math.floor(Math.log2(this.#followed + 1)) : 0
    const print = fingerprintOf([
      unnamed,
      links.map(({ token }) => token.value),
      after.map(({ index }) => index),
      era,
    ])
    return this.#sent.size < this.#sent.add(print).size ? move : undefined
  }

  *#following(base: Draft, starts: readonly Entry[]): Plan {
    const { editor } = this
    const others = starts.filter(({ skill }) => skill !== editor.skill.name)
    // What a listing shows depends on what has been made since.
    if (looksReadOnly(editor.skill) && this.best && others[0]) yield { ...base, after: [others[0]] }
    for (const from of others) {
      const draft = follow(editor, this.works ? base : editor.fresh(), from)
      if (!this.works || draft?.links.some((link) => editor.suits(link))) yield draft
    }
    const least = this.works ? likely + 2 : likely
    yield* withEachSource(editor, base, editor.inputs.fields, this.#triedSources, { least })
    // A refusal that was new may have lacked only what has been made since.
    for (const refused of this.#frontier.slice(-3))
      for (const from of starts.slice(0, 2)) yield follow(editor, refused, from, 0.4)
    for (const from of others.slice(0, 4)) {
      const draft = this.works ? undefined : follow(editor, editor.fresh(), from)
      if (draft) yield afresh(draft)
    }
    for (const from of others)
      if (!this.works) yield follow(editor, editor.fresh(editor.ground.rng.between(0, 2)), from, 0.7)
  }

  /** With the arguments that have just worked, each operation that has not. */
  *#switching(entry: Entry): Plan {
    for (const { path, failing } of this.#switches.values())
      for (const value of failing) yield this.editor.put(entry, { path }, value)
  }

  /** Notes the texts that led somewhere new in a field, and whether they have worked. */
  noteOperation({ changed: path, args, links, outcome, covers }: Entry): void {
    for (const { path: place, failing } of this.#switches.values())
      if (succeeded(outcome)) failing.delete(valueAt(args, place))
    const value = path?.length === 1 ? valueAt(args, path) : undefined
    if (typeof value !== 'string' || !/^[\p{L}_-]{2,30}$/u.test(value) || marksIn(value).length > 0) return
    if (
      links.some(({ at }) => at[0] === path![0]) ||
      succeeded(outcome) ||
      (outcome.text.includes(value) && covers.length === 0)
    )
      return
    const known = this.#switches.get(path![0]!)
    if (known && known.failing.size < maxOperations) known.failing.add(value)
    else if (!known && covers.length > 0)
      this.#switches.set(path![0]!, { path: path!, failing: new Set([value]) })
  }

  *#querying(base: Draft, tables: readonly Table[]): Plan {
    const { editor } = this
    for (const { name } of tables) this.#triedTables.add(name)
    if (tables.length === 0 || this.#triedTables.size - tables.length > 2) return
    for (const field of editor.inputs.fields.filter((one) => holdsSql(editor, one)))
      for (const table of tables.slice(0, 3)) yield* withEachStatement(editor, base, field, table)
  }

  /** Conditions that name a field come first, and each is left as soon as all its branches have run. */
  *#turningEach(entry: Entry, reached: readonly Decision[], fresh: ReadonlySet<Decision>): Plan {
    const { editor } = this
    const { isOpen } = this.#around.feedback
    const fields = editor.fieldsOf(entry)
    const rank = (decision: Decision): number =>
      (fieldsNamedIn(decision.clues, fields).length > 0 ? 0 : 2) + (fresh.has(decision) ? 0 : 1)
    const ranked = reached.filter(isOpen).map((decision) => ({ decision, rank: rank(decision) }))
    for (const { decision, rank: order } of ranked.sort((one, other) => one.rank - other.rank)) {
      const visits = this.#visits.get(decision) ?? 0
      if (!fresh.has(decision) && visits >= (order < 2 ? visitsPerDecision : 1)) continue
      this.#visits.set(decision, visits + 1)
      if (order >= 2 && !this.#around.feedback.mayGuessAt(decision)) continue
      for (const move of isOpen(decision) ? turning(editor, entry, decision.clues) : []) {
        if (!isOpen(decision)) break
        yield move
      }
    }
  }
}
