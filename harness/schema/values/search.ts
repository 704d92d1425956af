import { namesOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'

/** Optional parts end here, or a full value would grow with the power of its depth. */
export const fullDepth = 5

/** Keywords that the builder does not aim at. What it makes under them is judged, and made again. */
const rules = 'not contains dependentSchemas dependencies unevaluatedProperties propertyNames'.split(' ')

/** Whether a value built for a shape also keeps what the shape leaves out. A plain schema leaves out nothing. */
export function keepsRules(node: SchemaNode, value: unknown): boolean {
  return node.once(isPlain) || node.validator.judge(value, node.declared) === 'valid'
}

function isPlain({ schema, declared }: SchemaNode): boolean {
  return schema === declared && !rules.some((rule) => rule in schema)
}

/** Variants take turns among the shapes. Deep in a recursive schema, the shapes that end it come first. */
export function inOrderOfTrial(nodes: readonly SchemaNode[], variant: number): readonly SchemaNode[] {
  const [first, second] = nodes
  if (!first || !second) return nodes
  if (first.recursions > 0 || first.path.length > fullDepth)
    return nodes.toSorted((one, other) => one.once(branching) - other.once(branching))
  const turn = variant % (nodes.filter(({ type, shape }) => type !== 'null' && !shape.incidental).length || 1)
  return [...nodes.slice(turn), ...nodes.slice(0, turn)]
}

/** How many of the properties that a shape requires can hold more objects. */
function branching(node: SchemaNode): number {
  const required = node.type === 'object' ? namesOf(node.schema.required) : []
  return required.filter((name) => node.child(name).some(({ type }) => type === 'object' || type === 'array'))
    .length
}
