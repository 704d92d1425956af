import { isObject, type JsonObject, placeOf } from '../../core/json.ts'
import { dependentsOf, itemsOf, namesOf, numberOf, objectOf } from '../reading/keywords.ts'
import type { Site } from '../site.ts'
import { declaredValues } from './hints.ts'
import { stringsMatching } from './matching.ts'
import { isSafe, mustSelect } from './safety.ts'
import { type Draw, plausibleScalars } from './scalars.ts'
import { lengthsOf, maxTextLength } from './strings.ts'

export const maxItems = 1000
const maxDepth = 64
const maxValues = 10_000
const charactersPerValue = 50
const attemptsAtRules = 12
/** Optional parts end here, or a full value would grow with the power of its depth. */
const fullDepth = 5

/** Keywords that the builder does not aim at. What it makes under them is judged, and made again. */
const rules = [
  'not',
  'contains',
  'dependentSchemas',
  'dependencies',
  'unevaluatedProperties',
  'propertyNames',
]

export interface Style {
  /** Whether to fill in an optional property. */
  includes(site: Site): boolean
  /** How many items an array gets, if its bounds allow. */
  items(): number
  /** A scalar to use in place of the plausible one. */
  scalar?(site: Site): unknown
}

export const minimalStyle: Style = { includes: () => false, items: () => 1 }
/** A cursor that we make up can only be refused. */
export const fullStyle: Style = { includes: (site) => site.meaning !== 'cursor', items: () => 1 }

/** Makes values for sites, within a budget. `undefined` means that it found none, and `obstacle` says why. */
export class Builder {
  obstacle: string | undefined
  #draw: Draw
  #style: Style
  #budget = maxValues

  constructor(draw: Draw, style: Style) {
    this.#draw = draw
    this.#style = style
  }

