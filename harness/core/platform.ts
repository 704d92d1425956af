import type { Call, Outcome } from './call.ts'
import type { Skill } from './skill.ts'

/** A running app, reached the way its platform would reach it. */
export interface LivePlatform {
  name: string
  /** The app is not on this machine. */
  readonly remote: boolean
  /** Why these arguments would not survive the platform's encoding, if they would not. */
  cannotCarry(skill: Skill, args: unknown): string | undefined
  /**
   * Sends a signed request with fresh ids and waits for the final answer, deferred or not, with the
   * platform's envelope undone. May be called concurrently. Never rejects.
   */
  call(call: Call, timeoutMs: number): Promise<Outcome>
}

/** The config's `platforms`. Apps start on first use and end with the suite. */
export interface Platforms {
  /** The names of the configured platforms. Starts nothing. */
  readonly configured: readonly string[]
  live(): Promise<LivePlatform[]>
  /** The app processes that skillgate started. */
  pids(): number[]
  /** Ends the apps. The next `live()` starts them again. */
  stop(): Promise<void>
}

/** How a call is written for a platform, and how its answer is read. */
export interface Convention<Message> {
  /** What the platform would send for this call. `skill` is missing when the library has no such skill. */
  encode(call: Call, skill: Skill | undefined): Message
  /** Why `encode` cannot write these arguments so that the app can read them back, if it cannot. */
  cannotCarry?(skill: Skill, args: unknown): string | undefined
  /** The skill's result, given the answer as data if it is JSON and as text if it is not. */
  decode?(answer: unknown): unknown
}

/** The `data` of a slash command, less its id. */
export interface DiscordCommand {
  name: string
  options?: DiscordOption[]
}

export type DiscordOption = { name: string; type: number } & (
  | { value: string | number | boolean }
  | { options: DiscordOption[] }
)

/** What a Slack user typed. In a mention or a message, `command` is not sent. */
export interface SlackCommand {
  command: string
  text: string
}

/** A platform of the user's own. */
export interface PlatformDefinition<Message = unknown> extends Convention<Message> {
  /** The adapter's bridge of this name, if there is one, is given what `encode` returns. */
  name: string
  /** Sends a message to the running app and returns its final answer. Without it, only the bridge is checked. */
  deliver?(message: Message, app: { url: string; signal: AbortSignal }): unknown
  /** The command that starts the app. */
  start?: string[]
  /** Where the app listens. By default a free loopback port, which the app is given as PORT. */
  url?: string
  cwd?: string
  env?: Record<string, string>
  /** Globs of the skills that it serves. By default, all. */
  skills?: string[]
}

/**
 * Declares a platform for the config's `customPlatforms`, with its message typed.
 *
 * @example
 * const sms = definePlatform({
 *   name: 'sms',
 *   start: ['node', 'sms.js'],
 *   encode: ({ skill, args }) => new URLSearchParams({ Body: `${skill} ${JSON.stringify(args)}` }).toString(),
 *   deliver: async (body, { url, signal }) => (await fetch(url, { method: 'POST', body, signal })).text(),
 * })
 */
export function definePlatform<Message>(platform: PlatformDefinition<Message>): PlatformDefinition<Message> {
  return platform
}
