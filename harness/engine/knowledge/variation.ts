import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, extname, resolve } from 'node:path'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import { isStockValue } from '../../schema/values/stock.ts'
import type { Attempt } from './attempts.ts'

const sampleFiles: Record<string, string | Buffer> = {
  // One white pixel.
  '.png': Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==',
    'base64',
  ),
  '.json': '{"name":"sample"}\n',
  '.csv': 'name,count\nsample,1\n',
}

/** Sets of fields that may have to change for a write to succeed again, the likeliest and smallest first. */
export function variableFields(inputs: SkillInputs, { args, links }: Attempt): Field[][] {
  const free = inputs.fields.filter(
    (field) =>
      !field.schema.enum &&
      !isStockValue(valueAt(args, field.path)) &&
      typeof valueAt(args, field.path) !== 'object' &&
      valueAt(args, field.path) !== undefined &&
      !links.some(({ path }) => path === field.path),
  )
  const names = free.filter(
    ({ role, name }) =>
      ['id', 'path', 'email'].includes(role) || (role === 'text' && /name|title|key|slug|label/i.test(name)),
  )
  const times = free.filter(({ role }) => role === 'time')
  const texts = free.filter((field) => field.role === 'text' && !names.includes(field))
  const sets = [names, [...names, ...times], [...names, ...times, ...texts], times]
  return sets.filter(
    (set, at) =>
      set.length > 0 && sets.findIndex((other) => other.length === set.length && other[0] === set[0]) === at,
  )
}

/** Puts a sample file, or a folder that holds one, at a path inside `{scratch}`. */
export function place(
  scratch: string,
  args: JsonObject,
  { path, kind }: NonNullable<Attempt['placed']>,
): void {
  const target = resolve(scratch, String(valueAt(args, path)))
  if (!target.startsWith(`${scratch}/`)) return
  const file = kind === 'file' ? target : resolve(target, 'sample.txt')
  try {
    rmSync(target, { recursive: true, force: true })
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, sampleFiles[extname(file)] ?? 'Sample text\nwith two lines\n')
  } catch {
    // Something else is in the way, so the attempt will fail and the next be tried.
  }
}
