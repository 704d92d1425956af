import type { SkillInputs } from '../../harness/core/inputs.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { createInputs } from '../../harness/schema/index.ts'

export const scratch = '/tmp/skillgate-scratch'

/** An object schema that requires all its properties, unless `rest` says otherwise. */
export function objectWith(properties: object, rest: object = {}) {
  return { type: 'object', properties, required: Object.keys(properties), ...rest }
}

export function skillWith(inputSchema: unknown, rest: Partial<Skill> = {}): Skill {
  const annotations = { readOnlyHint: true }
  const description = 'Looks up one record by the given criteria.'
  return {
    name: 'probe',
    description,
    inputSchema,
    annotations,
    examples: [],
    disabled: false,
    declaration: {},
    ...rest,
  }
}

export function inputsFor(inputSchema: unknown, rest: Partial<Skill> = {}, seed = 1) {
  return createInputs(skillWith(inputSchema, rest), { seed, scratch })
}

export function everyValid(inputs: SkillInputs) {
  return [...inputs.plausible(12), ...[...inputs.valid(), ...inputs.random(100)].map(({ args }) => args)]
}
