import type { Field } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { mayNamePageSize } from '../../lexicon/fields.ts'
import { isScalar } from '../../schema/fields.ts'
import { bindingsByName, bindingsFor } from './bindings.ts'
import { spelt } from './fields.ts'
import type { CallTemplate, Binding, ReadBackContext, Write } from './types.ts'

const maxTemplates = 6
const largePage = 1000

/** The arguments with the largest page that the schema allows. */
function widened(context: ReadBackContext, skill: Skill, args: JsonObject): JsonObject {
  const inputs = context.inputs(skill)
  const field = inputs.fields.find(
    (field) =>
      field.path.length === 1 && !field.types.includes('string') && mayNamePageSize.test(spelt(field)),
  )
  const most =
    typeof field?.schema.maximum === 'number' ? Math.min(field.schema.maximum, largePage) : largePage
  return (field && inputs.withField(args, field.path, most)) ?? args
}

/** Ways in which a reader might be asked for what was written, likeliest first. */
export function candidateTemplates(
  context: ReadBackContext,
  reader: Skill,
  known: JsonObject | undefined,
  write: Write,
): CallTemplate[] {
  const inputs = context.inputs(reader)
  const minimal = inputs.minimal()
  if (!minimal) return []
  const args = Object.keys(minimal).length === 0 ? minimal : (known ?? minimal)
  const scalars = inputs.fields.filter(isScalar)
  const filled = scalars.filter(({ path }) => valueAt(args, path) !== undefined)
  const optional = scalars.filter(
    (field) => field.path.length === 1 && !filled.includes(field) && field.types.includes('string'),
  )

  const byName = bindingsByName(context, reader, args, filled, write)
  const isUnbound = (field: Field): boolean =>
    field.types.includes('string') && !byName.some(({ path }) => path === field.path)
  // One field, such as a search term, is also tried with values whose names say nothing.
  const open = filled.find(isUnbound) ?? filled[0]
  const guesses = open ? bindingsFor(context, reader, args, open, write).slice(0, 3) : []
  const choices: Binding[][] = [
    byName,
    ...guesses.map(({ binding }) => [...byName.filter(({ path }) => path !== binding.path), binding]),
    ...bindingsByName(context, reader, args, optional, write).map((binding) => [...byName, binding]),
  ]
  const distinct = [...new Map(choices.map((bindings) => [JSON.stringify(bindings), bindings])).values()]
  return [...new Set([widened(context, reader, args), args])].flatMap((base) =>
    distinct.slice(0, maxTemplates).map((bindings) => ({ skill: reader, args: base, bindings })),
  )
}
