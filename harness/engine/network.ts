import type { Instruments } from '../core/instruments.ts'
import type { Settings } from '../core/settings/index.ts'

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
  readonly #settings: Settings
  readonly #spending: HostSpending
  /** Skills that have tried to connect outside. Their calls go alone, so that each attempt has an owner. */
  readonly #networked = new Map<string, { allowed: boolean }>()
  #open = false

  constructor(instruments: Instruments, settings: Settings, spending: HostSpending) {
    this.#instruments = instruments
    this.#settings = settings
    this.#spending = spending
  }

  /** Runs a start of the library with the guard off. */
  async duringStart<Started>(start: () => Promise<Started>): Promise<Started> {
    this.#instruments.guard('off')
    try {
      return await start()
    } finally {
      this.#instruments.guard('loopback')
      this.#instruments.takeConnections()
      this.#open = false
    }
  }

  isNetworked(skill: string): boolean {
    return this.#networked.has(skill)
  }

  /** Whether this call may reach allowed hosts. It is counted against the skill's budget. */
  grant(skill: string, isCase: () => boolean): boolean {
    if (this.#settings.allowHosts.length === 0) return false
    const spent = this.#spending.get(skill) ?? { cases: 0, generated: 0 }
    this.#spending.set(skill, spent)
    // The case that first shows a skill to connect is counted by the next one.
    if (isCase()) return !this.#networked.has(skill) || ++spent.cases < outsideCasesPerSkill
    return this.#networked.get(skill)?.allowed === true && spent.generated++ < this.#settings.hostBudget
  }

  set(open: boolean): void {
    if (open !== this.#open) this.#instruments.guard(open ? 'allowed-hosts' : 'loopback')
    this.#open = open
  }

  /** Forgets attempts so far, and says whether there were any. */
  takeAttempts(): boolean {
    return this.#instruments.takeConnections().length > 0
  }

  /** What became of the connections that a call attempted. */
  passage(skill: string, open: boolean): Passage {
    const connections = this.#instruments.takeConnections()
    if (connections.length === 0) return { kind: 'clear' }
    const firstTime = !this.#networked.has(skill)
    const refused = connections.find(({ allowed }) => !allowed) ?? (open ? undefined : connections[0])
    this.#networked.set(skill, { allowed: refused?.allowed ?? true })
    if (!refused) return { kind: 'clear' }
    if (refused.unmocked)
      return { kind: 'blocked', reason: `its request to ${refused.host}, ${refused.unmocked}` }
    if (!refused.allowed) {
      return {
        kind: 'blocked',
        reason: `it connects to ${refused.host}; mock that in "upstreams", or pass --allow-host ${refused.host}`,
      }
    }
    if (firstTime && this.#settings.hostBudget > 0) return { kind: 'retry' }
    return {
      kind: 'blocked',
      reason: `it connects to ${refused.host}, which gets only your cases and "hostBudget" generated calls`,
    }
  }
}
