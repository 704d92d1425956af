import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, relative, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { playCase } from '../../harness/cases/index.ts'
import type { Call, Outcome } from '../../harness/core/call.ts'
import type { CodePoint } from '../../harness/core/coverage.ts'
import type { SequenceStep, StepResult } from '../../harness/core/sequence.ts'
import type { Case } from '../../harness/core/settings/cases.ts'
import { mayWrite } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { placeFiles, resolveStep } from '../../harness/sequence/index.ts'
import { holdStill, type Stillness } from '../../harness/still/index.ts'
import { folderBeside } from '../../harness/system/reaper.ts'
import { liesInScratch } from '../../harness/system/scratch.ts'
import { digest, parserOf, stepsOf, type Behaviour, type RecordedSequence } from './format.ts'
import { behaviourOf } from './observe/behaviour.ts'
import { FileChanges } from './observe/file-changes.ts'
import { ignorer } from './observe/ignored.ts'
import { portabilityOf, type Portability } from './observe/portable.ts'
import { readable } from './observe/shape.ts'

export interface Played extends StepResult {
  behaviour: Behaviour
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

/** For each sequence, how its steps and then its reads went. It has gaps where they were not made. */
export type Run = Map<RecordedSequence, Results>
export type Results = (Played | undefined)[]

const endsRun = ({ behaviour: { outcome } }: Played): boolean =>
  outcome === 'crashed' || outcome === 'timed-out'

/** What comes after a step that was not made would meet another state than was recorded. */
const endsSteps = (played: Played): boolean => endsRun(played) || played.behaviour.outcome === 'withheld'

/** Returns how to put back what is at the path now, which may be nothing. */
function restorerOf(path: string): () => void {
  if (!liesInScratch(path)) return () => {}
  if (!existsSync(path)) {
    let top = path
    while (!existsSync(dirname(top))) top = dirname(top)
    return () => void (liesInScratch(top) && existsSync(top) && rmSync(top, { recursive: true }))
  }
  const content = statSync(path).isFile() && readFileSync(path)
  return () => void (content && liesInScratch(path) && writeFileSync(path, content))
}

/** Plays steps in their portable form, with the clock held still, and observes what each does. */
export class Player {
  readonly context: SuiteContext
  readonly portable: Portability
  readonly ignore: (behaviour: Behaviour) => Behaviour
  /** The ids of the code points that have run. */
  readonly covered = new Set<string>()
  readonly cases: Map<string, Case>
  readonly #root: string
  readonly #env: Record<string, string>
  readonly #still: Stillness | undefined
  #conditions = usual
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
    this.#conditions = conditions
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
  }

  async takeCoverage(): Promise<CodePoint[]> {
    const points = await this.context.coverage.take()
    for (const { id } of points) this.covered.add(id)
    return points
  }

