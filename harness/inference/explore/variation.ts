import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import { namesIdentity } from '../../lexicon/fields.ts'
import { isStockValue } from '../../schema/values/stock.ts'
import { isLinked, type Attempt } from './attempt.ts'

/** Sets of fields that may have to change for a write to succeed again, the likeliest and smallest first. */
export function variableFields(inputs: SkillInputs, attempt: Attempt): Field[][] {
  const free = inputs.fields.filter(({ schema, path }) => {
    const value = valueAt(attempt.args, path)
    const isScalar = value !== undefined && typeof value !== 'object'
    return isScalar && !schema.enum && !isStockValue(value) && !isLinked(attempt, path)
  })
  const names = free.filter(
    ({ role, name }) =>
      ['id', 'path', 'email'].includes(role) || (role === 'text' && namesIdentity.test(name)),
  )
  const times = free.filter(({ role }) => role === 'time')
  const texts = free.filter((field) => field.role === 'text' && !names.includes(field))
  const sets = [names, [...names, ...times], [...names, ...times, ...texts], times]
  return sets.filter(
    (set, at) =>
      set.length > 0 && sets.findIndex((other) => other.length === set.length && other[0] === set[0]) === at,
  )
}
