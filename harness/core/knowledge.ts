import type { Call, Exchange } from './call.ts'
import type { JsonObject } from './json.ts'
import type { Skill } from './skill.ts'

/** What several suites need to know about a library. It is learnt on demand, so any suite runs alone. */
export interface Knowledge {
  /**
   * Arguments with which the skill has succeeded in this suite's instance of the library: the user's cases,
   * examples, plausible values and ids that other skills returned. Empty when it never did.
   */
  successes(skill: Skill): Promise<JsonObject[]>
  /**
   * Arguments that should succeed now. Where the last success used something up (a name taken, a record
   * deleted), the calls that it needs are made again and new values are chosen. The skill itself is not called.
   */
  fresh(skill: Skill): Promise<JsonObject | undefined>
  /** The earlier calls that created what these arguments refer to. */
  prerequisites(args: unknown): Call[]
  /** A sample of the distinct refusals and exceptions seen so far in the run, in any suite. */
  failures(): readonly Exchange[]
  /** Whether skillgate sent this text during the run, whole or as part of a string. */
  wasSent(text: string): boolean
}
