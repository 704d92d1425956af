import { existsSync, readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SkillInputs } from '../core/inputs.ts'
import { GateError } from '../core/errors.ts'
import type { Instruments } from '../core/instruments.ts'
import { mapStrings } from '../core/json.ts'
import type { Platforms } from '../core/platform.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Skill } from '../core/skill.ts'
import { CoverageMeter } from '../coverage/index.ts'
import { openInstruments } from '../instruments/index.ts'
import { createPlatforms } from '../platforms/index.ts'
import { Sandbox } from '../sandbox/index.ts'
import { createInputs } from '../schema/index.ts'
import { type Reaper, startReaper } from '../system/reaper.ts'
import { openTraceReceiver, type TraceReceiver } from '../tracing/receiver.ts'
import { LibraryKnowledge } from '../inference/index.ts'
import { SessionLauncher } from './launcher.ts'
import { GuardedLibrary } from './library.ts'
import { Lifecycle } from './lifecycle.ts'
import { refuseMisspeltSkips } from './misspelt-skips.ts'
import { NetworkGate } from './network.ts'
import { createPlaceholders, type Placeholders } from './placeholders.ts'
import { carriedDirectCalls, startingUnguarded } from './platforms.ts'
import { casesToPlay } from './policy.ts'
import type { RunState } from './run-state.ts'
import { Supervisor } from './supervisor.ts'
import { WriteGuard } from './write-guard.ts'

interface SessionParts {
  placeholders: Placeholders
  reaper: Reaper
  instruments: Instruments
  traces: TraceReceiver
  sandbox: Sandbox
}

