import type { FileChange } from '../core/effects.ts'
import { forEachLeaf } from '../core/json.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { creates, looksDestructive, looksReadOnly } from '../inference/effects.ts'
import { succeeded } from '../oracle/classifier.ts'
import { Dice } from '../schema/dice.ts'
import { Agenda } from './agenda.ts'
import { Editor, type Ground } from './editor.ts'
import { Feedback, isRealSuccess } from './feedback.ts'
import { Copy, History } from './history.ts'
import { markSource, marksIn } from './marks.ts'
import { afresh } from './mutations/steps.ts'
import { shapeOfChange } from './shapes.ts'
import type { Draft, Entry, Link, Move } from './types.ts'
import { Dictionary } from './values/dictionary.ts'
import { tokensOf } from './values/harvest.ts'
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

const movesPerTurn = 12
/** Asking what ran costs as much as several calls, so it is asked less often while nothing is new. */
const longestStride = 12
const maxCrashes = 3

/** Makers come first and what destroys comes last, so that each finds something to work on. */
const turnOf = (skill: Skill): number =>
  looksDestructive(skill) ? 3 : creates(skill) ? 0 : looksReadOnly(skill) ? 1 : 2

/** Calls a library so as to run as much of its code as it can. */
export class Search {
  readonly history: History
  readonly feedback: Feedback
  readonly ground: Ground
  readonly agendas = new Map<string, Agenda>()
  ranOutOfTime = false
  readonly #context: SuiteContext
  readonly #options: SearchOptions
  readonly #milestones: Entry[] = []
  #wentDown = false
  readonly #strides = new Map<string, number>()
  readonly #crashes = new Map<string, number>()
  /** Calls that worked on their records once, and have been refused since. */
  readonly #failuresInARow = new Map<string, number>()

  constructor(context: SuiteContext, options: SearchOptions) {
    const dice = new Dice(context.seed, 'search')
    this.#context = context
    this.#options = options
    this.history = new History(context.library)
    this.feedback = new Feedback(context.coverage)
    this.ground = {
      dice,
      dictionary: new Dictionary(),
      scratch: context.launcher.scratch,
      newMark: markSource(dice),
      tables: new Map(),
      samples: new Map(),
    }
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
        new Agenda(editor, { feedback: this.feedback, effort, milestones: this.#milestones, writers }),
      )
    }
  }

