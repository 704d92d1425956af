import type { Severity } from '../../harness/core/finding.ts'
import type { Code } from './codes.ts'

/** What is wrong with the spans of one call. */
export interface SpanDefect {
  code: Code
  /** Tells it from the skill's other defects of this code. */
  place?: string
  severity?: Severity
  /** Completes "When the call fails, …". */
  message: string
}
