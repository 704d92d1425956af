import type { Outcome } from '../../harness/core/call.ts'
import type { Severity } from '../../harness/core/finding.ts'
import type { SkillInputs, Violation } from '../../harness/core/inputs.ts'
import type { Path } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import type { Code } from './codes.ts'

export type Context = SuiteContext<Code>

/** One input, valid unless it has a `violation`. */
export interface Trial {
  args: unknown
  purpose: string
  /** The one place in which it differs from arguments that work. */
  path?: Path
  violation?: Violation
  evaluatesTo?: string
}

/** What a check saw in one answer. */
export interface Symptom {
  code: Code
  /** Symptoms of one skill with the same code and signature are one defect. */
  signature: string
  /** Takes the place of the trial's path in the finding's id. */
  place?: string
  /** A sentence with no subject or full stop: "ended the process". */
  what: string
  severity?: Severity
  hint?: string
}

/** The skill under test, and what is known of its ordinary behaviour. */
export interface Subject {
  skill: Skill
  inputs: SkillInputs
  /** Errors are its subject matter, so one in a result is data. */
  reportsOnErrors: boolean
  /** Valid arguments that succeeded, and their answers: the first few of the run. */
  successes: { args: unknown; text: string }[]
  /** Top-level fields that a successful call has had, and that one has gone without. */
  succeededWith: Set<string>
  succeededWithout: Set<string>
  wasSent(text: string): boolean
}

export type Check = (trial: Trial, outcome: Outcome, subject: Subject) => Symptom | undefined
