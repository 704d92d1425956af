import { isObject, type JsonObject, type Path, valueAt, withValueAt } from '../core/json.ts'
import { RandomSource } from './random-source.ts'
import { dependentsOf, hasType, itemsOf, numberOf } from './reading/keywords.ts'
import { type SchemaNode, nodeFor } from './schema-node.ts'
import type { Validator } from './validator.ts'
import { type ValueBudget, Builder, maxValues, minimalStyle, type Style } from './values/builder.ts'
import { isSafe, type Policy } from './values/safety.ts'

const maxNodes = 500
const maxNodeDepth = 16

/** What the passes over one schema share: its places, and ways to make a value and to put it in one. */
export class GeneratorContext {
  readonly validator: Validator
  readonly policy: Policy
  readonly seed: number
  readonly roots: SchemaNode[]
  /** What the limits have kept the systematic passes from trying, so far. */
  readonly cuts = new Set<string>()
  readonly #allowance: ValueBudget = { values: maxValues }
  #nodes: SchemaNode[] | undefined

  constructor(validator: Validator, policy: Policy, seed: number, roots: SchemaNode[]) {
    this.validator = validator
    this.policy = policy
    this.seed = seed
    this.roots = roots
  }

  /** Every place in each of its shapes, outermost first. A recursive schema is entered twice. */
  get nodes(): SchemaNode[] {
    if (this.#nodes) return this.#nodes
    const nodes = [...this.roots]
    for (const node of nodes) {
      if (node.choices || node.recursions > 1) continue
      for (const step of this.#stepsInto(node))
        if (node.path.length >= maxNodeDepth) this.cuts.add(`fields more than ${maxNodeDepth} deep`)
        else if (nodes.length >= maxNodes) this.cuts.add(`fields past the first ${maxNodes}`)
        else nodes.push(...node.child(step).filter(({ shape }) => !shape.incidental))
    }
    return (this.#nodes = nodes)
  }

  builder(
    variant = 0,
    style: Style = minimalStyle,
    rng = new RandomSource(this.seed, variant),
    scatters = false,
  ): Builder {
    return new Builder({ policy: this.policy, variant, rng, scatters }, style, this.#allowance)
  }

  isValid(value: unknown): boolean {
    return this.validator.judge(value) === 'valid'
  }

  /** `present` is what the value replaces. The parts that it keeps of that are not ours to judge. */
  isSafe(node: SchemaNode, value: unknown, present?: unknown): boolean {
    const shaped = hasType(value, node.type) ? node : nodeFor(node.alternatives, value)
    return isSafe(shaped ?? node, value, this.policy, present)
  }

  /** Valid arguments, as close to `base` as may be, that have a value of this node's shape in its place. */
  reach(base: unknown, node: SchemaNode): unknown {
    if (node.holds(valueAt(base, node.path))) return base
    for (let variant = 0; variant < 3; variant++) {
      const value = this.#builderAt(node, variant).value(node)
      const args = value === undefined ? undefined : this.put(base, node, value, variant)
      if (args !== undefined && this.isValid(args)) return args
    }
    return undefined
  }

  /** `base` with a value at a node, and with whatever the containers on the way need. It may be invalid. */
  put(base: unknown, node: SchemaNode, value: unknown, variant = 0, path = node.path): unknown {
    const { parent } = node
    const step = path.at(-1)
    if (!parent || step === undefined) return value
    const builder = this.#builderAt(parent, variant)
    const outer = path.slice(0, -1)
    const present = valueAt(base, outer)
    let holder = parent.holds(present) ? present : builder.value(parent)
    if (Array.isArray(holder) && holder.length < Number(step)) holder = builder.items(parent, Number(step))
    if (!hasType(holder, parent.type)) return undefined
    for (const name of isObject(holder) ? dependentsOf(parent.schema, String(step)) : [])
      if (valueAt(holder, [name]) === undefined)
        holder = withValueAt(holder, [name], builder.any(parent.child(name)))
    return this.put(base, parent, withValueAt(holder, [step], value), variant, outer)
  }

  /** The nodes at a path, through every alternative on the way. */
  nodesAt(path: Path): SchemaNode[] {
    return path.reduce<SchemaNode[]>(
      (nodes, step) =>
        nodes
          .filter(({ type }) => type === (typeof step === 'number' ? 'array' : 'object'))
          .flatMap((node) => node.child(step))
          .slice(0, maxNodes),
      this.roots,
    )
  }

  #builderAt(node: SchemaNode, variant: number): Builder {
    return this.builder(variant, minimalStyle, new RandomSource(this.seed, variant, ...node.path))
  }

  #stepsInto(node: SchemaNode): (string | number)[] {
    const { schema } = node
    if (node.type === 'array') {
      const count = Math.min(itemsOf(schema).leading.length + 1, numberOf(schema.maxItems, Infinity))
      return Array.from({ length: count }, (_, index) => index)
    }
    if (node.type !== 'object') return []
    const isMap = [schema.additionalProperties, schema.patternProperties].some(hasKeywords)
    return [...node.propertyNames, ...(isMap ? this.builder().extraNames(node, 1) : [])]
  }
}

function hasKeywords(schema: unknown): schema is JsonObject {
  return isObject(schema) && Object.keys(schema).length > 0
}