  /** `earlier` are the steps before it on this state. */
  play(step: SequenceStep, earlier: readonly Played[], position = earlier.length): Promise<Played> {
    const { skill, args, references, files } = step
    const real = { skill, ...this.portable.expand({ args, references, files }) }
    placeFiles(real)
    for (const { path } of real.files ?? []) this.#files.see(path)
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

  /** From a fresh state, each step with the time and the random numbers of its position in a longer sequence. */
  async playAt(steps: readonly SequenceStep[], positions: readonly number[]): Promise<Played[]> {
    await this.reset()
    const played: Played[] = []
    for (const [at, step] of steps.entries()) played.push(await this.play(step, played, positions[at]))
    return played
  }

  async playCase(written: Case): Promise<Played[]> {
    const played: Played[] = []
    await playCase(written, async (call) => {
      played.push(await this.#observe(call, played.length))
      return played.at(-1)!.outcome
    })
    return played
  }

  /**
   * Plays each sequence from a fresh state. A reset costs a restart, so sequences that read after the same steps
   * share one, and so do those that change nothing.
   */
  async playAll(sequences: readonly RecordedSequence[], conditions = usual): Promise<Run> {
    const run: Run = new Map()
    const groups = [...groupBy(sequences, (sequence) => this.stateOf(sequence)).values()]
    for (const [at, group] of groups.entries()) {
      this.context.signal.throwIfAborted()
      this.context.progress(`sequences on state ${at + 1} of ${groups.length}`)
      // What a library works out from a date that it was sent is meant to depend on the day.
      const isDated = /\d{4}-\d\d-\d\d/.test(JSON.stringify(group.flatMap(stepsOf).map(({ args }) => args)))
      await this.reset(isDated ? { ...conditions, later: 0 } : conditions)
      await this.#playGroup(conditions.reversed ? group.toReversed() : group, run)
      await this.takeCoverage()
    }
    return run
  }

  /**
   * As `playAll`, with fewer restarts: sequences that have no skill in common follow each other on one instance. One
   * that does not go as recorded there, by `fits`, is played again from a fresh state.
   */
  async replayAll(
    sequences: readonly RecordedSequence[],
    fits: (sequence: RecordedSequence, played: Results) => boolean,
  ): Promise<Run> {
    const run: Run = new Map()
    const byState = groupBy(sequences, (sequence) => this.stateOf(sequence))
    const inert = byState.get('')
    const waiting = new Set([...(inert ? [inert] : []), ...byState.values()])
    const needsFreshState = new Set<RecordedSequence[]>()
    while (waiting.size > 0) {
      this.context.signal.throwIfAborted()
      this.context.progress(`${run.size} of ${sequences.length} sequences`)
      await this.reset()
      const used = new Set<string>()
      let isFresh = true
      for (const group of waiting) {
        const skills = group.flatMap(stepsOf).map(({ skill }) => skill)
        if (!isFresh && (needsFreshState.has(group) || skills.some((skill) => used.has(skill)))) continue
        await this.#playGroup(group, run)
        if (isFresh || group.every((sequence) => fits(sequence, run.get(sequence)!))) waiting.delete(group)
        else needsFreshState.add(group)
        if (group !== inert) for (const skill of skills) used.add(skill)
        isFresh = false
      }
      await this.takeCoverage()
    }
    return run
  }

  /** Equal for sequences that can be played on one instance of the library. */
  stateOf(sequence: RecordedSequence): unknown {
    const { steps } = sequence
    if (!sequence.case && steps.some(({ result }) => result)) return sequence
    if (steps.every(({ skill, files }) => !files && !this.#mayWrite(skill))) return ''
    return sequence.case ? sequence : JSON.stringify(steps)
  }

  async #playGroup(group: RecordedSequence[], run: Run): Promise<void> {
    let shared: Played[] | undefined
    for (const sequence of group) {
      const { steps, reads = [] } = sequence
      const before = shared ?? (await this.#playSteps(sequence))
      if (this.stateOf(sequence) !== '') shared = before
      const played: (Played | undefined)[] = [...before]
      run.set(sequence, played)
      if (before.length < steps.length || before.some(endsSteps)) continue
      for (const at of this.#conditions.reversed ? [...reads.keys()].reverse() : reads.keys()) {
        const read = await this.read(reads[at]!, before)
        played[steps.length + at] = read
        if (!endsRun(read)) continue
        await this.reset(this.#conditions)
        shared = undefined
        break
      }
    }
  }

  async #playSteps({ steps, case: key = '' }: RecordedSequence): Promise<Played[]> {
    const written = this.cases.get(key)
    if (written) return this.playCase(written)
    const played: Played[] = []
    for (const step of steps) {
      const last = await this.play(step, played)
      played.push(last)
      if (endsSteps(last)) break
    }
    return played
  }

  #mayWrite(name: string): boolean {
    const skill = this.context.library.skill(name)
    return skill !== undefined && mayWrite(skill)
  }

  #setMoment(position: number): void {
    const { seed, tick, drag, later = 0 } = this.#conditions
    this.#still?.set({ time: epoch + later + position * stepMs, tick, drag, seed: seed * 100_003 + position })
  }

  #send(call: Call): Promise<Outcome> {
    const { library } = this.context
    const kind = parserOf(call.skill)
    return kind
      ? library.send({ ...(call.args as { text: string; skill: string }), kind })
      : library.call(call)
  }

  async #observe(call: Call, position: number): Promise<Played> {
    const { effects, instruments } = this.context
    const settleMs = this.#mayWrite(call.skill) ? this.#conditions.settleMs : undefined
    const send = async (): Promise<Outcome> => {
      const outcome = await this.#send(call)
      if (settleMs && outcome.kind === 'ok') await sleep(settleMs)
      return outcome
    }
    this.#setMoment(position)
    const { result, files } = await effects.watch(() =>
      instruments.upstreams.record(send, { standIns: true }),
    )
    const seen = behaviourOf(result.result, result.requests, this.#files.describe(files))
    const behaviour = this.ignore(readable(this.portable.contract(seen)) as Behaviour)
    return { call, outcome: result.result, behaviour }
  }
}
