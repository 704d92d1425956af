import { GateError } from '../core/errors.ts'
import type { InputOptions, SkillInputs } from '../core/inputs.ts'
import type { Skill } from '../core/skill.ts'

export function createInputs(_skill: Skill, _options: InputOptions): SkillInputs {
  throw new GateError('The generator is not built yet.')
}
