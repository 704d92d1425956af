// What skillgate and its preloads, in Node and in Python, tell each other. They talk through files, since a
// file is read or written before the next line runs: nothing can race with a call or with its answer.

export const setupVariable = 'SKILLGATE_INSTRUMENTS'

/** The JSON in that variable. Patterns are regular expressions that both languages read alike, in any case. */
export interface Setup {
  /** What NODE_OPTIONS and PYTHONPATH must hold for a process to load its preload. */
  nodeOption: string
  pythonPath: string
  /** Exists while the guard is on. */
  guardFile: string
  /** Exists while the guard lets `allowHosts` through. */
  openFile: string
  /** Holds a `Watch` while requests are recorded. */
  watchFile: string
  /** Takes one `Entry` a line. */
  journalFile: string
  /** Where a process connects to be asked for its retained memory. */
  memoryPort: number
  /** Matches the hosts that are this machine. */
  loopback: string
  /** Matches the hosts in `allowHosts`. */
  allowed: string
  gateway: {
    port: number
    /** The certificate, in PEM, that signs those which the gateway shows. */
    authority: string
    /** Make it the proxy of programs that have no preload. A preload hides them from its own process. */
    variables: Record<string, string>
  }
  mocks: {
    /** Matches `host:port`. */
    origins: string
    /** Some handler names no host, so whatever the guard would refuse goes to the mocks. */
    anyHost: boolean
  }
}

/** The variables that make a process with this environment load its preload. */
export function preloadVariables(
  setup: Setup,
  base: Record<string, string | undefined>,
): Record<string, string> {
  const startingWith = (ours: string, separator: string, theirs = ''): string =>
    theirs.includes(ours) ? theirs : [ours, theirs].filter(Boolean).join(separator)
  const hasOwnProxy = Object.keys(base).some((name) => /^https?_proxy$/i.test(name) && base[name])
  return {
    ...(!hasOwnProxy && setup.gateway.variables),
    [setupVariable]: JSON.stringify(setup),
    NODE_OPTIONS: startingWith(setup.nodeOption, ' ', base.NODE_OPTIONS),
    PYTHONPATH: startingWith(setup.pythonPath, ':', base.PYTHONPATH),
  }
}

export interface Watch {
  /** Set while a connection that the guard would refuse goes to the gateway, for a stand-in to answer. */
  standIns?: boolean | string
  /** Matches the `host:port`s whose answers are being kept, which go by way of the gateway. */
  kept?: string
  delayMs?: number
  fault?: {
    /** Differs from one fault to the next, so that a process knows when to count anew. */
    id: number
    /** `reset`, `hang` or a whole HTTP response. */
    answer: string
    times: number
    /** Matches the requests that are left alone, as `METHOD url` with no query. */
    spared: string
  }
}

export type Entry =
  | { kind: 'attached' }
  /** The first HTTP request on a connection to a real server. */
  | { kind: 'http'; port: number }
  | { kind: 'connection'; host: string; allowed: boolean }
  /** A connection to this host is on its way to the gateway. */
  | { kind: 'dialled'; host: string }
  /** A preload watches its process's requests to this port on loopback, so they need not be diverted. */
  | { kind: 'tapped'; port: number }
  | { kind: 'request'; id: string; url: string; faulted: boolean }
  /** More of a request's bytes, head included. */
  | { kind: 'bytes'; id: string; base64: string }