/** One instance of the library, with its own `{scratch}`, services, platforms and what is learnt about it. */
export class Session {
  readonly placeholders: Placeholders
  readonly instruments: Instruments
  readonly traces: TraceReceiver
  readonly sandbox: Sandbox
  readonly coverage: CoverageMeter
  readonly launcher: SessionLauncher
  readonly library: GuardedLibrary
  readonly platforms: Platforms
  readonly knowledge: LibraryKnowledge
  readonly supervisor: Supervisor = new Supervisor(() => this.#lifecycle.connect())
  readonly cases: Case[]
  readonly #run: RunState
  readonly #lifecycle: Lifecycle
  readonly #reaper: Reaper
  #scratchAtStart = ''
  #closing: Promise<void> | undefined

  private constructor(run: RunState, { placeholders, reaper, instruments, traces, sandbox }: SessionParts) {
    const { settings, secrets, callLog } = run
    this.#run = run
    this.placeholders = placeholders
    this.instruments = instruments
    this.traces = traces
    this.sandbox = sandbox
    this.#reaper = reaper
    this.coverage = new CoverageMeter(settings, () => this.launcher.root, sandbox)
    this.cases = mapStrings(casesToPlay(settings), placeholders.expand)
    this.launcher = new SessionLauncher({
      root: settings.root,
      env: settings.env,
      placeholders,
      secrets,
      sandbox,
      reaper,
      instrument: (base) =>
        this.coverage.environment({ ...base, ...traces.environment, ...instruments.environment(base) }),
    })
    const network = new NetworkGate(instruments, sandbox.boundary, settings, run.hostSpending)
    const guard = new WriteGuard({
      sandbox,
      escapes: run.escapes,
      hasSucceeded: (skill) => (callLog.tallies.get(skill)?.succeeded ?? 0) > 0,
      renew: (sealed) => this.#lifecycle.renewBetweenCalls(sealed),
    })
    this.library = new GuardedLibrary(run, this.supervisor, network, guard)
    const platforms = createPlatforms(this.launcher, settings, this.library, (call, outcome, durationMs) => {
      const real = sandbox.isCopy ? mapStrings(outcome, sandbox.outward) : outcome
      return carriedDirectCalls.has(call)
        ? real
        : callLog.observe(call, this.library.review(call, real), durationMs)
    })
    this.platforms = startingUnguarded(platforms, network)
    this.#lifecycle = new Lifecycle({ ...(this as Session), settings, network, guard })
    this.knowledge = new LibraryKnowledge({
      run,
      library: this.library,
      cases: this.cases,
      root: () => this.launcher.root,
      scratch: placeholders.scratch,
      inputs: this.inputsFor('knowledge'),
      generation: () => this.supervisor.generation,
    })
  }

  /** Starts no process of the library's, so that the caller holds the session before anything can hang. */
  static async create(run: RunState): Promise<Session> {
    const { settings } = run
    const placeholders = await createPlaceholders(settings)
    const reaper = startReaper(dirname(placeholders.scratch))
    let session: Session | undefined
    const opening = [
      Sandbox.open(settings, placeholders, () => session?.instruments),
      openInstruments(settings, placeholders.expand, () => session?.library.calling),
      openTraceReceiver(() => (run.spansArrived = true)),
    ] as const
    try {
      const [sandbox, instruments, traces] = await Promise.all(opening)
      session = new Session(run, { placeholders, reaper, instruments, traces, sandbox })
      await session.coverage.open(placeholders.scratch, settings.coverage)
      return session
    } catch (error) {
      await Promise.allSettled(opening.map(async (part) => (await part).close()))
      await reaper.reap()
      placeholders.releasePorts()
      throw error
    }
  }

  async start(): Promise<void> {
    await this.#lifecycle.start()
    this.#noteStart()
  }

  /** For a file that is only guessed to be the library, and may be a script that does its work when it is imported. */
  distrust(): void {
    const { lack, boundary } = this.sandbox
    if (lack && !boundary.disposables.isWholeMachine)
      throw new GateError(`It was not tried, since ${lack}. Or name the library: skillgate init TARGET`)
    boundary.isSealed = true
  }

  restart = (root?: string): Promise<void> => this.#lifecycle.restart(root)

  async reset({ root, env = {} }: { root?: string; env?: Record<string, string> } = {}): Promise<void> {
    await this.#lifecycle.reset(root, env)
    this.#noteStart()
  }

  /** Generators with seeds of their own for one purpose. */
  inputsFor(purpose: string): (skill: Skill) => SkillInputs {
    const made = new WeakMap<Skill, SkillInputs>()
    return (skill) => {
      const inputs =
        made.get(skill) ??
        createInputs(skill, {
          seed: this.#run.seedFor(purpose, skill.name),
          scratch: this.placeholders.scratch,
          root: this.#run.settings.root,
          pin: this.#run.settings.pin,
        })
      made.set(skill, inputs)
      return inputs
    }
  }

  /** Whether no other session of the run can see what this one writes. */
  get isIsolated(): boolean {
    const { disposable, allowHosts } = this.#run.settings
    const { lack, boundary } = this.sandbox
    const isOurs = this.library.pids().length > 0
    return isOurs && !lack && !boundary.hasReachedOutside && disposable.length + allowHosts.length === 0
  }

  /** Whether it is isolated, and was seen to want no port that another instance could take. */
  get standsAlone(): boolean {
    const { services, platforms } = this.#run.settings
    const hasOthers = Object.keys({ ...services, ...platforms }).length > 0
    return this.isIsolated && !hasOthers && this.sandbox.hasListened() === false
  }

  get isRunning(): boolean {
    return this.library.pids().every((pid) => existsSync(`/proc/${pid}`))
  }

  /** Whether the next suite could tell this instance from a new one. If not, it is spared a start. */
  get isSpoilt(): boolean {
    const { supervisor, library } = this
    return (
      library.written ||
      !supervisor.isUsable ||
      supervisor.generation !== 1 ||
      this.#listScratch() !== this.#scratchAtStart
    )
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close())
  }

  async #close(): Promise<void> {
    if (this.#run.signal.aborted) this.supervisor.retire()
    await this.#lifecycle.takeCoverage()
    this.coverage.close()
    await Promise.allSettled([this.platforms.stop(), this.supervisor.stop('the run is ending')])
    await this.launcher.close()
    await this.sandbox.close()
    await this.instruments.close()
    this.traces.close()
    await this.#reaper.reap()
    this.placeholders.releasePorts()
  }

  #noteStart(): void {
    refuseMisspeltSkips(this.#run.settings.skip, this.library)
    this.#scratchAtStart = this.#listScratch()
  }

  #listScratch(): string {
    const { scratch } = this.placeholders
    // A library may clear its data folder by removing it.
    return existsSync(scratch) ? readdirSync(scratch).join('/') : ''
  }
}
