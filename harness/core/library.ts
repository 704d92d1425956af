import type { Call, Outcome, Request } from './call.ts'
import type { Abilities, LibraryInfo } from './connection.ts'
import type { Skill } from './skill.ts'

export type Access =
  | { level: 'generated' }
  /** Only the user's cases may be sent. */
  | { level: 'cases'; reason: string }
  | { level: 'none'; reason: string }

export interface SendOptions {
  /** Replaces the deadline. A hang under it is expected, so it does not count against the skill. */
  timeoutMs?: number
}

/**
 * The library under test, whichever adapter is behind it. Deadlines, restarts and the safe defaults are
 * applied here: nothing rejects because of what the library did, and a call that may not be sent comes back
 * `withheld`. So do further calls to a skill that keeps hanging or crashing.
 */
export interface Library {
  readonly info: LibraryInfo
  readonly abilities: Abilities
  /** Every declaration, duplicates and disabled skills included. */
  readonly skills: readonly Skill[]
  /** The skills that may get generated calls. */
  readonly callable: readonly Skill[]
  skill(name: string): Skill | undefined
  access(skill: Skill): Access
  /**
   * To be asked before a call is sent some other way: why the safe defaults keep it back, if they do. `url` is where
   * it will go, if to a server, and `null` if the user's own code delivers it.
   */
  permits(call: Call, url?: string | null): string | undefined
  deadlineMs(skill: Skill): number
  /** Its quickest success in the run, or its quickest answer while it has none. A busy machine hardly changes that. */
  quickestMs(skill: Skill): number
  call(call: Call, options?: SendOptions): Promise<Outcome>
  /** Reads are pipelined and writes go one at a time. A crash or hang is blamed on the call that causes it. */
  callEach(calls: readonly Call[]): Promise<Outcome[]>
  /** All at once, writes too. A crash or hang falls on every call that was not answered. */
  callAtOnce(calls: readonly Call[]): Promise<Outcome[]>
  send(request: Request, options?: SendOptions): Promise<Outcome>
  sendEach(requests: readonly Request[]): Promise<Outcome[]>
  /** Lines on an MCP server's stdout that were not protocol, since this was last asked. */
  takeNoise(): string[]
  /** How the library died, each time since this was last asked, whether or not a call was to blame. */
  takeCrashes(): string[]
  /** The library's processes that skillgate started. Their descendants are not listed. */
  pids(): number[]
}
