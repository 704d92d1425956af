import type { Violation } from '../../harness/core/inputs.ts'
import type { JsonObject, Path } from '../../harness/core/json.ts'

/** The field that was really wrong. */
export interface Culprit {
  path: Path
  /** The field's own schema, if it is known. */
  schema?: JsonObject
  /** The constraint that was broken, if it is known. */
  broken?: Pick<Violation, 'keyword' | 'expected'>
  /** The names of the skill's other fields. */
  others: readonly string[]
  /** The very same message came back when another field was wrong. */
  sameForOthers?: boolean
}

/** What went wrong with a service, as far as it changes the advice that is due. */
export type Trouble = 'down' | '429' | '401'

/** What is known about why a call failed. */
export type Cause =
  | { kind: 'input'; culprit?: Culprit }
  | { kind: 'service'; trouble?: Trouble }
  | { kind: 'exception' }
  | { kind: 'unknown' }

/** An error message, with all that is known about how it came about. */
export interface ErrorMessage {
  cause: Cause
  /** What a model would read, with any structured data that came beside it. */
  text: string
  skill?: string
  args?: unknown
  /** The name of a secret that the message holds. */
  secret?: string
  /** Whether the caller may know this path or host anyway, having sent it or read it in the declaration. */
  isKnown?(detail: string): boolean
}
