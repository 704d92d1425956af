import { isDeepStrictEqual } from 'node:util'
import type { Call } from '../core/call.ts'
import type { CodePoint } from '../core/coverage.ts'
import type { FileChange } from '../core/effects.ts'
import { forEachLeaf, valueAt } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { creates } from '../inference/effects.ts'
import { succeeded } from '../oracle/classifier.ts'
import { RandomSource } from '../schema/random-source.ts'
import { Agenda, stages, type Milestone, type Stage } from './agenda.ts'
import { gotFurther } from './blame.ts'
import { Ceilings } from './ceilings.ts'
import { Feedback, isRealSuccess } from './feedback.ts'
import { Copy, History, lineageOf } from './history.ts'
import { markSource, marksIn } from './marks.ts'
import { Mutator } from './mutator.ts'
import { mayNameOperation, operationOf, selectorOf, type Operation } from './operations.ts'
import { Records } from './records.ts'
import { shapeOfChange, shapesOf } from './shapes.ts'
import type { Draft, Entry, Link, Move, MutationContext } from './types.ts'
import { Dictionary } from './values/dictionary.ts'
import { tokensOf } from './values/harvest.ts'
import { Provenance } from './values/provenance.ts'
import { noteTablesIn, pathsIn, tokensOfFile } from './workspace.ts'

export interface SearchOptions {
  /** Multiplies every budget of calls. */
  effort?: number
  /** It stops after this long, wherever it is. Without it, one seed gives one search. */
  timeLimitMs?: number
  /** Sees each call as it is answered. */
  observe?(entry: Entry): void
  /** Skills that are to get no calls. */
  without?: ReadonlySet<string>
  ceilings?: Ceilings
}

/** One operation, as it is being searched. */
interface Lane {
  agenda: Agenda
  records: Records
  /** How many calls go between two asks of what ran. */
  stride: number
  crashes: number
  repeats: number
  spentMs: number
  shapesOfNoOperation: Set<string>
}

const movesPerTurn = 12
const movesToSucceed = 5
/** Asking what ran costs as much as a call or more, so it is asked less often while nothing is new. */
const longestStride = 6
const maxCrashes = 3
const maxRepeats = 10
const maxResets = 3
const maxOperations = 40
/** What the files of the workspace count as coming from. */
const noSkill = { name: '', description: '' } as Skill

/** Makers come first and what destroys comes last, so that each finds something to work on. */
const turns: Operation['effect'][] = ['creates', 'reads', 'changes', 'deletes']
const turnOf = ({ agenda }: Lane): number => turns.indexOf(agenda.mutator.operation.effect)

/** Calls a library so as to run as much of its code as it can. */
export class Search {
  readonly history: History
  readonly shared: MutationContext
  ranOutOfTime = false
  readonly #context: SuiteContext
  readonly #options: SearchOptions
  readonly #feedback: Feedback
  readonly #ceilings: Ceilings
  /** By skill, and then by the value that picks the operation. */
  readonly #lanes = new Map<string, Map<unknown, Lane>>()
  readonly #milestones: Milestone[] = []
  readonly #provenance = new Provenance()
  #deadline = Infinity
  #wentDown = false
  /** In a row, of those that need no other call and have worked. */
  #failedMakers = 0

  constructor(context: SuiteContext, options: SearchOptions) {
    const rng = new RandomSource(context.seed, 'search')
    const { scratch } = context.launcher
    this.#context = context
    this.#options = options
    this.#ceilings = options.ceilings ?? new Ceilings()
    this.#feedback = new Feedback(context.coverage)
    this.history = new History(context.library)
    this.shared = {
      rng,
      dictionary: new Dictionary(({ entry }) => context.library.skill(entry?.skill ?? '') ?? noSkill),
      scratch,
      workspace: pathsIn(scratch),
      newMark: markSource(rng),
      shown: (value) => this.history.firstShowing(value),
      tables: new Map(),
    }
    for (const skill of context.library.callable) {
      // A skill of another shard only has to make what ours need.
      const isNeeded = context.skills.includes(skill) || creates(skill) || context.skills.length <= 8
      if (!isNeeded || options.without?.has(skill.name)) continue
      const values: unknown = selectorOf(context.inputs(skill))?.schema.enum
      const named = Array.isArray(values) ? values.filter((value) => typeof value === 'string') : []
      for (const value of named.length > 1 && named.length <= maxOperations ? named : [undefined])
        this.#open(skill, value)
    }
  }

