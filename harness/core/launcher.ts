import type { Duplex, Readable, Writable } from 'node:stream'

export interface LaunchOptions {
  /** Relative to the launcher's root. */
  cwd?: string
  /** Added to the environment. `undefined` takes a variable out. */
  env?: Record<string, string | undefined>
  /**
   * A `library` (the default) and a `service` are contained, and get the minimal environment and the config's `env`.
   * A `tool`, such as k6 or git, is not contained, and gets skillgate's own environment and the config's `env`.
   * An `operator`, such as a deploy command, is a tool that sees the library's files.
   */
  role?: 'library' | 'service' | 'operator' | 'tool'
  /** Opens file descriptor 3 as a two-way pipe. */
  channel?: boolean
}

export interface Exit {
  code: number | null
  /** "exited with code 3", "was killed by SIGSEGV" or "could not be started: …". */
  description: string
}

export interface Child {
  /** Known a moment after the start. */
  readonly pid: number | undefined
  stdin: Writable
  /** Must be read or resumed, or the child blocks once the pipe is full. */
  stdout: Readable
  channel?: Duplex
  /** Never rejects. */
  exited: Promise<Exit>
  /** The last few kilobytes of its stderr. */
  stderrTail(): string
  /** Ends it and all its descendants: SIGTERM, then SIGKILL after `graceMs`. */
  stop(graceMs?: number): Promise<void>
}

export interface Completed extends Exit {
  stdout: string
  stderr: string
  timedOut: boolean
}

/** Starts child processes. All of them end with the suite, on Ctrl-C too. */
export interface Launcher {
  /** Where paths and commands start from: the config's folder. */
  readonly root: string
  readonly scratch: string
  /** Fills in `{scratch}` and `{port:NAME}`, a free loopback port that is the same wherever NAME is. */
  expand(text: string): string
  /** The path at which the library sees a file of the project, which is another where it runs from a copy. */
  locate(path: string): string
  /** Placeholders in the command and in `env` are expanded. */
  start(command: readonly string[], options?: LaunchOptions): Child
  /** Runs a command to its end, or to the deadline. */
  run(
    command: readonly string[],
    options: LaunchOptions & { timeoutMs: number; input?: string },
  ): Promise<Completed>
  /** Marks a value, such as a token or a test key, to be searched for in answers and masked in reports. */
  addSecret(name: string, value: string): void
}
