import type { Call, Outcome } from './call.ts'
import type { Skill } from './skill.ts'

/** A running app, reached the way its platform would reach it. */
export interface LivePlatform {
  name: string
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
