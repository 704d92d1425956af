import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { withReference } from './attempt.ts'
import { strongMatch } from './matching.ts'
import type { Pool } from './pool.ts'

const maxRecords = 24
const neighbourCount = 5

/** The ids that follow this one, where records are numbered. */
function neighboursOf(id: unknown): string[] {
  const [, stem = '', digits] = /^(\D*(?:\d+\D)?)(\d{1,9})$/.exec(String(id)) ?? []
  if (!digits) return []
  return Array.from(
    { length: neighbourCount },
    (_, step) => stem + String(Number(digits) + step + 1).padStart(digits.length, '0'),
  )
}

/** A read's arguments for each other record that is known of. One with a field missing often breaks a handler. */
export function otherRecords(skill: Skill, inputs: SkillInputs, pool: Pool, args: JsonObject): JsonObject[] {
  const valuesFor = (field: Field): (string | number)[] => [
    ...pool
      .candidates(skill, field)
      .filter(({ score }) => score >= strongMatch)
      .map(({ reference }) => reference.value),
    ...(field.role !== 'time' && field.role !== 'other' && !mayWrite(skill)
      ? neighboursOf(valueAt(args, field.path))
      : []),
  ]
  return inputs.fields
    .filter(({ path, schema }) => path.length === 1 && !schema.enum && valueAt(args, path) !== undefined)
    .flatMap((field) =>
      [...new Set(valuesFor(field))]
        .filter((value) => value !== valueAt(args, field.path))
        .map((value) => withReference(inputs, args, field.path, value)),
    )
    .filter((other) => other !== undefined)
    .slice(0, maxRecords)
}
