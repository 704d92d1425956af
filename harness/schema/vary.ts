import type { Field, SkillInputs } from '../core/inputs.ts'
import { valueAt, type JsonObject } from '../core/json.ts'
import { namesIdentity } from '../lexicon/fields.ts'
import { glossed } from '../lexicon/glossary.ts'
import { isStockValue } from './values/stock.ts'

const dayMs = 86_400_000

function variantsOf(value: unknown, { role }: Field, serial: number): unknown[] {
  if (typeof value === 'number') return [value + serial]
  if (typeof value !== 'string') return []
  const day = role === 'time' ? Date.parse(value.slice(0, 10)) : NaN
  if (!Number.isNaN(day)) return [new Date(day + serial * dayMs).toISOString().slice(0, 10) + value.slice(10)]
  const tag = serial.toString(36)
  if (role === 'email') return [`${tag}${value}`]
  const ending = role === 'path' ? (/(?<=[^/.])(?:\.\w+){1,2}$/.exec(value)?.[0] ?? '') : ''
  const stem = value.slice(0, value.length - ending.length)
  const renumbered = stem.replace(/\d+(?=\D*$)/, (digits) =>
    String(Number(digits.slice(-12)) + serial)
      .padStart(digits.length, '0')
      .slice(-digits.length),
  )
  return [
    `${stem}-${tag}${ending}`,
    `${stem}${tag}${ending}`,
    renumbered + ending,
    stem.slice(0, -tag.length) + tag + ending,
  ]
}

/** The arguments with new values, which no other `serial` gives, in those fields. */
export function vary(
  inputs: SkillInputs,
  args: JsonObject,
  fields: readonly Field[],
  serial: number,
): JsonObject {
  let varied = args
  for (const field of fields) {
    for (const value of variantsOf(valueAt(args, field.path), field, serial)) {
      const changed = inputs.withField(varied, field.path, value)
      if (!changed || (field.role === 'path' && !inputs.isSafe(field.path, value))) continue
      varied = changed
      break
    }
  }
  return varied
}

/** Sets of fields that may have to change for a write to succeed again, the likeliest and smallest first. */
export function variableFields(fields: readonly Field[], args: JsonObject): Field[][] {
  const free = fields.filter(({ schema, path }) => {
    const value = valueAt(args, path)
    const isScalar = value !== undefined && typeof value !== 'object'
    return isScalar && !schema.enum && !isStockValue(value)
  })
  const names = free.filter(
    ({ role, name }) =>
      ['id', 'path', 'email'].includes(role) || (role === 'text' && namesIdentity.test(glossed({ name }))),
  )
  const times = free.filter(({ role }) => role === 'time')
  const texts = free.filter((field) => field.role === 'text' && !names.includes(field))
  const sets = [names, [...names, ...times], [...names, ...times, ...texts], times]
  return sets.filter(
    (set, at) =>
      set.length > 0 && sets.findIndex((other) => other.length === set.length && other[0] === set[0]) === at,
  )
}
