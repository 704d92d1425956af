import type { JsonObject } from '../core/json.ts'

export interface Flag {
  /** As `--help` shows it: `--seed <n>`, or `--strict` for a switch. */
  usage: string
  description: string
  /** How its text is read. A `path` is made absolute, and a `maybe-path` if it exists; a `list` is split at commas and repeatable. */
  type?: 'number' | 'path' | 'maybe-path' | 'list' | 'header'
  /** It may be given several times, and its value is a list. */
  repeatable?: boolean
  /** The config key that it sets, such as `load.duration`. */
  key?: string
}

export interface Invocation {
  positionals: string[]
  /** By long name, as typed: `flags['allow-host']`. */
  flags: JsonObject
  /** What to give `loadSettings` or `executeRun`: the config file, and what the flags and `-- command` set. */
  source: { configFile?: string; overrides: JsonObject }
}

export interface Command {
  /** `fuzz <file#export>` */
  usage: string
  summary: string
  examples: string[]
  /** It starts a library, so it takes the shared options; with `'target'`, its first word names the target too. */
  gate?: 'options' | 'target'
  flags?: Flag[]
  /** Returns the exit code. A thrown `GateError` is printed and exits 2. Heavy modules are imported in here. */
  run(invocation: Invocation): Promise<number>
  /** Called when its flags cannot be read, before it exits 2. */
  onUsageError?(error: unknown, args: string[]): Promise<void>
}
