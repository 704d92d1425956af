import { createHash } from 'node:crypto'
import type { Finding } from '../core/finding.ts'
import type { Model } from '../core/model.ts'
import type { GateEvent } from '../core/report.ts'
import type { Settings } from '../core/settings/index.ts'
import type { Script } from '../inference/explore/script.ts'
import { InvariantWatch } from '../invariants/index.ts'
import { CallLog } from './call-log.ts'
import type { HostSpending } from './network.ts'
import { secretsOf } from './secret-sources.ts'
import type { SecretStore } from './secrets.ts'
import { CircuitBreaker } from './circuit-breaker.ts'

export interface RunHooks {
  onEvent?(event: GateEvent): void
  /** Ends the run early. Its report then says that it was interrupted. */
  signal?: AbortSignal
}

/** What the sessions of one run share. */
export class RunState {
  readonly settings: Settings
  readonly secrets: SecretStore
  readonly callLog: CallLog
  readonly invariants: InvariantWatch
  readonly breaker = new CircuitBreaker()
  readonly hostSpending: HostSpending = new Map()
  /** How often each writer has reached outside containment, and why it now gets only cases. */
  readonly escapes = new Map<string, { connections: number; files: number; reason?: string }>()
  readonly signal: AbortSignal
  readonly emit: (event: GateEvent) => void
  /** As the suites reported them, before any rule or acceptance. */
  findings: readonly Finding[] = []
  readonly notes = new Set<string>()
  /** Why the run cannot pass, whatever its suites conclude. */
  readonly problems = new Set<string>()
  /** Whether some suite has tried to make calls succeed. */
  explored = false
  /** What exploring taught, by the folder of the release. */
  readonly scripts = new Map<string, Promise<Script | undefined>>()
  /** What `Knowledge.once` has been asked, by release and key. */
  readonly learnt = new Map<string, Promise<unknown>>()
  /** Whether the library or an app has exported spans. */
  spansArrived = false
  /** Whether a skill has made an HTTP request, or tried to. */
  requestsSeen = false
  #model: Promise<Model | undefined> | undefined

  constructor(settings: Settings, { onEvent, signal }: RunHooks) {
    this.settings = settings
    this.secrets = secretsOf(settings)
    this.callLog = new CallLog(this.secrets)
    this.invariants = new InvariantWatch(settings.invariants)
    this.callLog.watch = (exchange, skill) => this.invariants.observe(exchange, skill)
    this.signal = signal ?? new AbortController().signal
    this.emit = (event) => onEvent?.(event)
  }

  /** For one more instance of the library, whose hangs must not use up the chances that the first gives a skill. */
  forWorker(): RunState {
    return Object.create(this, { breaker: { value: new CircuitBreaker() } }) as RunState
  }

  /** A seed for one part of the run, which does not depend on what else runs. */
  seedFor(...parts: string[]): number {
    return (
      createHash('sha1')
        .update(JSON.stringify([this.settings.seed, ...parts]))
        .digest()
        .readUInt32BE(0) >>> 1
    )
  }

  model = async (): Promise<Model | undefined> => {
    if (!this.settings.judge) return undefined
    return (this.#model ??= import('../model/index.ts').then(({ openModel }) =>
      openModel(this.settings, this.secrets),
    ))
  }
}
