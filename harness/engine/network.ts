import type { GuardMode, Instruments, OutsideConnection } from '../core/instruments.ts'
import type { Settings } from '../core/settings/index.ts'
import type { Boundary } from '../sandbox/boundary.ts'
import type { CallKind } from './write-guard.ts'

/** Cases are repeated to confirm findings and under load; an outside host must not feel that. */
const outsideCasesPerSkill = 25

export type Passage = { kind: 'clear' } | { kind: 'retry' } | { kind: 'blocked'; reason: string }

/** How many calls of each skill have gone to allowed hosts in this run. */
export type HostSpending = Map<string, { cases: number; generated: number }>

/**
 * Opens the network guard to `allowHosts` only around the user's cases and budgeted calls, so that not even
 * the first generated call reaches an outside host.
 */
export class NetworkGate {
  readonly #instruments: Instruments
  readonly #boundary: Boundary
  readonly #settings: Settings
  readonly #spending: HostSpending
  /** Skills that have tried to connect outside. Their calls go alone, so that each attempt has an owner. */
  readonly #networked = new Map<string, OutsideConnection>()
  #open = false
  /** Whether the last start tried to connect outside. */
  triedAtStart = false

  constructor(instruments: Instruments, boundary: Boundary, settings: Settings, spending: HostSpending) {
    this.#instruments = instruments
    this.#boundary = boundary
    this.#settings = settings
    this.#spending = spending
  }

  /** Runs a start of the library with the guard off, unless it could pass on what generated writes have left. */
  async duringStart<Started>(start: () => Promise<Started>): Promise<Started> {
    this.#guard(this.#boundary.isSealed ? 'loopback' : 'off')
    this.#boundary.isStarting = true
    try {
      return await start()
    } finally {
      this.#boundary.isStarting = false
      this.#guard('loopback')
      this.triedAtStart = this.takeAttempts()
      this.#open = false
    }
  }

  get isFaulted(): boolean {
    return this.#instruments.upstreams.areFailing()
  }

  isNetworked(skill: string): boolean {
    return this.#networked.has(skill)
  }

  /** Whether this call may reach allowed hosts. It is counted against the skill's budget. */
  grant(skill: string, kind: CallKind): boolean {
    if (this.#settings.allowHosts.length === 0) return false
    const spent = this.#spending.get(skill) ?? { cases: 0, generated: 0 }
    this.#spending.set(skill, spent)
    // The case that first shows a skill to connect is counted by the next one.
    if (kind === 'case') return !this.#networked.has(skill) || ++spent.cases < outsideCasesPerSkill
    const known = this.#networked.get(skill)
    return (
      known?.allowed === true &&
      this.#takes(kind, known.host) &&
      spent.generated++ < this.#settings.hostBudget
    )
  }

  set(open: boolean): void {
    if (open !== this.#open) this.#guard(open ? 'allowed-hosts' : 'loopback')
    this.#open = open
  }

  /** Forgets attempts so far, and says whether there were any. */
  takeAttempts(): boolean {
    return this.#takeConnections().length > 0
  }

  /** What became of the connections that a call attempted. */
  passage(skill: string, open: boolean, kind: CallKind): Passage {
    const connections = this.#takeConnections()
    if (connections.length === 0) return { kind: 'clear' }
    const firstTime = !this.#networked.has(skill)
    const refused = connections.find(({ allowed }) => !allowed) ?? (open ? undefined : connections[0])
    this.#networked.set(skill, refused ?? connections[0]!)
    if (!refused) return { kind: 'clear' }
    if (refused.unmocked)
      return { kind: 'blocked', reason: `its request to ${refused.host}, ${refused.unmocked}` }
    if (!refused.allowed) {
      return {
        kind: 'blocked',
        reason: `it connects to ${refused.host}; mock that in "upstreams", or pass --allow-host ${refused.host}`,
      }
    }
    if (this.#settings.hostBudget > 0 && !this.#takes(kind, refused.host)) {
      return {
        kind: 'blocked',
        reason: `it may write to ${refused.host}, which gets only your cases; pass --disposable ${refused.host}:PORT if its data may be lost`,
      }
    }
    if (firstTime && this.#settings.hostBudget > 0) return { kind: 'retry' }
    return {
      kind: 'blocked',
      reason: `it connects to ${refused.host}, which gets only your cases and "hostBudget" generated calls`,
    }
  }

  #takes(kind: CallKind, host: string): boolean {
    return kind !== 'write' || this.#boundary.disposables.addresses.some((address) => address.host === host)
  }

  #guard(mode: GuardMode): void {
    this.#boundary.mode = mode
    this.#instruments.guard(mode)
  }

  /** The instruments know a host by its name. Containment sees what gets past them, in any language. */
  #takeConnections(): OutsideConnection[] {
    return [...this.#instruments.takeConnections(), ...this.#boundary.takeConnections()]
  }
}
