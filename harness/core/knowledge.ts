import type { Exchange, Outcome } from './call.ts'
import type { EarlierCall } from './finding.ts'
import type { Violation } from './inputs.ts'
import type { Step } from './settings/cases.ts'
import type { JsonObject, Path } from './json.ts'
import type { Skill } from './skill.ts'

export interface PlayedStep extends Exchange {
  step: Step
  /** How the answer fell short of the step's `expect`, or of what a later step needs from it. */
  unmet?: string
}

/** What several suites need to know about a library. It is learnt once in a run, on demand, so any suite runs alone. */
export interface Knowledge {
  /**
   * Arguments with which the skill has succeeded in this suite's instance of the library: the user's cases,
   * examples, plausible values and ids that other skills returned. Empty when it never did.
   */
  successes(skill: Skill): Promise<JsonObject[]>
  /**
   * Arguments that should succeed now. Where the last success used something up (a name taken, a record
   * deleted), the calls that it needs are made again and new values are chosen. The skill itself is not called.
   * Nothing is made for the `supplied` fields, which the caller will fill.
   */
  fresh(skill: Skill, supplied?: readonly Path[]): Promise<JsonObject | undefined>
  /** Learns from these answers how the library refuses, and gives their outcomes as they are classified then. */
  learnRefusals(skill: Skill, negatives: readonly NegativeCase[]): Promise<Outcome[]>
  /** The fields that took a value from another skill in the call that succeeded. Known once `successes` is. */
  links(skill: Skill): FieldLink[]
  refusalForms(): RefusalForm[]
  /** What `learn` gave in the first instance of this release that asked. It is called at once if this is that one. */
  once<Value>(key: string, learn: () => Promise<Value>): Promise<Value>
  /** What exploring met that may be a defect: the skill's distinct failures, and its answers about other records. */
  setbacks(skill: Skill): readonly Exchange[]
  /** The earlier calls that created what these arguments refer to. With `skill`, also any that it needs first, such as a sign-in. */
  prerequisites(args: unknown, skill?: string): EarlierCall[]
  /** The paths in these arguments at which skillgate put a sample file. */
  samplesIn(args: unknown): string[]
  /** Makes earlier calls again, as after a crash, and returns the arguments with the new ids in them. */
  recreate(before: readonly EarlierCall[], args: unknown): Promise<unknown>
  /** How each of the user's cases went. They are played once, before anything else is learnt. */
  playedCases(): Promise<PlayedStep[][]>
  /** A sample of the distinct refusals and exceptions seen so far in the run, in any suite. */
  failures(): readonly Exchange[]
  /** Whether skillgate sent this text during the run, whole or as part of a string. */
  wasSent(text: string): boolean
}

/** A field that takes the value which the skill `from` took or gave under `key`. */
export interface FieldLink {
  path: Path
  from: string
  key: string
  /** Where in that call the value stands, if the call made what it names. */
  source?: { side: 'arguments' | 'result'; path: Path }
}

/** Arguments that break the schema, and their answer. */
export interface NegativeCase {
  args: unknown
  violation: Violation
  outcome: Outcome
}

/** One way in which a library words its refusals. */
export interface RefusalForm {
  /** Such as `opens with "输入错误"` or `{ ret, info } with ret = 7`. */
  form: string
  skill: string
  example: string
}