  get agendas(): Agenda[] {
    return this.#inTurn().map(({ agenda }) => agenda)
  }

  /** First every operation is brought to succeed, as far as the others' successes allow. Then each is explored. */
  async run(): Promise<void> {
    this.#deadline = performance.now() + (this.#options.timeLimitMs ?? Infinity)
    await this.#seed()
    await this.#reachAll()
    await this.#explore()
    const failing = this.agendas.filter(
      ({ works, isGivenUp, onlyDiscovers }) => !works && !isGivenUp && !onlyDiscovers,
    )
    if (failing.length === 0 || this.ranOutOfTime) return
    // The systematic passes start from what the model has learnt, which may hold the value that was lacking.
    for (const agenda of failing) agenda.adopt(await this.#context.knowledge.successes(agenda.mutator.skill))
    await this.#feedback.take()
    await this.#explore()
  }

  /** Makes the steps again under new names. Gives what turns a later step into one that refers to the copies. */
  async copy(steps: readonly Draft[], copy = new Copy(this.shared.newMark)): Promise<Copy> {
    copy.rename(steps)
    for (const step of steps) {
      const [entry] = await this.send([copy.of(step)])
      if (entry!.tokens.length === 0) entry!.tokens = tokensOf(entry!)
      entry!.points = step.points
      copy.note(step, entry!)
      const isPlainMaker = step === this.#laneOf(step)?.agenda.best && lineageOf(step).length === 0
      if (isPlainMaker) this.#failedMakers = succeeded(entry!.outcome) ? 0 : this.#failedMakers + 1
    }
    return copy
  }

  /** Sends calls, and asks nothing about them. */
  async send(drafts: readonly Draft[]): Promise<Entry[]> {
    const entries = await this.history.send(drafts)
    for (const entry of entries) {
      const [lane, { kind }] = [this.#laneOf(entry), entry.outcome]
      this.#options.observe?.(entry)
      if (!lane) continue
      const { agenda } = lane
      entry.isRead = agenda.mutator.operation.effect === 'reads'
      if (succeeded(entry.outcome) && agenda.mutator.operation.effect === 'creates')
        this.#provenance.note((entry.tokens = tokensOf(entry)))
      lane.crashes += Number(kind === 'crashed')
      const wasTooLarge = this.#ceilings.note(entry, entry.outcome)
      agenda.isGivenUp ||=
        (kind === 'timed-out' && !wasTooLarge) ||
        lane.crashes >= maxCrashes ||
        (kind === 'withheld' && !agenda.best)
    }
    return entries
  }

  #open(skill: Skill, value: string | undefined): Lane {
    const inputs = this.#context.inputs(skill)
    const operation = operationOf(
      skill,
      value === undefined ? undefined : { field: selectorOf(inputs)!, value },
    )
    const effort = (this.#options.effort ?? 1) * (this.#context.skills.includes(skill) ? 1 : 0.25)
    const surroundings = { feedback: this.#feedback, effort, milestones: this.#milestones }
    const agenda = new Agenda(new Mutator(skill, operation, inputs, this.shared), surroundings)
    const lane = {
      agenda,
      records: new Records(operation, this.shared.newMark),
      stride: 1,
      crashes: 0,
      repeats: 0,
      spentMs: 0,
      shapesOfNoOperation: new Set<string>(),
    }
    this.#lanes.set(skill.name, (this.#lanes.get(skill.name) ?? new Map()).set(value, lane))
    return lane
  }

  #laneOf({ skill, args }: Call): Lane | undefined {
    const lanes = this.#lanes.get(skill)
    const [first] = lanes?.values() ?? []
    const selector = first?.agenda.mutator.selector
    return (selector && lanes!.get(valueAt(args, selector.path))) ?? first
  }

  /** Where no schema lists the operations, a word is one if it is answered otherwise than a name of ours. */
  #discover(entry: Entry): void {
    const lane = this.#laneOf(entry)
    const { skill, selector, operation } = lane?.agenda.mutator ?? {}
    if (!lane || !skill || !selector || operation?.selector || selector.schema.enum) return
    const value = valueAt(entry.args, selector.path)
    // The refusal may repeat the word, or hold it in any case.
    const shapes = [entry, { ...entry, args: {} }].map((one) => shapesOf(one).join())
    const isKnown = shapes.some((shape) => lane.shapesOfNoOperation.has(shape))
    if (!mayNameOperation(value)) lane.shapesOfNoOperation.add(shapes[0]!)
    else if (!isKnown && this.#lanes.get(skill.name)!.size < maxOperations) {
      lane.agenda.onlyDiscovers = !lane.agenda.works
      this.#open(skill, value)
    }
  }

  #inTurn(): Lane[] {
    const lanes = [...this.#lanes.values()].flatMap((ofSkill) => [...ofSkill.values()])
    return lanes.sort((one, other) => turnOf(one) - turnOf(other))
  }

  /** The workspace and the user's cases. */
  async #seed(): Promise<void> {
    const { shared } = this
    const { scratch, workspace, dictionary } = shared
    if (workspace.length > 0) dictionary.add({ key: 'root path', value: scratch, origin: 'file' })
    for (const path of workspace.toReversed())
      for (const token of tokensOfFile(path, shared, this.#context.effects)) dictionary.add(token)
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
    await this.#feedback.take()
  }

  async #reachAll(): Promise<void> {
    const finds = (): number => this.#milestones.length + this.agendas.length
    const before = finds()
    await this.#round(({ works }, made) => !works && made < movesToSucceed, 'planned')
    if (finds() > before) await this.#reachAll()
  }

  async #explore(): Promise<void> {
    for (let at = 0; at < stages.length;)
      at = (await this.#round((_, made) => made < movesPerTurn, stages[at]!)) ? 0 : at + 1
  }

  /** A turn for each operation. It tells whether any call was made. */
  async #round(wants: (agenda: Agenda, made: number) => boolean, stage: Stage): Promise<boolean> {
    const [lanes, { entries }] = [this.#inTurn(), this.history]
    const before = entries.length
    const shareMs = (this.#options.timeLimitMs ?? Infinity) / Math.min(4, lanes.length)
    for (const lane of lanes) {
      const { agenda } = lane
      const started = performance.now()
      if (!wants(agenda, 0)) continue
      await this.#resetIfSpoilt()
      this.#context.progress(agenda.mutator.operation.name)
      agenda.catchUp()
      const waiting: Draft[] = []
      for (let made = 0, move; wants(agenda, made) && (move = agenda.next(stage)); made++) {
        const isLate = performance.now() > this.#deadline || lane.spentMs > shareMs
        this.ranOutOfTime ||= isLate
        if (isLate || this.#context.signal.aborted) break
        if (this.#ceilings.admits(move.draft)) await this.#make(lane, move, waiting)
      }
      await this.#flush(lane, waiting)
      lane.spentMs += performance.now() - started
    }
    return entries.length > before
  }

  /** A write may spoil or fill the store, and every later call would be refused for that. */
  async #resetIfSpoilt(): Promise<void> {
    const { resets, entries } = this.history
    if (this.#failedMakers < 3 || resets.length >= maxResets) return
    this.#failedMakers = 0
    resets.push(entries.length)
    await this.#context.reset()
    await this.#feedback.take()
    for (const { records } of this.#inTurn()) records.lose()
  }

  /** Makes the calls that come before a move's own. Where it needs none, it waits to be sent with others. */
  async #make(lane: Lane, move: Move, waiting: Draft[]): Promise<void> {
    const { draft, copy: given, times = 1 } = move
    const goesAlone = Boolean(move.mends ?? move.onAnswer ?? move.isChoice)
    const { agenda, records } = lane
    const { mutator } = agenda
    if (goesAlone || given || times > 1 || records.lacking(draft).length > 0) await this.#flush(lane, waiting)
    const steps = given ?? records.lacking(draft)
    const moved = (await this.copy(steps, given ? undefined : records.copy)).of(draft)
    // A writer may refuse a name that is taken.
    const [own, ...others] = Array.from({ length: times }, () =>
      mutator.operation.effect === 'reads' ? moved : mutator.renamed(moved),
    )
    const earlier = await this.send(others)
    const before = steps.length + earlier.length
    agenda.calls += before
    // Code that the steps are known to run is taken out afterwards, which saves asking.
    const known = steps.map((step) => step.points)
    if (given || earlier.length > 0 || known.includes(undefined)) await this.#feedback.take()
    else this.#feedback.disregard(known.flatMap((points) => points!))
    waiting.push({ ...own!, after: [...own!.after, ...earlier] })
    if (goesAlone || before > 0 || records.areSpent || !agenda.works || waiting.length >= lane.stride)
      await this.#flush(lane, waiting, goesAlone ? move : undefined)
  }

  async #flush(lane: Lane, waiting: Draft[], move?: Move): Promise<void> {
    const doubted: Entry[] = []
    for (const entry of await this.#measure(lane, waiting.splice(0), move)) {
      move?.onAnswer?.(entry)
      lane.records.copy.note(entry, entry)
      if (this.#feedback.isProgress(entry)) await this.#repeat(lane, entry)
      doubted.push(...lane.records.note(entry))
    }
    for (const draft of doubted) await this.#make(lane, { draft, onAnswer: () => {} }, [])
  }

  /** The very same write once more finds its work done, or takes a dialogue on for as long as the answers change. */
  async #repeat(lane: Lane, entry: Entry): Promise<void> {
    if (entry.isRead || !isRealSuccess(entry) || lane.repeats++ >= maxRepeats) return
    const [again] = await this.#measure(lane, [{ ...entry, files: [], after: [entry] }])
    if (lane.agenda.mutator.operation.effect === 'creates') return
    lane.records.areSpent ||= entry.links.length > 0 && !isDeepStrictEqual(shapesOf(entry), shapesOf(again!))
    if (again!.covers.length > 0) await this.#repeat(lane, again!)
  }

  /** Sends calls of one operation, and finds out which of them showed something new. */
  async #measure(lane: Lane, drafts: readonly Draft[], move?: Move): Promise<Entry[]> {
    if (drafts.length === 0) return []
    const [feedback, { agenda }] = [this.#feedback, lane]
    agenda.calls += drafts.length
    const isRead = agenda.mutator.operation.effect === 'reads'
    const send = (): Promise<Entry[]> => (agenda.isInTheDark ? this.#sendWatched(drafts) : this.send(drafts))
    const { result: entries, files } =
      !isRead && agenda.successes.length < (feedback.isMeasured ? 2 : 12)
        ? await this.#context.effects.watch(send)
        : { result: await send(), files: [] }
    const points = await feedback.take()
    // What runs as the library starts again belongs to no call.
    const wasRestarted = this.#wentDown
    this.#wentDown = entries.some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')
    const hasNews = (): boolean => !wasRestarted && points.some(feedback.isNew)
    lane.stride = hasNews() ? 1 : Math.min(longestStride, entries.length * 3)
    if (entries.length === 1 && !wasRestarted) await this.#credit(lane, entries[0]!, points, move)
    this.#learn(entries, files)
    // Those with an answer of a new shape are the likeliest to have run the new code.
    for (const entry of entries.toSorted((one, other) => other.covers.length - one.covers.length))
      if (hasNews()) await this.#measure(lane, [isRead ? entry : agenda.mutator.renamed(entry)])
    if (!hasNews()) return entries
    // No call runs it a second time, so it took them all.
    const last = entries.findLast(({ outcome }) => succeeded(outcome)) ?? entries.at(-1)!
    const earlier = entries.filter((entry) => entry.index < last.index && this.history.leftTrace(entry))
    last.after = [...last.after, ...earlier]
    feedback.creditCode(last, points)
    agenda.keep(last)
    return entries
  }

  async #sendWatched(drafts: readonly Draft[]): Promise<Entry[]> {
    const { result: entries, thrown } = await this.#context.coverage.watchThrows(() => this.send(drafts))
    entries.at(-1)!.thrown = thrown.slice(-3).map(({ message }) => message)
    return entries
  }

  /** For a call that was measured alone. */
  async #credit({ agenda }: Lane, entry: Entry, points: CodePoint[], move?: Move): Promise<void> {
    const [feedback, { coverage, secrets }] = [this.#feedback, this.#context]
    feedback.creditCode(entry, points)
    if (entry.covers.length > 0 || !agenda.works || move?.mends || move?.onAnswer)
      entry.comparisons = (await coverage.comparisons()).filter((one) => !secrets.find(JSON.stringify(one)))
    entry.isChoice = move?.isChoice
    if (entry.isChoice) feedback.creditChoice(entry, agenda.mutator)
    if (move?.mends && !succeeded(entry.outcome) && gotFurther(agenda.mutator, entry, move.mends))
      feedback.creditStep(entry, agenda.mutator)
  }

  #learn(entries: readonly Entry[], changes: readonly FileChange[]): void {
    const [feedback, { shared }] = [this.#feedback, this]
    const writers = entries.filter(({ outcome }) => succeeded(outcome))
    const writerOf = ({ path }: FileChange): Entry | undefined =>
      writers.findLast(({ args }) => marksIn(path).some((mark) => marksIn(args).includes(mark))) ??
      writers.at(-1)
    for (const entry of entries.filter(({ outcome }) => outcome.kind !== 'withheld')) {
      const own = changes.slice(0, 60).filter((change) => writerOf(change) === entry)
      this.#discover(entry)
      const agenda = this.#laneOf(entry)?.agenda
      const works = isRealSuccess(entry)
      if (agenda && !agenda.works)
        for (const link of entry.links) shared.dictionary.judge(entry.skill, link, works)
      feedback.creditAnswer(entry, agenda?.mutator)
      for (const change of own)
        feedback.creditShape(entry, agenda?.mutator, shapeOfChange(change, shared.scratch))
      if (entry.covers.length === 0) continue

      const effect = agenda?.mutator.operation.effect
      // A call that writes many files is laying out a store of its own.
      const paths = [
        ...entry.files,
        ...(own.length > 8 ? [] : own.filter(({ change }) => change !== 'deleted')),
      ]
      entry.tokens = [
        ...tokensOf(entry).map((token) => (effect === 'creates' ? token : this.#provenance.trace(token))),
        ...[...new Set(paths.map(({ path }) => path))].flatMap((path) =>
          tokensOfFile(path, shared, this.#context.effects, entry),
        ),
      ]
      // What is built on a repeated maker would make its record twice.
      if (effect === 'creates' && entry.after.some(({ args }) => args === entry.args)) continue
      if (effect !== 'deletes') for (const token of entry.tokens) shared.dictionary.add(token)
      if (works) noteTablesIn(entry, shared)
      if (works && agenda && feedback.isProgress(entry))
        this.#milestones.push({ entry, mutator: agenda.mutator })
      agenda?.keep(entry)
    }
  }
}
