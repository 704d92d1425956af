import type { Skill } from '../../harness/core/skill.ts'
import type { Validator } from '../../harness/schema/validator.ts'
import type { Place } from './places.ts'

/** A skill whose input schema compiles. */
export interface Subject {
  skill: Skill
  validator: Validator
  places: Place[]
}
