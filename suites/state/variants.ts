import type { Field } from '../../harness/core/inputs.ts'
import { type JsonObject, type Path, placeOf, valueAt, withValueAt } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { type Draft, producerOf } from '../../harness/inference/read-backs/index.ts'
import type { StateContext } from './context.ts'

/** One way to spoil a write that would succeed. */
export interface Variant {
  purpose: string
  path: Path
  spoil(args: JsonObject): JsonObject
}

const invalidSample = 24
const extremeSample = 8
const batchSample = 6
const longestValue = 5000

function setting(purpose: string, path: Path, value: unknown): Variant {
  return { purpose, path, spoil: (args) => withValueAt(args, path, value) as JsonObject }
}

/** The spoilt item follows a sound one, so that a batch which is applied in part shows. */
function afterSoundItem(variant: Variant): Variant[] {
  const depth = variant.path.indexOf(0)
  if (depth < 0) return []
  const list = variant.path.slice(0, depth)
  const spoil = (args: JsonObject): JsonObject =>
    withValueAt(args, [...list, 1], valueAt(variant.spoil(args), [...list, 0])) as JsonObject
  return [{ ...variant, purpose: `${variant.purpose}, after a sound item`, spoil }]
}

/** Where items must be unique, the second is refused after the first has been stored. */
function repeatedItems(fields: readonly Field[], args: JsonObject): Variant[] {
  return fields
    .filter(({ path }) => path.length === 2 && path[1] === 0 && valueAt(args, path) !== undefined)
    .flatMap(({ path }) => afterSoundItem({ purpose: 'the same item again', path, spoil: (sound) => sound }))
}

/** About so many, taken from each place in turn. Every place gets one, however many there are. */
function spread(variants: Variant[], count: number): Variant[] {
  const groups = [...groupBy(variants, ({ path }) => placeOf(path)).values()]
  const ranked = groups.flatMap((group) => group.map((variant, rank) => ({ variant, rank })))
  return ranked
    .toSorted((a, b) => a.rank - b.rank)
    .slice(0, Math.max(count, groups.length))
    .map(({ variant }) => variant)
}

function fromInputs(made: { args: unknown; purpose: string; path?: Path }[]): Variant[] {
  return made.flatMap(({ args, purpose, path }) => {
    const value = path && valueAt(args, path)
    return path?.length && (JSON.stringify(value) ?? '').length <= longestValue
      ? [setting(purpose, path, value)]
      : []
  })
}

/** Arguments that name a record which does not exist. */
function dangling(context: StateContext, skill: Skill, args: JsonObject): Variant[] {
  const inputs = context.inputs(skill)
  const minimal = inputs.minimal()
  return inputs.fields.flatMap((field) => {
    const unknown = valueAt(minimal, field.path)
    const refers = field.role === 'id' || producerOf(context, skill, field, args)
    return refers && unknown !== undefined ? [setting('an unknown record', field.path, unknown)] : []
  })
}

/** Writes that a library may well refuse: invalid ones, extreme ones, and ones that refer to nothing. */
export function variantsOf(context: StateContext, skill: Skill, { call: { args } }: Draft): Variant[] {
  const inputs = context.inputs(skill)
  const invalid = fromInputs(inputs.invalid(args).map((input) => ({ ...input, path: input.violation.path })))
  const extreme = fromInputs(inputs.valid(args)).filter(({ path, spoil }) => {
    const value = valueAt(spoil(args), path)
    return typeof value === 'number' || (typeof value === 'string' && (value === '' || value.length > 200))
  })
  // What has hung or crashed the skill already would only cost a deadline or a restart again.
  const fatal = context.earlierFindings.filter(
    (found) => found.skill === skill.name && /^(?:hang|crash)$/.test(found.code),
  )
  const isNew = ({ path, spoil }: Variant): boolean =>
    !fatal.some(({ input }) => valueAt(input, path) === valueAt(spoil(args), path))
  const valid = [...dangling(context, skill, args), ...spread(extreme.filter(isNew), extremeSample)]
  const forbidden = spread(invalid, invalidSample)
  // Input validation turns an invalid batch away whole, so valid items get a share of their own.
  const batches = [valid, forbidden].flatMap((variants) =>
    variants.flatMap(afterSoundItem).slice(0, batchSample),
  )
  return [...valid, ...forbidden, ...batches, ...repeatedItems(inputs.fields, args)]
}
