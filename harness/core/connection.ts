import type { Malformation, Outcome, Request } from './call.ts'
import type { Launcher } from './launcher.ts'
import type { PackageAudit } from './package.ts'
import type { Settings } from './settings/index.ts'
import type { Skill } from './skill.ts'

/** Where an MCP server is, for checks that must speak to it on the wire themselves. */
export type McpEndpoint = {
  revision: string
  /** Malformed messages that belong to no call, since this was last asked. */
  takeMalformed(): Malformation[]
  /** The tools that a server of both eras lists on the stateless revision. Asking may start a second process. */
  statelessSkills?(): Promise<Skill[] | undefined>
} & (
  | { transport: 'stdio'; command: string[]; cwd: string }
  | { transport: 'http'; url: string; headers(): Promise<Record<string, string>> }
  /** A server object that a module exports. */
  | { transport: 'memory' }
)

export interface LibraryInfo {
  name?: string
  version?: string
  /** The framework whose tools were recognised. */
  framework?: string
  mcp?: McpEndpoint
  /** It is not on this machine. */
  remote: boolean
  /** Skill packages and SKILL.md folders that the target consists of. */
  packages?: PackageAudit[]
}

/** Which requests a library answers. */
export interface Abilities {
  call: boolean
  parse: boolean
  parseArguments: boolean
  reset: boolean
  bridges: string[]
  faults: string[]
}

export const noAbilities: Abilities = {
  call: false,
  parse: false,
  parseArguments: false,
  reset: false,
  bridges: [],
  faults: [],
}

/** One running instance of a library. The engine adds deadlines and restarts around it. */
export interface Connection {
  info: LibraryInfo
  abilities: Abilities
  skills: Skill[]
  pids: number[]
  /** May be called again before it settles. Never rejects: once the library is gone, all end as `crashed`. */
  send(request: Request): Promise<Outcome>
  /** Like `send`, in one message each way, which costs less. No outcome comes before all are there. */
  sendBundle?(requests: readonly Request[]): Promise<Outcome[]>
  /** Starts whatever these requests need, before their deadline runs. Never rejects. */
  prepare?(requests: readonly Request[]): Promise<void> | undefined
  takeNoise?(): string[]
  /** `listener` gets every skill declared so far, before the outcome of the call that changed the list. */
  onSkillsChanged?(listener: (skills: Skill[]) => void): void
  /**
   * With `force`, the library is taken to be stuck and gets no time to tear down. With `keepsState`, what it writes as
   * it ends will be read.
   */
  close(force: boolean, keepsState?: boolean): Promise<void>
}

/** Starts a library, or throws a `GateError` that says why it does not start. */
export type Connector = (launcher: Launcher, settings: Settings) => Promise<Connection>
