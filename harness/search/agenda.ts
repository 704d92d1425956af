import type { Decision } from '../core/coverage.ts'
import { looksReadOnly } from '../inference/effects.ts'
import { succeeded } from '../oracle/classifier.ts'
import { fingerprintOf } from '../schema/dice.ts'
import type { Editor } from './editor.ts'
import { isRealSuccess, type Feedback } from './feedback.ts'
import { replaceMarks } from './marks.ts'
import { fieldsNamedIn, turning } from './mutations/clues.ts'
import { holdsSql, inWorkspace, withEachStatement } from './mutations/documents.ts'
import { havoc } from './mutations/havoc.ts'
import { follow, withEachSource } from './mutations/links.ts'
import { repairsOf } from './mutations/repairs.ts'
import { withOtherSteps, type Neighbour } from './mutations/steps.ts'
import { around, withEachChoice, withRealContent } from './mutations/sweep.ts'
import type { Draft, Entry, Move } from './types.ts'
import type { Table } from './values/sql.ts'

type Plan = Iterator<Move | Draft | undefined>

/** Calls of one skill, at an effort of 1. */
const budget = {
  inAll: 400,
  /** Planned ones, since it last got further. */
  planned: 80,
  /** Random ones since then: with nothing known to be left, with branches left, and while it has never succeeded. */
  random: { done: 4, open: 16, failing: 32 },
}
const visitsPerDecision = 2

export interface Surroundings {
  feedback: Feedback
  effort: number
  /** Successes of any skill that got further, in order. */
  milestones: readonly Entry[]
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
  readonly #plans: Plan[] = []
  readonly #visits = new Map<Decision, number>()
  readonly #sent = new Set<number>()
  readonly #triedSources = new Set<string>()
  readonly #triedTables = new Set<string>()
  #followed = 0
  #idle = { planned: 0, random: 0 }

  constructor(editor: Editor, surroundings: Surroundings) {
    this.editor = editor
    this.#around = surroundings
    this.#plans.push([inWorkspace(editor), editor.fresh(0), editor.fresh(1)].values())
  }

  /** The call that is likeliest to work again. */
  get best(): Entry | undefined {
    return this.successes.find(isRealSuccess) ?? this.successes[0]
  }

  get works(): boolean {
    return this.successes.some(isRealSuccess)
  }

  /** Plans what to do with what other skills have found since this was last asked. */
  catchUp(): void {
    const { editor, best } = this
    const { milestones } = this.#around
    const news = milestones.slice(this.#followed).filter(({ skill }) => skill !== editor.skill.name)
    this.#followed = milestones.length
    const tables = [...editor.ground.tables.values()].filter(({ name }) => !this.#triedTables.has(name))
    const base = best ?? editor.fresh()
    if (!base || news.length + tables.length === 0) return
    const isStuck = !best || !isRealSuccess(best)
    // One from each skill, and for a skill that works already only the latest few.
    const starts = [...new Map(news.map((entry) => [entry.skill, entry])).values()].slice(isStuck ? -24 : -4)
    this.#plans.push(this.#following(base, starts, isStuck), this.#querying(base, tables))
    if (isStuck) this.#idle.planned = Math.min(this.#idle.planned, (budget.planned * this.#around.effort) / 2)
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
    const fresh = new Set(found.flatMap(({ decision }) => decision ?? []))
    if (found.length > 0 || isFirstToWork) this.#plans.push(this.#turningEach(entry, [...reached], fresh))
  }

  /** A planned move, or with `mayGamble` a random one. `undefined` once the skill has stopped getting further. */
  next(mayGamble: boolean): Move | undefined {
    const { effort } = this.#around
    if (this.isGivenUp || this.calls >= budget.inAll * effort) return undefined
    while (this.#plans.length > 0 && this.#idle.planned < budget.planned * effort) {
      // The latest find is the deepest.
      const at =
        this.#plans.length - 1 - Math.floor(this.#plans.length * this.editor.ground.dice.fraction() ** 2)
      const { done, value } = this.#plans[at]!.next()
      if (done) this.#plans.splice(at, 1)
      const move = this.#unlessSent(value)
      if (move) return (this.#idle.planned++, move)
    }
    while (mayGamble && this.#idle.random++ < this.#patience * effort) {
      const move = this.#unlessSent(this.#gamble())
      if (move) return move
    }
    return undefined
  }

  get #patience(): number {
    const { feedback } = this.#around
    if (!this.works) return budget.random.failing
    return !feedback.isMeasured || [...this.#visits.keys()].some(feedback.isOpen)
      ? budget.random.open
      : budget.random.done
  }

  #gamble(): Move | Draft | undefined {
    const { editor } = this
    const { dice } = editor.ground
    const { milestones, writers } = this.#around
    const pool = this.successes.length > 0 && dice.chance(0.75) ? this.successes : this.corpus
    const parent =
      pool.at(-1 - Math.floor(pool.length * dice.fraction() ** 1.5)) ?? editor.fresh(dice.between(0, 5))
    const from = dice.pick(milestones)
    const roll = dice.fraction()
    if (!parent) return undefined
    if (roll < 0.2) return withOtherSteps(editor, parent, writers())
    const followed =
      from &&
      roll < 0.45 &&
      follow(editor, dice.chance(0.5) ? parent : editor.fresh(dice.between(0, 5)), from, dice.fraction())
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

  *#following(base: Draft, starts: readonly Entry[], isStuck: boolean): Plan {
    const { editor } = this
    // What a listing shows depends on what has been made since.
    if (looksReadOnly(editor.skill) && this.best) yield { ...base, after: starts.slice(-2) }
    for (const from of starts) yield follow(editor, isStuck ? editor.fresh() : base, from)
    yield* withEachSource(editor, base, editor.inputs.fields, this.#triedSources)
    if (isStuck)
      for (const from of starts)
        yield follow(editor, editor.fresh(editor.ground.dice.between(0, 2)), from, 0.7)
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
