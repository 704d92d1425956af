import type { Field } from '../../../harness/core/inputs.ts'
import { valueAt } from '../../../harness/core/json.ts'
import type { View } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'

/** A view, perhaps with one of its reader's options set. */
export interface Lens {
  view: View
  option?: Field
}

const maxOptions = 12
const generous = 1000

function valuesOf({ types, schema }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.slice(0, 4)
  if (types.includes('boolean')) return [true, false]
  if (!types.includes('integer') && !types.includes('number')) return []
  return [
    typeof schema.maximum === 'number' ? Math.min(schema.maximum, generous) : generous,
    schema.minimum ?? 0,
  ]
}

/** Each view as it is, and with each option in turn, since an option often reads by other code. */
export function lensesOf(context: StateContext, views: readonly View[]): Lens[] {
  const withOptions = views.flatMap((view) => {
    const inputs = context.inputs(view.skill)
    const isFree = ({ path }: Field): boolean =>
      path.length === 1 && !view.bindings.some((binding) => binding.path[0] === path[0])
    return inputs.fields
      .filter(isFree)
      .flatMap((option) =>
        valuesOf(option).flatMap((value) => {
          const args =
            value === valueAt(view.args, option.path)
              ? undefined
              : inputs.withField(view.args, option.path, value)
          return args ? [{ view: { ...view, args }, option }] : []
        }),
      )
      .slice(0, maxOptions)
  })
  return [...views.map((view) => ({ view })), ...withOptions]
}
