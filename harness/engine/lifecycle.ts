import { mkdir } from 'node:fs/promises'
import { connect } from '../adapters/index.ts'
import type { Connection } from '../core/connection.ts'
import type { Instruments } from '../core/instruments.ts'
import type { Platforms } from '../core/platform.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Settings } from '../core/settings/index.ts'
import type { Skill } from '../core/skill.ts'
import type { CoverageMeter } from '../coverage/index.ts'
import { startServices } from '../platforms/index.ts'
import type { Sandbox } from '../sandbox/index.ts'
import { remove } from '../sandbox/paths.ts'
import { isOfConnection, withRefusal } from '../sandbox/refusals.ts'
import { prepareWorkspace } from '../sandbox/workspace.ts'
import { withRealPaths } from './copied-paths.ts'
import type { SessionLauncher } from './launcher.ts'
import type { GuardedLibrary } from './library.ts'
import type { NetworkGate } from './network.ts'
import { callingThroughPlatform } from './platforms.ts'
import { withVouching } from './policy.ts'
import type { Supervisor } from './supervisor.ts'
import type { WriteGuard } from './write-guard.ts'

export interface LifecycleParts {
  settings: Settings
  cases: readonly Case[]
  sandbox: Sandbox
  launcher: SessionLauncher
  instruments: Instruments
  coverage: CoverageMeter
  network: NetworkGate
  guard: WriteGuard
  supervisor: Supervisor
  library: GuardedLibrary
  platforms: Platforms
}

const restarting = 'the library is restarting'

/** Starts the processes of a session, and starts them again: with what they wrote, or from a fresh state. */
export class Lifecycle {
  readonly #parts: LifecycleParts
  #isCalledThroughApp = false
  #renewing: Promise<unknown> | undefined

  constructor(parts: LifecycleParts) {
    this.#parts = parts
  }

  async start(): Promise<void> {
    await this.#startServices()
    await this.#parts.supervisor.start()
  }

  /** The counts end with the library's processes. One that is stuck would not answer. */
  async takeCoverage(): Promise<void> {
    if (this.#parts.supervisor.isUsable) await this.#parts.coverage.take()
  }

  async restart(root?: string): Promise<void> {
    const { platforms, supervisor, launcher } = this.#parts
    await this.takeCoverage()
    await Promise.all([platforms.stop(), supervisor.stop(restarting, true)])
    if (root) launcher.root = root
    await supervisor.start()
  }

  async reset(root: string | undefined, env: Record<string, string>, sealed = false): Promise<void> {
    const { supervisor, launcher } = this.#parts
    await this.takeCoverage()
    await supervisor.stop(restarting)
    if (root) launcher.root = root
    launcher.extraEnv = env
    await this.#throwStateAway(sealed)
    await this.start()
  }

  /** A reset that no suite has asked for. One that holds a running app would be left with a dead one. */
  async renewBetweenCalls(sealed: boolean): Promise<void> {
    const { platforms, launcher } = this.#parts
    if (!this.#isCalledThroughApp && platforms.pids().length > 0) return
    this.#renewing ??= this.reset(undefined, launcher.extraEnv, sealed)
      // The supervisor keeps the failure, and withholds calls with it.
      .catch(() => {})
      .finally(() => (this.#renewing = undefined))
    await this.#renewing
  }

  /** For the supervisor. A library that cannot start while the ways out are closed loses what generated writes left. */
  async connect(): Promise<Connection> {
    const { sandbox, library, network } = this.#parts
    const { boundary } = sandbox
    const followsWrites = boundary.isSealed && library.written
    if (!followsWrites || !(boundary.startNeedsOutside || boundary.lostOwnCode)) {
      const [started] = await Promise.allSettled([network.duringStart(() => this.#startLibrary())])
      const refusals = boundary.takeRefusals()
      const isCutOff =
        refusals.some(isOfConnection) || (started.status === 'rejected' && network.triedAtStart)
      if (!(followsWrites && isCutOff) && !refusals.some(({ cured }) => cured)) {
        if (started.status === 'rejected') throw withRefusal(started.reason, refusals)
        await sandbox.settle()
        return started.value
      }
      if (started.status === 'fulfilled') await started.value.close(true)
    }
    await this.#throwStateAway(boundary.isSealed && !followsWrites)
    await this.#startServices()
    return this.connect()
  }

  async #startLibrary(): Promise<Connection> {
    const { launcher, settings, platforms, library, cases, sandbox } = this.#parts
    const connection = await connect(launcher, settings)
    const needsApp = !connection.abilities.call && platforms.configured.length > 0
    const adopt = (declared: Skill[]): void => {
      const skills = withVouching(declared, settings)
      library.adopt({ ...connection, skills }, connection.abilities.call || needsApp, cases)
    }
    adopt(connection.skills)
    connection.onSkillsChanged?.(adopt)
    const whole = needsApp ? await callingThroughPlatform(connection, platforms) : connection
    this.#isCalledThroughApp = needsApp
    return sandbox.isCopy ? withRealPaths(whole, sandbox) : whole
  }

  async #startServices(): Promise<void> {
    const { network, launcher, settings, sandbox } = this.#parts
    try {
      await network.duringStart(async () => {
        await prepareWorkspace(launcher, settings)
        await startServices(launcher, settings)
      })
    } catch (error) {
      throw withRefusal(error, sandbox.boundary.takeRefusals())
    }
  }

  async #throwStateAway(sealed: boolean): Promise<void> {
    const { platforms, launcher, sandbox, instruments, guard, library } = this.#parts
    await platforms.stop()
    await launcher.stopAll()
    await sandbox.renew()
    remove(launcher.scratch)
    await mkdir(launcher.scratch, { mode: 0o700 })
    instruments.reset()
    guard.forget()
    sandbox.boundary.isSealed = sealed
    library.written = false
  }
}