  async run(): Promise<void> {
    const deadline = performance.now() + (this.#options.timeLimitMs ?? Infinity)
    await this.#seed()
    for (let round = 0, moved = true; moved; round++) {
      moved = round < 2
      for (const agenda of this.agendas.values()) {
        this.ranOutOfTime = performance.now() > deadline
        if (this.ranOutOfTime || this.#context.signal.aborted) return
        this.#context.progress(`${agenda.editor.skill.name}, round ${round + 1}`)
        agenda.catchUp()
        moved = (await this.#turn(agenda, round === 0 ? 2 : movesPerTurn, round > 2, deadline)) || moved
      }
    }
  }

  /** Makes the steps again under new names. Gives what turns a later step into one that refers to the copies. */
  async copy(steps: readonly Draft[], last?: Draft): Promise<Copy> {
    const copy = new Copy(last ? [...steps, last] : steps, this.ground.newMark)
    for (const step of steps) {
      const [entry] = await this.send([copy.of(step)])
      entry!.tokens = tokensOf(entry!)
      copy.note(step, entry!)
    }
    return copy
  }

  /** Sends calls, and asks nothing about them. */
  async send(drafts: readonly Draft[]): Promise<Entry[]> {
    const entries = await this.history.send(drafts)
    for (const entry of entries) this.#options.observe?.(entry)
    for (const { skill, outcome } of entries) {
      if (outcome.kind === 'crashed') this.#crashes.set(skill, (this.#crashes.get(skill) ?? 0) + 1)
      const agenda = this.agendas.get(skill)
      if (!agenda) continue
      agenda.calls++
      agenda.isGivenUp ||= outcome.kind === 'timed-out' || (this.#crashes.get(skill) ?? 0) >= maxCrashes
      agenda.isGivenUp ||= outcome.kind === 'withheld' && agenda.successes.length === 0
    }
    return entries
  }

  /** The workspace and the user's cases. */
  async #seed(): Promise<void> {
    const { ground } = this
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
    const { name } = agenda.editor.skill
    const waiting: Draft[] = []
    let made = 0
    for (let move; made < moves && performance.now() < deadline && (move = agenda.next(mayGamble)); made++) {
      const { draft, copy, times = 1 } = this.#onSoundRecords(agenda, move)
      if (!copy?.length && times === 1) waiting.push(this.#underNewName(agenda, draft))
      if (copy?.length || times > 1 || waiting.length >= (this.#strides.get(name) ?? 1))
        await this.#measure(waiting.splice(0))
      if (!copy?.length && times === 1) continue
      const last = copy?.length ? (await this.copy(copy, draft)).of(draft) : draft
      if (copy?.length) await this.feedback.take()
      await this.#repeat(agenda, last, times)
    }
    await this.#measure(waiting)
    return made > 0
  }

  async #repeat(agenda: Agenda, draft: Draft, times: number): Promise<void> {
    if (!mayWrite(agenda.editor.skill)) return this.#measure([draft])
    const earlier = await this.send(
      Array.from({ length: times - 1 }, () => this.#underNewName(agenda, draft)),
    )
    await this.#measure([{ ...this.#underNewName(agenda, draft), after: [...draft.after, ...earlier] }])
  }

  /** What destroys gets records of its own. So does a call whose records seem used up. */
  #onSoundRecords({ editor: { skill }, best }: Agenda, move: Move): Move {
    if (move.copy) return move
    const isStale = best !== undefined && (this.#failuresInARow.get(skill.name) ?? 0) % 3 === 2
    const needsOwn =
      looksDestructive(skill) || isStale || (!looksReadOnly(skill) && this.ground.dice.chance(0.1))
    return needsOwn ? { ...move, ...afresh(move.draft) } : move
  }

  /** A maker is mostly given a new name, as it may refuse one that is taken. */
  #underNewName({ editor: { skill } }: Agenda, draft: Draft): Draft {
    if (looksReadOnly(skill) || this.ground.dice.chance(0.1)) return draft
    return new Copy([draft], this.ground.newMark).of(draft)
  }

  /** Sends calls of one skill, and finds out which of them showed something new. */
  async #measure(drafts: readonly Draft[]): Promise<void> {
    const agenda = drafts[0] && this.agendas.get(drafts[0].skill)
    if (!agenda) return
    const { feedback } = this
    const { skill } = agenda.editor
    const { result: entries, files } = looksReadOnly(skill)
      ? { result: await this.send(drafts), files: [] }
      : await this.#context.effects.watch(() => this.send(drafts))
    const points = await feedback.take()
    // What runs as the library starts again belongs to no call.
    const wasRestarted = this.#wentDown
    this.#wentDown = entries.some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')
    const isNews = !wasRestarted && points.some(feedback.isNew)
    if (entries.length === 1 && !wasRestarted) feedback.creditCode(entries[0]!, points)
    this.#learn(entries, files)
    this.#strides.set(skill.name, isNews ? 1 : Math.min(longestStride, entries.length * 2))
    if (!isNews || entries.length === 1) return
    for (const entry of entries)
      if (points.some(feedback.isNew)) await this.#measure([this.#underNewName(agenda, entry)])
    // No call does it a second time, so it took them all.
    const last = entries.findLast(({ outcome }) => succeeded(outcome)) ?? entries.at(-1)!
    if (!points.some(feedback.isNew)) return
    last.after = [
      ...last.after,
      ...entries.filter((entry) => entry.index < last.index && this.history.leftTrace(entry)),
    ]
    feedback.creditCode(last, points)
    agenda.keep(last)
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
      this.#failuresInARow.set(entry.skill, works ? 0 : (this.#failuresInARow.get(entry.skill) ?? 0) + 1)
      feedback.creditAnswer(entry, agenda?.editor)
      for (const change of own) feedback.creditShape(entry, shapeOfChange(change, ground.scratch))
      for (const { path } of entry.files) ground.samples.set(path, entry)
      if (entry.covers.length === 0) continue

      const paths = [
        ...entry.files.map(({ path }) => path),
        ...own.flatMap(({ path, change }) => (change === 'deleted' ? [] : path)),
      ]
      const inFiles = [...new Set(paths)]
        .slice(0, 12)
        .flatMap((path) => tokensOfFile(path, ground, this.#context.effects, entry))
      entry.tokens = [...tokensOf(entry), ...inFiles]
      const isGone = agenda && looksDestructive(agenda.editor.skill) && !creates(agenda.editor.skill)
      if (!isGone) for (const token of entry.tokens) dictionary.add(token)
      if (works) this.#noteSuccess(entry, agenda)
      agenda?.keep(entry)
    }
  }

  #noteSuccess(entry: Entry, agenda: Agenda | undefined): void {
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
    if (agenda && agenda.corpus.length > 0 && !agenda.successes.some(isRealSuccess))
      for (const { at, token } of entry.links)
        ground.dictionary.prove(String(at.findLast((step) => typeof step === 'string')), token)
    if (this.feedback.isProgress(entry)) this.#milestones.push(entry)
  }
}
