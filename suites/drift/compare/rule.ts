import { isDeepStrictEqual } from 'node:util'
import { isObject } from '../../../harness/core/json.ts'
import { hasType, type JsonType } from '../../../harness/schema/reading/keywords.ts'
import { compilePattern } from '../../../harness/schema/reading/patterns.ts'
import { sortedJson } from '../sorted-json.ts'

/** What a schema demands, free of how it is spelt. As in JSON Schema, a demand on one type lets the others pass. */
export type Demand =
  | { kind: 'all' | 'any' | 'one'; rules: Rule[] }
  | { kind: 'not'; rule: Rule }
  | { kind: 'when'; condition: Rule; met: Rule; unmet: Rule }
  | { kind: 'type'; types: JsonType[] }
  | { kind: 'enum'; values: unknown[] }
  /** On a number itself, or on the size of a string, an array or an object. */
  | { kind: 'bound'; of: Sized; side: 'least' | 'most'; limit: number; exclusive: boolean }
  | { kind: 'multiple'; step: number }
  | { kind: 'pattern'; source: string }
  | { kind: 'format'; name: string; test(text: string): boolean }
  | { kind: 'required'; name: string }
  | { kind: 'property'; name: string; rule: Rule }
  /** On every property whose name `names` accepts. */
  | { kind: 'properties'; names: Rule; rule: Rule }
  | { kind: 'item'; index: number; rule: Rule }
  | { kind: 'items'; from: number; rule: Rule }
  | { kind: 'unique' }
  | { kind: 'contains'; rule: Rule; least: number; most: number }

export type Sized = 'number' | 'string' | 'array' | 'object'

/** Rules form a graph, which has cycles where a schema refers to itself. */
export type Rule = Demand & {
  id: number
  /** The keyword that it was read from. */
  keyword: string
  /** It belongs to the schema that a witness must satisfy, so the properties that it names are declared. */
  declares: boolean
}

export type RuleOf<Kind extends Rule['kind']> = Rule & { kind: Kind }

let lastId = 0

export function makeRule(demand: Demand, keyword = '', declares = false): Rule {
  return { ...demand, id: ++lastId, keyword, declares }
}

export const anything = (): Rule => makeRule({ kind: 'all', rules: [] })
export const nothing = (): Rule => makeRule({ kind: 'any', rules: [] })

export const isAnything = (rule: Rule): boolean => rule.kind === 'all' && rule.rules.every(isAnything)
export const isNothing = (rule: Rule): boolean => rule.kind === 'any' && rule.rules.length === 0

export function partsOf(rule: Rule): Rule[] {
  if ('rules' in rule) return rule.rules
  if (rule.kind === 'when') return [rule.condition, rule.met, rule.unmet]
  if (rule.kind === 'properties') return [rule.names, rule.rule]
  return 'rule' in rule ? [rule.rule] : []
}

/** The rules that may apply to a value itself, whichever branch it takes. */
export function inPlace(rules: Rule[]): Rule[] {
  const found = new Set(rules)
  for (const rule of found)
    if ('rules' in rule || rule.kind === 'when') for (const part of partsOf(rule)) found.add(part)
  return [...found]
}

/** The properties that a rule names for the value itself, in any of its branches. */
export function namesIn(rule: Rule): string[] {
  return inPlace([rule]).flatMap((part) =>
    part.kind === 'property' || part.kind === 'required' ? [part.name] : [],
  )
}

/** The one type that a rule says something about, if it is such a rule. */
export function subjectOf(rule: Rule): Sized | undefined {
  return rule.kind === 'bound' ? rule.of : subjects[rule.kind]
}

const subjects: Partial<Record<Rule['kind'], Sized>> = {
  multiple: 'number',
  pattern: 'string',
  format: 'string',
  required: 'object',
  property: 'object',
  properties: 'object',
  item: 'array',
  items: 'array',
  unique: 'array',
  contains: 'array',
}

/** With the validator's tolerance for binary fractions. */
export function isMultiple(value: number, step: number): boolean {
  return Math.abs(Math.round(value / step) - value / step) < 1e-9
}

function sizeOf(value: unknown): number {
  if (typeof value === 'number') return value
  return typeof value === 'string' ? [...value].length : Object.keys(value as object).length
}

export function accepts(rule: Rule, value: unknown): boolean {
  const subject = subjectOf(rule)
  if (subject && !hasType(value, subject)) return true
  const object = isObject(value) ? value : {}
  const items: unknown[] = Array.isArray(value) ? value : []
  switch (rule.kind) {
    case 'all':
      return rule.rules.every((part) => accepts(part, value))
    case 'any':
      return rule.rules.some((part) => accepts(part, value))
    case 'one':
      return rule.rules.filter((part) => accepts(part, value)).length === 1
    case 'not':
      return !accepts(rule.rule, value)
    case 'when':
      return accepts(accepts(rule.condition, value) ? rule.met : rule.unmet, value)
    case 'type':
      return rule.types.some((type) => hasType(value, type))
    case 'enum':
      return typeof value === 'object'
        ? rule.values.some((choice) => isDeepStrictEqual(choice, value))
        : rule.values.includes(value)
    case 'bound': {
      const margin = (sizeOf(value) - rule.limit) * (rule.side === 'least' ? 1 : -1)
      return rule.exclusive ? margin > 0 : margin >= 0
    }
    case 'multiple':
      return isMultiple(value as number, rule.step)
    case 'pattern':
      return compilePattern(rule.source).test(value as string)
    case 'format':
      return rule.test(value as string)
    case 'required':
      return Object.hasOwn(object, rule.name)
    case 'property':
      return !Object.hasOwn(object, rule.name) || accepts(rule.rule, object[rule.name])
    case 'properties':
      return Object.keys(object).every(
        (name) => !accepts(rule.names, name) || accepts(rule.rule, object[name]),
      )
    case 'item':
      return rule.index >= items.length || accepts(rule.rule, items[rule.index])
    case 'items':
      return items.every((item, index) => index < rule.from || accepts(rule.rule, item))
    case 'unique':
      return new Set(items.map((item) => sortedJson(item))).size === items.length
    case 'contains': {
      const count = items.filter((item) => accepts(rule.rule, item)).length
      return count >= rule.least && count <= rule.most
    }
  }
}