  /** A value in one of the shapes of a place. */
  any(sites: readonly Site[]): unknown {
    for (const site of inOrderOfTrial(sites, this.#draw.variant)) {
      const value = this.value(site)
      if (value !== undefined) return value
    }
    return undefined
  }

  value(site: Site): unknown {
    if (site.path.length > maxDepth) return this.#fail(`required values nest more than ${maxDepth} deep`)
    const cost =
      site.type === 'string' ? Math.min(lengthsOf(site).least, maxTextLength) / charactersPerValue : 0
    if ((this.#budget -= 1 + cost) < 0)
      return this.#fail(
        `the arguments need more than ${maxValues} values or ${maxValues * charactersPerValue} characters`,
      )
    const isJudged =
      site.shape.branches.length > 0 ||
      site.schema !== site.declared ||
      rules.some((rule) => rule in site.schema)
    const isAccepted = (value: unknown): boolean =>
      !isJudged || site.validator.judge(value, site.declared) === 'valid'
    if (site.choices || (site.type !== 'object' && site.type !== 'array'))
      return this.#scalar(site, isAccepted)

    for (let attempt = 0; attempt < attemptsAtRules; attempt++) {
      const make = (): unknown => (site.type === 'object' ? this.#object(site) : this.#array(site))
      const value = attempt === 0 ? make() : this.#varied(attempt, make, this.#looseStyle())
      if (value === undefined) break
      if (isAccepted(value)) return value
    }
    const offered = site
      .once(declaredValues)
      .find(
        (value) =>
          site.validator.judge(value, site.declared) === 'valid' && isSafe(site, value, this.#draw.policy),
      )
    return offered ?? this.#failAt(site)
  }

  /** Names for properties that an object does not declare. */
  extraNames(site: Site, count: number): string[] {
    const { patternProperties, additionalProperties, propertyNames } = site.schema
    const names = Object.keys(objectOf(patternProperties)).flatMap((pattern) =>
      stringsMatching(pattern).slice(0, count),
    )
    if (additionalProperties !== false) {
      const keys =
        propertyNames === undefined
          ? []
          : site.childAs('key', propertyNames).filter(({ type }) => type === 'string')
      for (let at = 0; at < count; at++)
        names.push(
          keys.length > 0 ? String(this.#varied(at, () => this.any(keys)) ?? '') : `sample${at || ''}`,
        )
    }
    const declared = new Set(site.propertyNames)
    return [...new Set(names)].filter((name) => name && !declared.has(name))
  }

  /** An array of exactly this length, whatever its bounds say. */
  items(site: Site, length: number): unknown[] | undefined {
    const items: unknown[] = []
    const seen = new Set<string>()
    const wanted = 'contains' in site.schema ? numberOf(site.schema.minContains, 1) : 0
    for (let repeats = 0; items.length < length;) {
      const at = items.length
      let sites = site.child(at)
      if (at >= length - wanted)
        sites = site.childAs(at, { allOf: [sites[0]?.declared ?? false, site.schema.contains] })
      const item = this.#varied(at + repeats, () => this.any(sites))
      if (item === undefined) return undefined
      const key = JSON.stringify(item)
      if (site.schema.uniqueItems !== true || !seen.has(key)) items.push(item)
      else if (++repeats > length + 32) return this.#failAt(site)
      seen.add(key)
    }
    return items
  }

  #scalar(site: Site, isAccepted: (value: unknown) => boolean): unknown {
    const styled = this.#style.scalar?.(site)
    if (styled !== undefined && isAccepted(styled)) return styled
    if (site.type === 'string' && lengthsOf(site).least > maxTextLength)
      return this.#fail(`${placeOf(site.path)} needs more than ${maxTextLength} characters`)
    for (const value of plausibleScalars(site, this.#draw)) if (isAccepted(value)) return value
    return this.#failAt(site)
  }

  #array(site: Site): unknown[] | undefined {
    const { schema } = site
    const contained = 'contains' in schema ? numberOf(schema.minContains, 1) : 0
    const least = Math.max(numberOf(schema.minItems, 0), contained)
    if (least > maxItems) return this.#fail(`${placeOf(site.path)} needs more than ${maxItems} items`)
    const isDeep = site.path.length > fullDepth * 2 || site.child(0).some((item) => item.recursions > 1)
    const usual = isDeep ? 0 : Math.max(this.#style.items(), itemsOf(schema).leading.length)
    const length = Math.max(least, Math.min(usual, numberOf(schema.maxItems, Infinity)))
    return this.items(site, length) ?? (length > least ? this.items(site, least) : undefined)
  }

  #object(site: Site): JsonObject | undefined {
    const { schema } = site
    const entries = new Map<string, unknown>()
    const add = (name: string): boolean => {
      if (entries.has(name)) return true
      const value = this.any(site.child(name))
      if (value === undefined) return false
      entries.set(name, value)
      return dependentsOf(schema, name).every(add) || !entries.delete(name)
    }
    if (!namesOf(schema.required).every(add)) return undefined

    const least = Math.max(numberOf(schema.minProperties, 0), mustSelect(site, this.#draw.policy) ? 1 : 0)
    if (least > maxItems) return this.#fail(`${placeOf(site.path)} needs more than ${maxItems} properties`)
    const most = numberOf(schema.maxProperties, Infinity)
    const names = site.propertyNames
    // An inner object with nothing in it reaches little of a handler.
    const isHollow = entries.size === 0 && typeof site.path.at(-1) === 'number'
    for (const name of names) {
      const [first] = site.child(name)
      if (!first || entries.size >= most) continue
      const isShallow = site.path.length < fullDepth && first.recursions === 0
      if (entries.size < least || (isShallow && (isHollow || this.#style.includes(first)))) add(name)
    }
    const isMap =
      names.length === 0 && site.path.length > 0 && site.path.length < fullDepth && site.recursions === 0
    const wanted = Math.min(most, Math.max(least, isMap && !site.shape.incidental ? this.#style.items() : 0))
    if (entries.size < wanted || (isMap && isObject(schema.patternProperties)))
      for (const name of this.extraNames(site, wanted)) if (entries.size < wanted) add(name)
    return entries.size < least ? this.#failAt(site) : Object.fromEntries(entries)
  }

  #looseStyle(): Style {
    const { dice } = this.#draw
    return { includes: () => dice.chance(0.5), items: () => dice.between(0, 3) }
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

  #failAt(site: Site): undefined {
    const place = site.path.length > 0 ? placeOf(site.path) : 'the arguments'
    return this.#fail(`no value was found for ${place} that fits the schema and keeps the safe defaults`)
  }

  #fail(reason: string): undefined {
    this.obstacle ??= reason
    return undefined
  }
}

/** Variants take turns among the shapes. Deep in a recursive schema, the shapes that end it come first. */
function inOrderOfTrial(sites: readonly Site[], variant: number): readonly Site[] {
  const [first, second] = sites
  if (!first || !second) return sites
  if (first.recursions > 0 || first.path.length > fullDepth)
    return sites.toSorted((one, other) => one.once(branching) - other.once(branching))
  const turn = variant % (sites.filter(({ type, shape }) => type !== 'null' && !shape.incidental).length || 1)
  return [...sites.slice(turn), ...sites.slice(0, turn)]
}

/** How many of the properties that a shape requires can hold more objects. */
function branching(site: Site): number {
  const required = site.type === 'object' ? namesOf(site.schema.required) : []
  return required.filter((name) => site.child(name).some(({ type }) => type === 'object' || type === 'array'))
    .length
}
