import { existsSync, readdirSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { connect } from '../adapters/index.ts'
import type { Connection } from '../core/connection.ts'
import type { SkillInputs } from '../core/inputs.ts'
import { GateError } from '../core/errors.ts'
import type { Instruments } from '../core/instruments.ts'
import { mapStrings } from '../core/json.ts'
import type { Platforms } from '../core/platform.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Skill } from '../core/skill.ts'
import { CoverageMeter } from '../coverage/index.ts'
import { openInstruments } from '../instruments/index.ts'
import { createPlatforms, startServices } from '../platforms/index.ts'
import { Sandbox } from '../sandbox/index.ts'
import { emptyFolder } from '../sandbox/paths.ts'
import { isOfConnection, withRefusal } from '../sandbox/refusals.ts'
import { prepareWorkspace } from '../sandbox/workspace.ts'
import { createInputs } from '../schema/index.ts'
import { type Reaper, startReaper } from '../system/reaper.ts'
import { openTraceReceiver, type TraceReceiver } from '../tracing/receiver.ts'
import { LibraryKnowledge } from '../inference/index.ts'
import { withRealPaths } from './copied-paths.ts'
import { SessionLauncher } from './launcher.ts'
import { GuardedLibrary } from './library.ts'
import { refuseMisspeltSkips } from './misspelt-skips.ts'
import { NetworkGate } from './network.ts'
import { createPlaceholders, type Placeholders } from './placeholders.ts'
import { callsThroughDoor, startingUnguarded, withPlatformDoor } from './platforms.ts'
import { casesToPlay, withVouching } from './policy.ts'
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
  readonly supervisor = new Supervisor(() => this.#connect())
  readonly cases: Case[]
  readonly #run: RunState
  readonly #network: NetworkGate
  readonly #guard: WriteGuard
  readonly #reaper: Reaper
  #scratchAtStart = ''
  #hasDoor = false
  #renewing: Promise<unknown> | undefined
  #closing: Promise<void> | undefined

  private constructor(run: RunState, { placeholders, reaper, instruments, traces, sandbox }: SessionParts) {
    const { settings, secrets, ledger } = run
    this.#run = run
    this.placeholders = placeholders
    this.instruments = instruments
    this.traces = traces
    this.sandbox = sandbox
    this.#reaper = reaper
    this.coverage = new CoverageMeter(settings, () => this.launcher.root)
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
    this.#network = new NetworkGate(instruments, sandbox.boundary, settings, run.hostSpending)
    this.#guard = new WriteGuard({
      sandbox,
      escapes: run.escapes,
      hasSucceeded: (skill) => (ledger.tallies.get(skill)?.succeeded ?? 0) > 0,
      renew: (sealed) => this.#renewBetweenCalls(sealed),
    })
    this.library = new GuardedLibrary(run, this.supervisor, this.#network, this.#guard)
    const platforms = createPlatforms(this.launcher, settings, this.library, (call, outcome, durationMs) => {
      const real = sandbox.isCopy ? mapStrings(outcome, sandbox.outward) : outcome
      return callsThroughDoor.has(call)
        ? real
        : ledger.observe(call, this.library.review(call, real), durationMs)
    })
    this.platforms = startingUnguarded(platforms, this.#network)
    this.knowledge = new LibraryKnowledge({
      run,
      library: this.library,
      cases: this.cases,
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
      throw error
    }
  }

  async start(): Promise<void> {
    await this.#layGround()
    await this.supervisor.start()
    refuseMisspeltSkips(this.#run.settings.skip, this.library)
    this.#scratchAtStart = this.#listScratch()
  }

  /** For a file that is only guessed to be the library, and may be a script that does its work when it is imported. */
  distrust(): void {
    const { lack, boundary } = this.sandbox
    if (lack && !boundary.disposables.isWholeMachine)
      throw new GateError(`It was not tried, since ${lack}. Or name the library: skillgate init TARGET`)
    boundary.isSealed = true
  }

  async restart(root?: string): Promise<void> {
    await this.#takeCoverage()
    await Promise.all([this.platforms.stop(), this.supervisor.stop('the library is restarting')])
    if (root) this.launcher.root = root
    await this.supervisor.start()
  }

  async reset({ root, env = {} }: { root?: string; env?: Record<string, string> } = {}): Promise<void> {
    await this.#takeCoverage()
    if (root) this.launcher.root = root
    this.launcher.extraEnv = env
    await this.#startAfresh(false)
  }

  async #startAfresh(sealed: boolean): Promise<void> {
    await this.supervisor.stop('the library is restarting')
    await this.#throwStateAway(sealed)
    await this.start()
  }

  /** A suite that holds a running app would be left with a dead one. */
  async #renewBetweenCalls(sealed: boolean): Promise<void> {
    if (!this.#hasDoor && this.platforms.pids().length > 0) return
    this.#renewing ??= this.#takeCoverage()
      .then(() => this.#startAfresh(sealed))
      .catch(() => {})
      .finally(() => (this.#renewing = undefined))
    await this.#renewing
  }

  async #throwStateAway(sealed: boolean): Promise<void> {
    await this.platforms.stop()
    await this.launcher.stopAll()
    await this.sandbox.renew()
    emptyFolder(this.placeholders.scratch)
    await mkdir(this.placeholders.scratch, { mode: 0o700, recursive: true })
    this.instruments.reset()
    this.#guard.forget()
    this.sandbox.boundary.isSealed = sealed
    this.library.written = false
  }

  async #layGround(): Promise<void> {
    const { settings } = this.#run
    try {
      await this.#network.duringStart(async () => {
        await prepareWorkspace(this.launcher, settings)
        await startServices(this.launcher, settings)
      })
    } catch (error) {
      throw withRefusal(error, this.sandbox.boundary.takeRefusals())
    }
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
    await this.#takeCoverage()
    this.coverage.close()
    await Promise.allSettled([this.platforms.stop(), this.supervisor.stop('the run is ending')])
    await this.launcher.close()
    await this.sandbox.close()
    await this.instruments.close()
    this.traces.close()
    await this.#reaper.reap()
  }

  /** The counts end with the library's processes. One that is stuck would not answer. */
  async #takeCoverage(): Promise<void> {
    if (this.supervisor.isUsable) await this.coverage.take()
  }

  #listScratch(): string {
    const { scratch } = this.placeholders
    // A library may clear its data folder by removing it.
    return existsSync(scratch) ? readdirSync(scratch).join('/') : ''
  }

  /** A library that cannot start while the ways out are closed loses what generated writes have left. */
  async #connect(): Promise<Connection> {
    const { boundary } = this.sandbox
    const isRestart = boundary.isSealed && this.library.written
    if (!isRestart || !(boundary.startNeedsOutside || boundary.lostOwnCode)) {
      const [started] = await Promise.allSettled([this.#startLibrary()])
      const refusals = boundary.takeRefusals()
      const isCutOff =
        refusals.some(isOfConnection) || (started.status === 'rejected' && this.#network.triedAtStart)
      if (!(isRestart && isCutOff) && !refusals.some(({ cured }) => cured)) {
        if (started.status === 'rejected') throw withRefusal(started.reason, refusals)
        await this.sandbox.settle()
        return started.value
      }
      if (started.status === 'fulfilled') await started.value.close(true)
    }
    await this.#throwStateAway(boundary.isSealed && !isRestart)
    await this.#layGround()
    return this.#connect()
  }

  #startLibrary(): Promise<Connection> {
    return this.#network.duringStart(async () => {
      const connection = await connect(this.launcher, this.#run.settings)
      const needsDoor = !connection.abilities.call && this.platforms.configured.length > 0
      const adopt = (declared: Skill[]): void => {
        const skills = withVouching(declared, this.#run.settings)
        this.library.adopt({ ...connection, skills }, connection.abilities.call || needsDoor, this.cases)
      }
      adopt(connection.skills)
      connection.onSkillsChanged?.(adopt)
      const whole = needsDoor ? await withPlatformDoor(connection, this.platforms) : connection
      this.#hasDoor = needsDoor
      return this.sandbox.isCopy ? withRealPaths(whole, this.sandbox) : whole
    })
  }
}
