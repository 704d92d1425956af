import { basename, relative, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { playCase } from '../../harness/cases/index.ts'
import type { Call, Outcome } from '../../harness/core/call.ts'
import type { CodePoint } from '../../harness/core/coverage.ts'
import { messageOf } from '../../harness/core/errors.ts'
import type { SkillInputs } from '../../harness/core/inputs.ts'
import type { SequenceStep, StepResult } from '../../harness/core/sequence.ts'
import type { Case } from '../../harness/core/settings/cases.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { roleOf } from '../../harness/inference/effects.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { Ceilings } from '../../harness/search/ceilings.ts'
import { placeFiles, resolveStep } from '../../harness/sequence/index.ts'
import { holdStill, type Stillness } from '../../harness/still/index.ts'
import { folderBeside } from '../../harness/system/reaper.ts'
import { digest, restart, type Behaviour, type RecordedSequence } from './format.ts'
import { behaviourOf } from './observe/behaviour.ts'
import { FileChanges } from './observe/file-changes.ts'
import { ignorer } from './observe/ignored.ts'
import { portabilityOf, type Portability } from './observe/portable.ts'
import { readable } from './observe/shape.ts'
import { ask } from './requests.ts'
import { restorerOf, rewinderOf, setUsualMode } from './scratch.ts'

export interface Played extends StepResult {
  behaviour: Behaviour
  /** Every file that it changed, whether or not that is compared. */
  paths: string[]
}

/** What may differ between two runs of the same sequences. */
export interface Conditions {
  seed: number
  tick: number
  drag: number
  /** Milliseconds after `epoch`. */
  later?: number
  /** The reads on one state are made last to first. */
  reversed?: boolean
  /** How long a write is given to finish what it left for after its answer. */
  settleMs?: number
}

/** A snapshot is replayed under these. They are part of its format. */
export const usual: Conditions = { seed: 1, tick: 1, drag: 0 }
const epoch = Date.UTC(2025, 4, 14, 10, 20, 30)
const stepMs = 1000
const sameEverywhere = { TZ: 'UTC', LC_ALL: 'C.UTF-8' }

/** How the steps and then the reads of a sequence went. It has gaps where they were not made. */
export type Results = (Played | undefined)[]

export const brokeDown = ({ behaviour: { outcome } }: Played): boolean =>
  outcome === 'crashed' || outcome === 'timed-out'

/** No release can be held to any other step, and what comes after one would meet another state than was recorded. */
export const wasAnswered = (played: Played | undefined): played is Played =>
  played !== undefined && !brokeDown(played) && played.behaviour.outcome !== 'withheld'

/** Plays steps in their portable form, with the clock held still, and observes what each does. */
export class Player {
  readonly context: SuiteContext
  readonly portable: Portability
  readonly ignore: (behaviour: Behaviour) => Behaviour
  /** The ids of the code points that have run. */
  readonly covered = new Set<string>()
  readonly cases: Map<string, Case>
  /** For choosing calls. */
  readonly ceilings = new Ceilings()
  /** For choosing calls: prompts and resource templates, by the names of their steps. */
  readonly content = new Map<string, Skill>()
  /** For choosing calls: after how many more hangs or crashes a skill is still called. */
  pardons = 6
  conditions = usual
  /** Whether the library was seen to keep all of its state in `{scratch}`. */
  livesInScratch = false
  /** For choosing calls: a pair of numbers that lie in a new way then counts as new code. */
  watchesComparisons = false
  readonly #root: string
  readonly #env: Record<string, string>
  readonly #still: Stillness | undefined
  /** By skill, four for each success that changed a file, less one for each that did not. */
  readonly #fileScores = new Map<string, number>()
  #rewind = (): boolean => false
  #files!: FileChanges

  constructor(context: SuiteContext, root = context.settings.root, env: Record<string, string> = {}) {
    const { settings, launcher } = context
    this.context = context
    this.#root = root
    this.#env = env
    this.portable = portabilityOf(context, root)
    this.ignore = ignorer(settings)
    // A real host would get signatures of the wrong day, and the same idempotency key twice.
    if (settings.regression.holdStill && settings.allowHosts.length === 0)
      this.#still = holdStill(folderBeside(launcher.scratch, 'still'))
    // With no expectations, a case goes on to its end on a version that answers otherwise.
    const plain = context.cases.map(({ steps }) => steps.map(({ skill, args, as }) => ({ skill, args, as })))
    this.cases = new Map(plain.map((steps) => [digest(this.portable.contract(steps)), { steps }]))
  }

  get isClockHeld(): boolean {
    return this.#still !== undefined && this.context.instruments.attached()
  }

  /** The skills whose calls are chosen. A write to a server that cannot be reset would meet other data each time. */
  get subjects(): readonly Skill[] {
    const { library, settings } = this.context
    const isStarted = Object.keys(settings.services).length > 0
    const isReset = library.info.mcp?.transport !== 'http' || library.pids().length > 0 || isStarted
    return library.callable.filter((skill) => isReset || roleOf(skill) !== 'writes')
  }

  inputsOf = (name: string): SkillInputs =>
    this.context.inputs(this.context.library.skill(name) ?? this.content.get(name)!)

  /** A store that is saved on a timer changes during a few calls of any skill, which does not count. */
  writesFiles = (skill: string): boolean => (this.#fileScores.get(skill) ?? 0) > 0

  /** A skill that lists or searches the project meets the snapshots and the reports, which come and go. */
  showsOurFiles = ({ answer }: Behaviour): boolean => {
    const { root, snapshots, out } = this.context.settings
    const names = [relative(root, resolve(root, snapshots)), `${basename(out)}/report.`]
    const text = JSON.stringify(answer) ?? ''
    return names.some((name) => /[./]/.test(name) && text.includes(name))
  }

  async reset(conditions = usual): Promise<void> {
    const { context } = this
    const own = context.settings.env
    const locale = Object.entries(sameEverywhere).filter(
      ([name]) => !(name in own || (name !== 'TZ' && 'LANG' in own)),
    )
    this.conditions = conditions
    this.#setMoment(-1)
    await context.reset({
      root: this.#root,
      env: {
        ...Object.fromEntries(locale),
        ...this.#env,
        ...this.#still?.environment({ ...own, ...this.#env }),
      },
    })
    this.#files = new FileChanges(context.effects, this.portable.contract, this.isClockHeld)
    if (!context.settings.workspace) this.#rewind = rewinderOf(context.launcher.scratch)
  }

  /** Puts the files of `{scratch}` back as they were after the last reset, with no new start. Says whether it could. */
  rewind(): boolean {
    this.#files = new FileChanges(this.context.effects, this.portable.contract, this.isClockHeld)
    return this.#rewind()
  }

  async takeCoverage(): Promise<CodePoint[]> {
    const points = await this.context.coverage.take(this.watchesComparisons)
    for (const { id } of points) this.covered.add(id)
    return points
  }

  /** `earlier` are the steps before it on this state. */
  play(step: SequenceStep, earlier: readonly Played[], position = earlier.length): Promise<Played> {
    const { skill, args, references, files } = step
    const real = { skill, ...this.portable.expand({ args, references, files }) }
    placeFiles(real)
    for (const { path } of real.files ?? []) {
      setUsualMode(path)
      this.#files.see(path)
    }
    return this.#observe(resolveStep(real, earlier).call, position)
  }

  /** As `play`, but the sample files are taken away again, so that reads do not depend on their order. */
  async read(step: SequenceStep, earlier: readonly Played[], position?: number): Promise<Played> {
    const paths = (step.files ?? []).map(({ path }) => this.portable.expand(path))
    const restore = paths.map(restorerOf)
    const played = await this.play(step, earlier, position)
    for (const undo of restore) undo()
    for (const path of paths) this.#files.see(path)
    return played
  }

  /** Equal for sequences that can be played on one instance of the library. */
  stateOf(sequence: RecordedSequence): unknown {
    const { steps } = sequence
    if (!sequence.case && steps.some(({ result }) => result)) return sequence
    if (steps.every(({ skill, files }) => !files && !this.#mayWrite(skill))) return ''
    return sequence.case ? sequence : JSON.stringify(steps)
  }

  /** Plays sequences of one `stateOf` on the instance as it is. */
  async playGroup(group: readonly RecordedSequence[]): Promise<Map<RecordedSequence, Results>> {
    const inOrder = <Item>(items: readonly Item[]): readonly Item[] =>
      this.conditions.reversed ? items.toReversed() : items
    const run = new Map<RecordedSequence, Results>()
    let shared: Played[] | undefined
    for (const sequence of inOrder(group)) {
      const { steps, reads = [] } = sequence
      const written = this.cases.get(sequence.case ?? '')
      const before = shared ?? (await (written ? this.#playCase(written) : this.playSteps(steps)))
      if (this.stateOf(sequence) !== '') shared = before
      const results: Results = [...before]
      run.set(sequence, results)
      if (before.length < steps.length || !before.every(wasAnswered)) continue
      for (const at of inOrder([...reads.keys()])) {
        const read = await this.read(reads[at]!, before)
        results[steps.length + at] = read
        if (!brokeDown(read)) continue
        await this.reset(this.conditions)
        shared = undefined
        break
      }
    }
    await this.takeCoverage()
    return run
  }

  /** With `positions`, each step has the time and the random numbers of its place in a longer sequence. */
  async playSteps(steps: readonly SequenceStep[], positions: readonly number[] = []): Promise<Played[]> {
    const played: Played[] = []
    for (const [at, step] of steps.entries()) {
      played.push(await this.play(step, played, positions[at]))
      if (!wasAnswered(played[at])) break
    }
    return played
  }

  async #playCase(written: Case): Promise<Played[]> {
    const played: Played[] = []
    await playCase(written, async (call) => {
      played.push(await this.#observe(call, played.length))
      return played.at(-1)!.outcome
    })
    return played
  }

  #mayWrite(name: string): boolean {
    const skill = this.context.library.skill(name)
    return skill !== undefined && mayWrite(skill)
  }

  #setMoment(position: number): void {
    const { seed, tick, drag, later = 0 } = this.conditions
    this.#still?.set({ time: epoch + later + position * stepMs, tick, drag, seed: seed * 100_003 + position })
  }

  /** What a library writes as it stops depends on the time that it is given, so only the start is compared. */
  async #restart(call: Call): Promise<Played> {
    const outcome = await this.context.restart().then(
      (): Outcome => ({ kind: 'ok', text: '', value: null }),
      (error: unknown): Outcome => ({ kind: 'refused', text: messageOf(error), value: null }),
    )
    return { call, outcome, behaviour: { outcome: outcome.kind }, paths: [] }
  }

  async #observe(call: Call, position: number): Promise<Played> {
    const { effects, instruments } = this.context
    const settleMs = this.#mayWrite(call.skill) ? this.conditions.settleMs : undefined
    const send = async (): Promise<Outcome> => {
      const outcome = await ask(this.context, call)
      if (settleMs && outcome.kind === 'ok') await sleep(settleMs)
      return outcome
    }
    this.context.signal.throwIfAborted()
    this.#setMoment(position)
    if (call.skill === restart) return this.#restart(call)
    const { result, files } = await effects.watch(() =>
      instruments.upstreams.record(send, { standIns: true }),
    )
    const score = files.length > 0 ? 4 : -Number(succeeded(result.result))
    this.#fileScores.set(call.skill, (this.#fileScores.get(call.skill) ?? 0) + score)
    const seen = behaviourOf(result.result, result.requests, this.#files.describe(files))
    const behaviour = this.ignore(readable(this.portable.contract(seen)) as Behaviour)
    return { call, outcome: result.result, behaviour, paths: files.map(({ path }) => path) }
  }
}
