import { type JsonObject, placeOf } from '../../core/json.ts'
import { RandomSource } from '../random-source.ts'
import { dependentsOf, itemsOf, namesOf, numberOf, objectOf, textOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'
import { declaredValues } from './hints.ts'
import { stringsMatching } from './matching.ts'
import { fullDepth, inOrderOfTrial, keepsRules } from './search.ts'
import { isSafe } from './safety.ts'
import { type Draw, plausibleScalars } from './scalars.ts'
import { lengthsOf, maxTextLength } from './strings.ts'

export const maxItems = 1000
const maxDepth = 64
const maxRecursions = 4
export const maxValues = 10_000
const leastAllowance = 100
const maxCharacters = 500_000
const attemptsAtRules = 12

export interface Style {
  /** Whether to fill in an optional property. */
  includes(node: SchemaNode): boolean
  /** How many items an array gets, if its bounds allow. */
  items(): number
  /** A scalar to use in place of the plausible one. */
  scalar?(node: SchemaNode): unknown
}

/** What one build may cost. Each that runs out halves it, so that a hopeless schema is not searched for long. */
export interface ValueBudget {
  values: number
}

export const minimalStyle: Style = { includes: () => false, items: () => 1 }
/** A cursor that we make up can only be refused. */
export const fullStyle: Style = { includes: (node) => node.meaning !== 'cursor', items: () => 1 }

/** Makes values for nodes, within a budget. `undefined` means that it found none, and `obstacle` says why. */
export class Builder {
  obstacle: string | undefined
  #draw: Draw
  #style: Style
  #allowance: ValueBudget
  #budget: number

  constructor(draw: Draw, style: Style, allowance: ValueBudget) {
    this.#allowance = allowance
    this.#budget = allowance.values
    this.#draw = draw
    this.#style = style
  }

  /** A value in one of the shapes of a place. */
  any(nodes: readonly SchemaNode[]): unknown {
    for (const node of inOrderOfTrial(nodes, this.#draw.variant)) {
      const value = this.value(node)
      if (value !== undefined) return value
    }
    return undefined
  }

  value(node: SchemaNode): unknown {
    if (this.#budget < 0) return undefined
    if (node.recursions > maxRecursions) return this.#fail(`${node.name} has to contain itself, without end`)
    if (node.path.length > maxDepth) return this.#fail(`required values nest more than ${maxDepth} deep`)
    const characters = node.type === 'string' ? lengthsOf(node).least : 0
    if (characters > maxTextLength)
      return this.#fail(`${placeOf(node.path)} needs more than ${maxTextLength} characters`)
    this.#budget -= 1 + (characters / maxCharacters) * maxValues
    if (this.#budget < 0) {
      this.#allowance.values = Math.max(leastAllowance, this.#allowance.values / 2)
      return this.#fail(`the arguments need more than ${maxValues} values or ${maxCharacters} characters`)
    }
    return node.isContainer ? this.#container(node) : this.#scalar(node)
  }

  /** Names for properties that an object does not declare. */
  extraNames(node: SchemaNode, count: number): string[] {
    const { patternProperties, additionalProperties } = node.schema
    const names = Object.keys(objectOf(patternProperties)).flatMap((pattern) =>
      stringsMatching(pattern).slice(0, count),
    )
    for (let at = 0; at < count && additionalProperties !== false; at++) names.push(this.#key(node, at))
    const declared = new Set(node.propertyNames)
    return [...new Set(names)].filter((name) => name && !declared.has(name))
  }

  /** An array of exactly this length, whatever its bounds say. */
  items(node: SchemaNode, length: number): unknown[] | undefined {
    const items: unknown[] = []
    const seen = new Set<string>()
    const wanted = 'contains' in node.schema ? numberOf(node.schema.minContains, 1) : 0
    for (let repeats = 0; items.length < length;) {
      const at = items.length
      let nodes = node.child(at)
      if (at >= length - wanted)
        nodes = node.childAs(at, { allOf: [nodes[0]?.declared ?? false, node.schema.contains] })
      const item = this.#varied(at + repeats, () => this.any(nodes))
      if (item === undefined) return undefined
      const key = node.schema.uniqueItems === true ? JSON.stringify(item) : String(at)
      if (!seen.has(key)) items.push(item)
      else if (++repeats > length + 32) return this.#failAt(node)
      seen.add(key)
    }
    return items
  }

  /** The same under every seed, because a key is part of the place that identifies a finding. */
  #key(node: SchemaNode, at: number): string {
    const { propertyNames = true } = node.schema
    const plain = `sample${at || ''}`
    if (node.validator.judge(plain, propertyNames) === 'valid') return plain
    const builder = new Builder(
      { policy: this.#draw.policy, variant: at, rng: new RandomSource(at) },
      minimalStyle,
      this.#allowance,
    )
    return textOf(builder.any(node.childAs('key', propertyNames).filter(({ type }) => type === 'string')))
  }

  #scalar(node: SchemaNode): unknown {
    const styled = this.#style.scalar?.(node)
    if (styled !== undefined && keepsRules(node, styled)) return styled
    for (const value of plausibleScalars(node, this.#draw)) if (keepsRules(node, value)) return value
    return this.#failAt(node)
  }

  #container(node: SchemaNode): unknown {
    const make = (): unknown => (node.type === 'object' ? this.#object(node) : this.#array(node))
    for (let attempt = 0; attempt < attemptsAtRules; attempt++) {
      const value = attempt === 0 ? make() : this.#varied(attempt, make, this.#looseStyle())
      if (value === undefined) break
      if (keepsRules(node, value)) return value
    }
    const isUsable = (value: unknown): boolean =>
      node.validator.judge(value, node.declared) === 'valid' && isSafe(node, value, this.#draw.policy)
    return node.once(declaredValues).find(isUsable) ?? this.#failAt(node)
  }

  #array(node: SchemaNode): unknown[] | undefined {
    const { schema } = node
    const contained = 'contains' in schema ? numberOf(schema.minContains, 1) : 0
    const least = Math.max(numberOf(schema.minItems, 0), contained)
    if (least > maxItems) return this.#fail(`${placeOf(node.path)} needs more than ${maxItems} items`)
    const isDeep = node.path.length > fullDepth * 2 || node.child(0).some((item) => item.recursions > 1)
    const usual = isDeep ? 0 : Math.max(this.#style.items(), itemsOf(schema).leading.length)
    const length = Math.max(least, Math.min(usual, numberOf(schema.maxItems, Infinity)))
    return this.items(node, length) ?? (length > least ? this.items(node, least) : undefined)
  }

  #object(node: SchemaNode): JsonObject | undefined {
    const { schema } = node
    const entries = new Map<string, unknown>()
    const add = (name: string): boolean => {
      if (entries.has(name)) return true
      const value = this.any(node.child(name))
      if (value === undefined) return false
      entries.set(name, value)
      return dependentsOf(schema, name).every(add) || !entries.delete(name)
    }
    if (!namesOf(schema.required).every(add)) return undefined

    const least = numberOf(schema.minProperties, 0)
    if (least > maxItems) return this.#fail(`${placeOf(node.path)} needs more than ${maxItems} properties`)
    const most = numberOf(schema.maxProperties, Infinity)
    const names = node.propertyNames
    // An item with nothing in it reaches little of a handler.
    const isEmptyItem = entries.size === 0 && typeof node.path.at(-1) === 'number'
    for (const name of names) {
      const [first] = node.child(name)
      if (!first || entries.size >= most) continue
      const isShallow = node.path.length < fullDepth && first.recursions === 0
      if (entries.size < least || (isShallow && (isEmptyItem || this.#style.includes(first)))) add(name)
    }
    const isMap =
      names.length === 0 && node.path.length > 0 && node.path.length < fullDepth && node.recursions === 0
    const wanted = Math.min(most, Math.max(least, isMap && !node.shape.incidental ? this.#style.items() : 0))
    if (entries.size < wanted)
      for (const name of this.extraNames(node, wanted)) if (entries.size < wanted) add(name)
    return entries.size < least ? this.#failAt(node) : Object.fromEntries(entries)
  }

  #looseStyle(): Style {
    const { rng } = this.#draw
    return { includes: () => rng.chance(0.5), items: () => rng.between(0, 3) }
  }

  #varied<Value>(by: number, make: () => Value, style = this.#style): Value {
    const [draw, usualStyle] = [this.#draw, this.#style]
    this.#draw = { ...draw, variant: draw.variant + by }
    this.#style = style
    const value = make()
    this.#draw = draw
    this.#style = usualStyle
    return value
  }

  #failAt(node: SchemaNode): undefined {
    const place = node.path.length > 0 ? placeOf(node.path) : 'the arguments'
    return this.#fail(`no value was found for ${place} that fits the schema and keeps the safe defaults`)
  }

  #fail(reason: string): undefined {
    this.obstacle ??= reason
    return undefined
  }
}
