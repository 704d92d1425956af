import { existsSync, readdirSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { connect } from '../adapters/index.ts'
import type { Connection } from '../core/connection.ts'
import type { Effects } from '../core/effects.ts'
import type { SkillInputs } from '../core/inputs.ts'
import type { Instruments } from '../core/instruments.ts'
import { mapStrings } from '../core/json.ts'
import type { Platforms } from '../core/platform.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Skill } from '../core/skill.ts'
import { CoverageMeter } from '../coverage/index.ts'
import { openInstruments } from '../instruments/index.ts'
import { createPlatforms, startServices } from '../platforms/index.ts'
import { watchEffects } from '../sandbox/effects.ts'
import { createInputs } from '../schema/index.ts'
import { openTraceReceiver, type TraceReceiver } from '../tracing/receiver.ts'
import { LibraryKnowledge } from './knowledge/index.ts'
import { SessionLauncher } from './launcher.ts'
import { GuardedLibrary } from './library.ts'
import { refuseMisspeltSkips } from './misspelt-skips.ts'
import { NetworkGate } from './network.ts'
import { createPlaceholders, type Placeholders } from './placeholders.ts'
import { callsThroughDoor, startingUnguarded, withPlatformDoor } from './platforms.ts'
import { casesToPlay, withVouching } from './policy.ts'
import type { RunState } from './run-state.ts'
import { Supervisor } from './supervisor.ts'

/** One instance of the library, with its own `{scratch}`, services, platforms and what is learnt about it. */
export class Session {
  readonly placeholders: Placeholders
  readonly instruments: Instruments
  readonly traces: TraceReceiver
  readonly effects: Effects
  readonly coverage: CoverageMeter
  readonly launcher: SessionLauncher
  readonly library: GuardedLibrary
  readonly platforms: Platforms
  readonly knowledge: LibraryKnowledge
  readonly supervisor = new Supervisor(() => this.#connect())
  readonly cases: Case[]
  readonly #run: RunState
  readonly #network: NetworkGate
  #scratchAtStart = ''
  #closing: Promise<void> | undefined

  private constructor(
    run: RunState,
    placeholders: Placeholders,
    instruments: Instruments,
    traces: TraceReceiver,
  ) {
    const { settings, secrets, ledger } = run
    this.#run = run
    this.placeholders = placeholders
    this.instruments = instruments
    this.traces = traces
    this.effects = watchEffects(placeholders.scratch)
    this.coverage = new CoverageMeter(settings, () => this.launcher.root)
    this.cases = mapStrings(casesToPlay(settings), placeholders.expand)
    this.launcher = new SessionLauncher({
      root: settings.root,
      env: settings.env,
      placeholders,
      secrets,
      instrument: (base) =>
        this.coverage.environment({ ...base, ...traces.environment, ...instruments.environment(base) }),
    })
    this.#network = new NetworkGate(instruments, settings, run.hostSpending)
    this.library = new GuardedLibrary(run, this.supervisor, this.#network)
    const platforms = createPlatforms(this.launcher, settings, this.library, (call, outcome, durationMs) => {
      this.library.written = true
      return callsThroughDoor.has(call) ? outcome : ledger.observe(call, outcome, durationMs)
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
    const placeholders = await createPlaceholders(run.settings)
    try {
      const session: Session = new Session(
        run,
        placeholders,
        await openInstruments(run.settings, placeholders.expand, () => session.library.calling),
        await openTraceReceiver(() => (run.spansArrived = true)),
      )
      await session.coverage.open(placeholders.scratch, run.settings.coverage)
      return session
    } catch (error) {
      await rm(placeholders.scratch, { recursive: true, force: true })
      throw error
    }
  }

  async start(): Promise<void> {
    await this.#network.duringStart(() => startServices(this.launcher, this.#run.settings))
    await this.supervisor.start()
    refuseMisspeltSkips(this.#run.settings.skip, this.library)
    this.#scratchAtStart = this.#listScratch()
  }

  async restart(root?: string): Promise<void> {
    await this.#takeCoverage()
    await Promise.all([this.platforms.stop(), this.supervisor.stop('the library is restarting')])
    if (root) this.launcher.root = root
    await this.supervisor.start()
  }

  async reset({ root, env = {} }: { root?: string; env?: Record<string, string> } = {}): Promise<void> {
    await this.#takeCoverage()
    await Promise.all([this.platforms.stop(), this.supervisor.stop('the library is restarting')])
    await this.launcher.stopAll()
    await rm(this.placeholders.scratch, { recursive: true, force: true, maxRetries: 2 })
    await mkdir(this.placeholders.scratch, { mode: 0o700 })
    if (root) this.launcher.root = root
    this.launcher.extraEnv = env
    await this.start()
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
        })
      made.set(skill, inputs)
      return inputs
    }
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
    await this.instruments.close()
    this.traces.close()
    await rm(this.placeholders.scratch, { recursive: true, force: true, maxRetries: 2 })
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

  #connect(): Promise<Connection> {
    return this.#network.duringStart(async () => {
      const connection = await connect(this.launcher, this.#run.settings)
      const needsDoor = !connection.abilities.call && this.platforms.configured.length > 0
      const adopt = (declared: Skill[]): void => {
        const skills = withVouching(declared, this.#run.settings)
        this.library.adopt({ ...connection, skills }, connection.abilities.call || needsDoor, this.cases)
      }
      adopt(connection.skills)
      connection.onSkillsChanged?.(adopt)
      return needsDoor ? withPlatformDoor(connection, this.platforms) : connection
    })
  }
}
