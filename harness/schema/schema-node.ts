import type { FieldRole } from '../core/inputs.ts'
import { isObject, type JsonObject, type Path, valueAt } from '../core/json.ts'
import { glossed } from '../lexicon/glossary.ts'
import { choicesOf, hasType, itemsOf, type JsonType, namesOf, objectOf } from './reading/keywords.ts'
import { matches } from './reading/patterns.ts'
import type { Shape } from './reading/resolver.ts'
import type { Validator } from './validator.ts'
import { descriptionOf, type Meaning, meaningOf, roleOf, type Topic } from './values/meaning.ts'

/** What every place in one schema shares. */
interface Document {
  validator: Validator
  topic: Topic
}

/** One place in a value, in one of the shapes that the schema allows there. Its children are read on demand. */
export class SchemaNode {
  readonly validator: Validator
  readonly topic: Topic
  readonly parent: SchemaNode | undefined
  readonly path: Path
  /** The nearest property name. */
  readonly name: string
  /** The subschema of this place, which all its shapes share. */
  readonly declared: unknown
  readonly shape: Shape
  readonly type: JsonType
  readonly schema: JsonObject
  /** What `enum` or `const` allows in this shape. */
  readonly choices: unknown[] | undefined
  /** Whether its values are built from parts. */
  readonly isContainer: boolean
  /** How many of its ancestors have the same schema. */
  readonly recursions: number
  readonly #definition: unknown
  readonly #children = new Map<string | number, SchemaNode[]>()
  readonly #facts = new Map<unknown, unknown>()

  private constructor(
    { validator, topic }: Document,
    declared: unknown,
    shape: Shape,
    path: Path,
    parent?: SchemaNode,
  ) {
    this.validator = validator
    this.topic = topic
    this.parent = parent
    this.path = path
    this.name = path.findLast((step) => typeof step === 'string') ?? ''
    this.declared = declared
    this.shape = shape
    this.type = shape.type
    this.schema = shape.schema
    this.choices = choicesOf(shape.schema)?.filter((choice) => hasType(choice, shape.type))
    this.isContainer = !this.choices && (shape.type === 'object' || shape.type === 'array')
    this.#definition =
      (isObject(declared) && '$ref' in declared && validator.resolver.target(declared)) || declared
    let twin = isObject(declared) ? parent : undefined
    while (twin && twin.#definition !== this.#definition) twin = twin.parent
    this.recursions = twin ? twin.recursions + 1 : 0
  }

  static roots(validator: Validator, topic: Topic): SchemaNode[] {
    const { root, resolver } = validator
    return resolver.shapes(root).map((shape) => new SchemaNode({ validator, topic }, root, shape, []))
  }

  get meaning(): Meaning {
    return this.once(meaningOf)
  }

  get role(): FieldRole {
    return this.once(roleOf)
  }

  get description(): string {
    return this.once(descriptionOf)
  }

  /** The words of its name, in lower-case English and joined by spaces. */
  get words(): string {
    return this.once(glossed)
  }

  get required(): boolean {
    const step = this.path.at(-1)
    return typeof step !== 'string' || namesOf(this.parent?.schema.required).includes(step)
  }

  /** The shapes of this place, this one among them. */
  get alternatives(): SchemaNode[] {
    return this.parent?.child(this.path.at(-1)!) ?? [this]
  }

  /** The names of the properties that an object declares or requires. */
  get propertyNames(): string[] {
    return this.once(propertyNamesOf)
  }

  /** What a function says of this node, worked out only the first time. */
  once<Fact>(learn: (node: SchemaNode) => Fact): Fact {
    let fact = this.#facts.get(learn) as Fact | undefined
    if (fact === undefined) this.#facts.set(learn, (fact = learn(this)))
    return fact
  }

  /** The shapes of a property or an item. All the items after a tuple's own share one place. */
  child(at: string | number): SchemaNode[] {
    const step = typeof at === 'number' ? Math.min(at, itemsOf(this.schema).leading.length) : at
    let nodes = this.#children.get(step)
    if (!nodes) {
      nodes = this.childAs(step, typeof step === 'number' ? this.#item(step) : this.#property(step))
      this.#children.set(step, nodes)
    }
    return nodes
  }

  /** The shapes of a child that has to satisfy `declared`. */
  childAs(step: string | number, declared: unknown): SchemaNode[] {
    const { validator } = this
    const path = [...this.path, step]
    return validator.resolver
      .shapes(declared)
      .map((shape) => new SchemaNode(this, declared, shape, path, this))
  }

  /** Whether a value is of this shape rather than of one of its alternatives. It may still be invalid. */
  holds(value: unknown): boolean {
    if (!hasType(value, this.type)) return false
    return this.shape.branches.every((branch) => this.validator.judge(value, branch) === 'valid')
  }

  #item(index: number): unknown {
    const { leading, rest } = itemsOf(this.schema)
    return leading[index] ?? rest
  }

  #property(name: string): unknown {
    const { properties, patternProperties, additionalProperties, unevaluatedProperties } = this.schema
    const parts = Object.entries(objectOf(patternProperties))
      .filter(([pattern]) => matches(pattern, name))
      .map(([, schema]) => schema)
    const own = valueAt(properties, [name])
    if (own !== undefined) parts.unshift(own)
    if (parts.length > 1) return { allOf: parts }
    return parts[0] ?? additionalProperties ?? unevaluatedProperties ?? true
  }
}

function propertyNamesOf({ schema }: SchemaNode): string[] {
  return [...new Set([...Object.keys(objectOf(schema.properties)), ...namesOf(schema.required)])]
}

/** The shape among `nodes` that a value has, or the nearest. */
export function nodeFor(nodes: readonly SchemaNode[], value: unknown): SchemaNode | undefined {
  const typed = nodes.filter((node) => hasType(value, node.type))
  return (typed.length > 1 ? typed.find((node) => node.holds(value)) : undefined) ?? typed[0]
}
