import { namesOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'

/** Optional parts end here, or a full value would grow with the power of its depth. */
export const fullDepth = 5

/** Keywords that the builder does not aim at. What it makes under them is judged, and made again. */
const rules = 'not contains dependentSchemas dependencies unevaluatedProperties propertyNames'.split(' ')

/** Whether a value built for a shape also keeps what the shape leaves out. A plain schema leaves out nothing. */
export function keepsRules(site: SchemaNode, value: unknown): boolean {
  return site.once(isPlain) || site.validator.judge(value, site.declared) === 'valid'
}

function isPlain({ schema, declared }: SchemaNode): boolean {
  return schema === declared && !rules.some((rule) => rule in schema)
}

/** Variants take turns among the shapes. Deep in a recursive schema, the shapes that end it come first. */
export function inOrderOfTrial(sites: readonly SchemaNode[], variant: number): readonly SchemaNode[] {
  const [first, second] = sites
  if (!first || !second) return sites
  if (first.recursions > 0 || first.path.length > fullDepth)
    return sites.toSorted((one, other) => one.once(branching) - other.once(branching))
  const turn = variant % (sites.filter(({ type, shape }) => type !== 'null' && !shape.incidental).length || 1)
  return [...sites.slice(turn), ...sites.slice(0, turn)]
}

/** How many of the properties that a shape requires can hold more objects. */
function branching(site: SchemaNode): number {
  const required = site.type === 'object' ? namesOf(site.schema.required) : []
  return required.filter((name) => site.child(name).some(({ type }) => type === 'object' || type === 'array'))
    .length
}
