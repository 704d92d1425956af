import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import type { CallTemplate, Pairs, Survey } from '../../harness/inference/read-backs/index.ts'
import type { Budget } from './budget.ts'
import type { Code } from './codes.ts'

/** The suite's context, and what it has learnt about the library's state. */
export interface StateContext extends SuiteContext<Code>, Pairs {
  budget: Budget
  /** By the writer's name: reads with a number that each write moves, such as a count or a balance. */
  gauges: Map<string, CallTemplate[]>
  /** The reads that were seen to change with no call in between, and so are no witness to a change. */
  unsteady: Set<string>
  /** The writers whose data the skill is likeliest to touch, in that order. */
  neighbours(skill: Skill): Survey[]
}
