import type { FileChange } from '../core/effects.ts'
import { forEachLeaf } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { creates, looksReadOnly, wordsFor } from '../inference/effects.ts'
import { nounsOf } from '../inference/names.ts'
import { verbs } from '../lexicon/verbs.ts'
import { succeeded } from '../oracle/classifier.ts'
import { RandomSource } from '../schema/random-source.ts'
import { Agenda } from './agenda.ts'
import { Editor } from './editor.ts'
import type { Ground } from './ground.ts'
import { Feedback, isRealSuccess } from './feedback.ts'
import { Copy, History, lineageOf } from './history.ts'
import { markSource, marksIn } from './marks.ts'
import { Renewals } from './renewals.ts'
import { shapeOfChange } from './shapes.ts'
import type { Draft, Entry, Link } from './types.ts'
import { Dictionary } from './values/dictionary.ts'
import { tokensOf } from './values/harvest.ts'
import { Origins } from './values/origins.ts'
import { noteTables, pathsIn, tokensOfFile } from './workspace.ts'

export interface SearchOptions {
  /** Multiplies every budget of calls. */
  effort?: number
  /** It stops after this long, wherever it is. Without it, one seed gives one search. */
  timeLimitMs?: number
  /** Sees each call as it is answered. */
  observe?(entry: Entry): void
  /** Skills that are to get no calls. */
  without?: ReadonlySet<string>
}

/** In the first rounds most calls go to the skills that have not worked yet, and none is random. */
const openingRounds = 4
const openingMoves = 2
const movesPerTurn = 12
/** Asking what ran costs as much as several calls, so it is asked less often while nothing is new. */
const longestStride = 12
const maxCrashes = 3

const deletes = (skill: Skill): boolean =>
  wordsFor(skill).some((word) => verbs.destroys.has(word) || verbs.deletes.has(word)) && !looksReadOnly(skill)

/** Makers come first and what destroys comes last, so that each finds something to work on. */
const turnOf = (skill: Skill): number =>
  deletes(skill) ? 3 : creates(skill) ? 0 : looksReadOnly(skill) ? 1 : 2

/** Calls a library so as to run as much of its code as it can. */
export class Search {
  readonly history: History
  readonly feedback: Feedback
  readonly ground: Ground
  readonly agendas = new Map<string, Agenda>()
  readonly renewals = new Renewals()
  ranOutOfTime = false
  readonly #context: SuiteContext
  readonly #options: SearchOptions
  readonly #milestones: Entry[] = []
  #wentDown = false
  readonly #origins = new Origins()
  readonly #strides = new Map<string, number>()
  readonly #crashes = new Map<string, number>()

  constructor(context: SuiteContext, options: SearchOptions) {
    const rng = new RandomSource(context.seed, 'search')
    const { scratch } = context.launcher
    this.#context = context
    this.#options = options
    this.history = new History(context.library)
    this.feedback = new Feedback(context.coverage)
    this.ground = {
      rng,
      dictionary: new Dictionary(),
      scratch,
      workspace:
        pathsIn(scratch).length > 0 ? { key: 'root path', value: scratch, origin: 'file' } : undefined,
      newMark: markSource(rng),
      tables: new Map(),
      samples: new Map(),
    }
    const topics = new Map(context.library.callable.map((skill) => [skill.name, nounsOf(skill)]))
    const writers = (): Agenda[] =>
      [...this.agendas.values()].filter(
        ({ editor, successes }) => successes.length > 0 && !looksReadOnly(editor.skill),
      )
    for (const skill of context.library.callable.toSorted((one, other) => turnOf(one) - turnOf(other))) {
      const isTarget = context.skills.includes(skill)
      // A skill of another shard only has to make what ours need.
      if (options.without?.has(skill.name) || (!isTarget && !creates(skill) && context.skills.length > 8))
        continue
      const effort = (options.effort ?? 1) * (isTarget ? 1 : 0.25)
      const editor = new Editor(skill, context.inputs(skill), this.ground)
      this.agendas.set(
        skill.name,
        new Agenda(editor, {
          feedback: this.feedback,
          effort,
          milestones: this.#milestones,
          topics,
          writers,
        }),
      )
    }
  }

