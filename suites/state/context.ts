import type { FindingDraft } from '../../harness/core/finding.ts'
import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import type { CallTemplate, Pairs, Survey } from '../../harness/inference/read-backs/index.ts'
import type { Budget } from './budget.ts'
import type { Code } from './codes.ts'
import type { Scheduler } from './scheduler.ts'

export type Failure = FindingDraft<Code>

/** The suite's context, and what it has learnt about the library's state. */
export interface StateContext extends SuiteContext<Code>, Pairs {
  budget: Budget
  scheduler: Scheduler
  /** By the writer's name: reads with a number that each write moves, such as a count or a balance. */
  gauges: Map<string, CallTemplate[]>
  /** The slow writers that have had a large burst. */
  slowlyRaced: Set<string>
  /** The writers whose data the skill is likeliest to touch, in that order. */
  neighbours(skill: Skill): Survey[]
}
