import { basename, extname } from 'node:path'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import { refusesDomain, refusesPath } from '../../lexicon/failures.ts'

function respelt(
  inputs: SkillInputs,
  args: JsonObject,
  role: Field['role'],
  change: (text: string) => string,
): JsonObject {
  return inputs.fields.reduce((current, field) => {
    const value = valueAt(current, field.path)
    if (field.role !== role || typeof value !== 'string') return current
    return inputs.withField(current, field.path, change(value)) ?? current
  }, args)
}

/** Other spellings, for a skill whose `refusals` object to our usual ones. */
export function lastResorts(inputs: SkillInputs, base: JsonObject, refusals: string): JsonObject[] {
  // Some validators refuse `.invalid`. `.example` is reserved too, and never resolves.
  const addressed = refusesDomain.test(refusals)
    ? respelt(inputs, base, 'email', (text) => text.replace(/\.invalid$/, '.example'))
    : base
  const named = respelt(
    inputs,
    addressed,
    'path',
    (path) => `skillgate-${basename(path, extname(path)).replace(/\W/g, '-')}${extname(path)}`,
  )
  const numeric = respelt(inputs, addressed, 'text', (text) =>
    text.startsWith('sample') ? '987654321' : text,
  )
  return [addressed, ...(refusesPath.test(refusals) ? [named] : []), numeric].filter((args) => args !== base)
}
