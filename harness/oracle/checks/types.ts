import type { Outcome } from '../../core/call.ts'
import type { Severity } from '../../core/finding.ts'
import type { SkillInputs, Violation } from '../../core/inputs.ts'
import type { Path } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import type { SuiteContext } from '../../core/suite.ts'
import type { AnswerCode } from './codes.ts'

export type CheckContext = Pick<SuiteContext, 'library' | 'inputs' | 'knowledge'>

/** One input, valid unless it has a `violation`. */
export interface TestCase {
  args: unknown
  purpose: string
  /** The one place in which it differs from arguments that work. */
  path?: Path
  violation?: Violation
  evaluatesTo?: string
}

/** What a check saw in one answer. */
export interface Failure {
  code: AnswerCode
  /** Failures of one skill with the same code and signature are one defect. */
  signature: string
  /** Takes the place of the test case's path in the finding's id. */
  place?: string
  /** A sentence with no subject or full stop: "ended the process". */
  what: string
  severity?: Severity
  /** A description may announce it, so it is a warning, under the id that the error has. */
  mayBeMeant?: boolean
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

export type Check = (testCase: TestCase, outcome: Outcome, subject: Subject) => Failure | undefined
