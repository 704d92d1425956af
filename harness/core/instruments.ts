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
  /**
   * Unset for a real server. An `imitation`, from an OpenAPI file or a recording, has the right form but ignores most
   * of the request. A stand-in's answer is a guess.
   */
  answeredBy?: 'handler' | 'imitation' | 'stand-in'
  /** The OpenAPI file says nothing of the answer's form. */
  isGuessed?: boolean
  /** How it fits the host's OpenAPI file, if there is one. When the file lacks the operation, it has no `name`, and perhaps a `nearest`. */
  operation?: { name?: string; nearest?: string; takes: string[]; violations: SpecViolation[] }
  /** What an allowed host answered, when `answers` were asked for. */
  answer?: { status: number; headers: Record<string, string | string[] | undefined>; chunks: Uint8Array[] }
}

/** A part of a request that an OpenAPI file does not allow. */
export interface SpecViolation {
  /** `query.limit`, `body.tags[]` */
  place: string
  /** "is required" */
  problem: string
  value?: unknown
}

/** The forms that a stand-in's answer can take beside the plain object: a list for a GET, and envelopes with a status. */
export const standInShapes = ['lists', 'code-0', 'code-0-list', 'code-200', 'code-200-list'] as const

export type StandIns = boolean | (typeof standInShapes)[number]

export interface RecordOptions {
  /**
   * An unmocked outside host gives made-up answers, so that its requests are seen. A call that gets one ends as
   * `withheld`. The library may keep what it was told, so reset it before its answers are judged again.
   */
  standIns?: StandIns
  /** Requests to `allowHosts` pass the mocks by, and come with their answers. */
  answers?: boolean
  /** Each request is held back this long, so that calls overlap. */
  delayMs?: number
}

export type UpstreamFault = '503' | '429' | '401' | 'reset' | 'hang' | 'not-json' | 'wrong-shape'

export interface FaultOptions {
  /** Only the first few requests of each process fail. */
  times?: number
  /** GET, HEAD and OPTIONS go through. */
  only?: 'writes'
}

/** The outside services that the library calls. */
export interface Upstreams {
  /** Whether a skill has made an HTTP request, or tried to reach an outside host. */
  wereCalled(): boolean
  /** Whether a fault is on. */
  areFailing(): boolean
  /** How many answers stand-ins have given in this session. */
  guesses(): number
  /** The HTTP requests that the library makes while `work` runs. */
  record<Result>(
    work: () => Promise<Result>,
    options?: RecordOptions,
  ): Promise<{ result: Result; requests: OutboundRequest[] }>
  /**
   * As `record`, but its requests fail, to mocked hosts and to loopback alike.
   * A token endpoint is spared unless the config names it. A 429 carries `Retry-After: 30`.
   */
  withFault<Result>(
    fault: UpstreamFault,
    work: () => Promise<Result>,
    options?: FaultOptions,
  ): Promise<{ result: Result; requests: OutboundRequest[] }>
  /**
   * Whether an OpenAPI file or a recording has answered for this skill. What such a mock keeps, finds or ignores says
   * nothing about the library.
   */
  isImitated(skill: string): boolean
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

/** Code of ours that is preloaded into every Node and Python process of the library, and a proxy for the others. */
export interface Instruments {
  /** The variables that preload it, given the rest of the child's environment. */
  environment(base: Record<string, string>): Record<string, string>
  /** Whether any process has loaded it. If none has, the guard is not enforced. */
  attached(): boolean
  /** Switches the network guard, which is off while a library starts. Takes effect before it returns, on open connections too. */
  guard(mode: GuardMode): void
  /** Connections beyond loopback since this was last asked. Complete for every answered call, and cheap. */
  takeConnections(): OutsideConnection[]
  /** Whether a mock answers at this port on loopback. */
  mocks(port: number): boolean
  /** The port of ours that a connection to loopback should reach instead, so that its requests are seen. */
  divert(host: string, port: number): Promise<number | undefined>
  /** The names in `allowHosts`, and those that fit its globs and have been dialled. */
  allowedNames(): string[]
  upstreams: Upstreams
  /** Makes the mocks forget what was created. */
  reset(): void
  /** One entry for each process whose runtime shows it. */
  retainedMemory(): Promise<RetainedMemory[]>
  close(): Promise<void>
}
