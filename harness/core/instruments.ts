export interface OutboundRequest {
  method: string
  url: string
  /** With names in lower case. */
  headers: Record<string, string>
  body: string
  /** The skill that was being called. */
  skill?: string
  /** Whether a switched-on fault answered it. */
  faulted: boolean
}

export type UpstreamFault = '503' | '429' | '401' | 'reset' | 'hang' | 'not-json' | 'wrong-shape'

export interface FaultOptions {
  /** Only the first few requests of each process fail. */
  times?: number
  /** GET, HEAD and OPTIONS go through. */
  only?: 'writes'
}

/** The outside services that the library calls, as seen from inside its process. */
export interface Upstreams {
  /** The HTTP requests that the library makes while `work` runs. */
  record<Result>(work: () => Promise<Result>): Promise<{ result: Result; requests: OutboundRequest[] }>
  /**
   * As `record`, but its requests fail, to mocked hosts and to loopback alike.
   * A token endpoint is spared unless the config names it. A 429 carries `Retry-After: 30`.
   */
  withFault<Result>(
    fault: UpstreamFault,
    work: () => Promise<Result>,
    options?: FaultOptions,
  ): Promise<{ result: Result; requests: OutboundRequest[] }>
}

export interface RetainedMemory {
  pid: number
  /** Bytes still in use after a forced collection. */
  bytes: number
}

export interface OutsideConnection {
  host: string
  /** Listed in `allowHosts`, so let through in the mode `allowed-hosts`. */
  allowed: boolean
  /** Set when the host is mocked but this request was not: "GET /v1/users matches no handler in …". */
  unmocked?: string
}

/** What the library may reach: anything, loopback and `allowHosts`, or loopback alone. Mocks always answer. */
export type GuardMode = 'off' | 'allowed-hosts' | 'loopback'

/** Code of ours that is preloaded into every Node and Python process of the library. */
export interface Instruments {
  /** The variables that preload it, given the rest of the child's environment. */
  environment(base: Record<string, string>): Record<string, string>
  /** Whether any process has loaded it. If none has, the guard is not enforced. */
  attached(): boolean
  /** Switches the network guard, which is off while a library starts. Takes effect before it returns, on open connections too. */
  guard(mode: GuardMode): void
  /** Connections beyond loopback since this was last asked. Complete for every answered call, and cheap. */
  takeConnections(): OutsideConnection[]
  upstreams: Upstreams
  /** One entry for each process whose runtime shows it. */
  retainedMemory(): Promise<RetainedMemory[]>
  close(): Promise<void>
}
