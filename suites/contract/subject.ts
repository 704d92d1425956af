import type { Skill } from '../../harness/core/skill.ts'
import type { Validator } from '../../harness/schema/validator.ts'
import type { SchemaPlace } from './places.ts'

/** A skill whose input schema compiles. */
export interface CompiledSkill {
  skill: Skill
  validator: Validator
  places: SchemaPlace[]
}