  async run(): Promise<void> {
    const { timeLimitMs = Infinity } = this.#options
    const deadline = performance.now() + timeLimitMs
    const spentMs = new Map<Agenda, number>()
    await this.#seed()
    for (let round = 0, moved = true; moved; round++) {
      moved = round < openingRounds
      for (const agenda of this.agendas.values()) {
        const started = performance.now()
        const spent = spentMs.get(agenda) ?? 0
        const isLate = started > deadline
        this.ranOutOfTime ||= isLate
        if (isLate || this.#context.signal.aborted) return
        if (spent > timeLimitMs / Math.min(4, this.agendas.size)) continue
        this.#context.progress(`${agenda.editor.skill.name}, round ${round + 1}`)
        if (round > 0) agenda.catchUp()
        const moves = round === 0 || (round < openingRounds && agenda.works) ? openingMoves : movesPerTurn
        moved = (await this.#turn(agenda, moves, round >= openingRounds, deadline)) || moved
        spentMs.set(agenda, spent + performance.now() - started)
      }
    }
  }

  /** Makes the steps again under new names. Gives what turns a later step into one that refers to the copies. */
  async copy(steps: readonly Draft[]): Promise<Copy> {
    const copy = new Copy(steps, this.ground.newMark)
    for (const step of steps) {
      const [entry] = await this.send([copy.of(step)])
      if (entry!.tokens.length === 0) entry!.tokens = tokensOf(entry!)
      copy.note(step, entry!)
    }
    return copy
  }

  /** Sends calls, and asks nothing about them. */
  async send(drafts: readonly Draft[]): Promise<Entry[]> {
    const entries = await this.history.send(drafts)
    for (const entry of entries) {
      this.#options.observe?.(entry)
      if (succeeded(entry.outcome) && creates(this.#context.library.skill(entry.skill)!))
        this.#origins.note((entry.tokens = tokensOf(entry)))
    }
    for (const { skill, outcome } of entries) {
      if (outcome.kind === 'crashed') this.#crashes.set(skill, (this.#crashes.get(skill) ?? 0) + 1)
      const agenda = this.agendas.get(skill)
      if (!agenda) continue
      agenda.isGivenUp ||= outcome.kind === 'timed-out' || (this.#crashes.get(skill) ?? 0) >= maxCrashes
      agenda.isGivenUp ||= outcome.kind === 'withheld' && agenda.successes.length === 0
    }
    return entries
  }

  /** The workspace and the user's cases. */
  async #seed(): Promise<void> {
    const { ground } = this
    if (ground.workspace) ground.dictionary.add(ground.workspace)
    for (const path of pathsIn(ground.scratch).reverse())
      for (const token of tokensOfFile(path, ground, this.#context.effects)) ground.dictionary.add(token)
    for (const played of await this.#context.knowledge.playedCases()) {
      const earlier: Entry[] = []
      for (const { call, outcome } of played) {
        const links: Link[] = []
        forEachLeaf(call.args, (leaf, at) => {
          const token = earlier.flatMap(({ tokens }) => tokens).find(({ value }) => value === leaf)
          if (token) links.push({ at, token })
        })
        const entry = this.history.add({ ...call, links, after: earlier.slice(-1), files: [] }, outcome)
        this.#learn([entry], [])
        earlier.push(entry)
      }
    }
    await this.feedback.take()
  }

  async #turn(agenda: Agenda, moves: number, mayGamble: boolean, deadline: number): Promise<boolean> {
    const { skill } = agenda.editor
    const waiting: Draft[] = []
    let made = 0
    for (let move; made < moves && performance.now() < deadline && (move = agenda.next(mayGamble)); made++) {
      // What deletes gets records of its own.
      const { draft, copy = deletes(skill) ? lineageOf(move.draft) : [], times = 1 } = move
      const isPlain = copy.length === 0 && (times === 1 || looksReadOnly(skill))
      if (isPlain) waiting.push(this.#underNewName(this.renewals.current(draft)))
      if (!isPlain || waiting.length >= (this.#strides.get(skill.name) ?? 1))
        await this.#sendInPlace(agenda, waiting.splice(0))
      if (!isPlain) await this.#sendOnCopy(agenda, draft, copy, times)
    }
    await this.#sendInPlace(agenda, waiting)
    return made > 0
  }

  async #sendInPlace(agenda: Agenda, drafts: readonly Draft[]): Promise<void> {
    const entries = await this.#measure(agenda, drafts)
    const doubtful = entries.filter((entry) => this.renewals.castsDoubt(entry)).at(-1)
    if (!doubtful) return
    const { entry, copy } = await this.#sendOnCopy(agenda, doubtful, lineageOf(doubtful), 1)
    this.renewals.settle(doubtful, entry, copy)
  }

  async #sendOnCopy(
    agenda: Agenda,
    draft: Draft,
    steps: readonly Draft[],
    times: number,
  ): Promise<{ entry: Entry; copy: Copy }> {
    const copy = await this.copy(steps)
    if (steps.length > 0) await this.feedback.take()
    const moved = copy.of(draft)
    const drafts = Array.from({ length: times }, () => this.#underNewName(moved))
    const earlier = await this.send(drafts.slice(1))
    const [entry] = await this.#measure(agenda, [{ ...drafts[0]!, after: [...moved.after, ...earlier] }])
    agenda.calls += steps.length + times - 1
    return { entry: entry!, copy }
  }

  /** A writer is mostly given new names for what it makes, as it may refuse one that is taken. */
  #underNewName(draft: Draft): Draft {
    if (looksReadOnly(this.#context.library.skill(draft.skill)!) || this.ground.rng.chance(0.05)) return draft
    return new Copy([draft], this.ground.newMark).of(draft)
  }

  /** Sends calls of one skill, and finds out which of them showed something new. */
  async #measure(agenda: Agenda, drafts: readonly Draft[]): Promise<Entry[]> {
    if (drafts.length === 0) return []
    const { feedback } = this
    const { skill } = agenda.editor
    agenda.calls += drafts.length
    const watches = !looksReadOnly(skill) && agenda.successes.length < (feedback.isMeasured ? 3 : 12)
    const { result: entries, files } = watches
      ? await this.#context.effects.watch(() => this.send(drafts))
      : { result: await this.send(drafts), files: [] }
    const points = await feedback.take()
    // What runs as the library starts again belongs to no call.
    const wasRestarted = this.#wentDown
    this.#wentDown = entries.some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')
    const hasNews = (): boolean => !wasRestarted && points.some(feedback.isNew)
    this.#strides.set(skill.name, hasNews() ? 1 : Math.min(longestStride, entries.length * 4))
    if (entries.length === 1 && !wasRestarted) feedback.creditCode(entries[0]!, points)
    this.#learn(entries, files)
    // Those with an answer of a new shape are the likeliest to have run the new code.
    for (const entry of entries.toSorted((one, other) => other.covers.length - one.covers.length))
      if (hasNews()) await this.#measure(agenda, [this.#underNewName(entry)])
    if (!hasNews()) return entries
    // No call runs it a second time, so it took them all.
    const last = entries.findLast(({ outcome }) => succeeded(outcome)) ?? entries.at(-1)!
    const earlier = entries.filter((entry) => entry.index < last.index && this.history.leftTrace(entry))
    last.after = [...last.after, ...earlier]
    feedback.creditCode(last, points)
    agenda.keep(last)
    return entries
  }

  #learn(entries: readonly Entry[], changes: readonly FileChange[]): void {
    const { feedback, ground } = this
    const { dictionary } = ground
    const writers = entries.filter(({ outcome }) => succeeded(outcome))
    const writerOf = ({ path }: FileChange): Entry | undefined =>
      writers.findLast(({ args }) => marksIn(path).some((mark) => marksIn(args).includes(mark))) ??
      writers.at(-1)
    const changesBy = changes.slice(0, 60).map((change) => ({ change, writer: writerOf(change) }))
    for (const entry of entries) {
      if (entry.outcome.kind === 'withheld') continue
      const agenda = this.agendas.get(entry.skill)
      const own = changesBy.flatMap(({ change, writer }) => (writer === entry ? change : []))
      const works = isRealSuccess(entry)
      if (agenda && !agenda.works) for (const link of entry.links) dictionary.judge(entry.skill, link, works)
      feedback.creditAnswer(entry, agenda?.editor)
      for (const change of own) feedback.creditShape(entry, shapeOfChange(change, ground.scratch))
      for (const { path } of entry.files) ground.samples.set(path, entry)
      agenda?.noteOperation(entry)
      if (entry.covers.length === 0) continue

      const isMaker = agenda !== undefined && creates(agenda.editor.skill)
      const paths = [
        ...entry.files.map(({ path }) => path),
        // A call that writes many files is laying out a store of its own.
        ...(own.length > 8 ? [] : own).flatMap(({ path, change }) => (change === 'deleted' ? [] : path)),
      ]
      const inFiles = [...new Set(paths)]
        .slice(0, 12)
        .flatMap((path) => tokensOfFile(path, ground, this.#context.effects, entry))
      entry.tokens = [
        ...tokensOf(entry).map((token) => (isMaker ? token : this.#origins.trace(token))),
        ...inFiles,
      ]
      const isGone = agenda !== undefined && deletes(agenda.editor.skill)
      if (!isGone) for (const token of entry.tokens) dictionary.add(token)
      if (works) this.#noteSuccess(entry, isGone)
      agenda?.keep(entry)
    }
  }

  #noteSuccess(entry: Entry, isGone: boolean): void {
    const { ground } = this
    noteTables(ground, `${JSON.stringify(entry.args)} ${entry.outcome.text.slice(0, 20_000)}`, entry)
    for (const { key, value } of entry.tokens) {
      const name = String(value)
      if (
        /^tables?(?:.?name)?$/i.test(key) &&
        /^[a-z]\w*$/i.test(name) &&
        !ground.tables.has(name) &&
        entry.tokens.every((token) => token.origin !== 'argument' || token.value !== value)
      )
        ground.tables.set(name, { name, columns: [], entry })
    }
    if (!isGone && this.feedback.isProgress(entry)) this.#milestones.push(entry)
  }
}
