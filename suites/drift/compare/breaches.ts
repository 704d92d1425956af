import { isObject, type JsonObject, type Path, valueAt } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { typeOf } from '../../../harness/schema/reading/keywords.ts'
import { readRule } from './read.ts'
import { accepts, isNothing, makeRule, type Rule, type RuleOf } from './rule.ts'

/** One demand that a value does not meet. */
export interface Breach {
  /** For `missing` and `undeclared`, the property itself. */
  path: Path
  kind: 'missing' | 'undeclared' | 'type' | 'choice' | 'other'
  /** Such as `maxLength: 5`. */
  demand: string
  /**
   * Changes the rule so that this no longer counts, which lets a search go on to the next breach. With `anyName`,
   * an object that refused one undeclared property takes them all.
   */
  waive(anyName: boolean): void
}

export function demandOf(rule: Rule): string {
  const { keyword } = rule
  switch (rule.kind) {
    case 'type':
      return `type: ${rule.types.join(' or ')}`
    case 'enum':
      return `${keyword}: ${preview(keyword === 'const' ? rule.values[0] : rule.values)}`
    case 'bound':
      return `${keyword}: ${rule.limit}`
    case 'multiple':
      return `${keyword}: ${rule.step}`
    case 'pattern':
      return `${keyword}: ${preview(rule.source)}`
    case 'format':
      return `${keyword}: ${rule.name}`
    default:
      return isNothing(rule) ? 'no value is allowed' : keyword
  }
}

export function waive(rule: Rule): void {
  for (const key of ['rule', 'from']) Reflect.deleteProperty(rule, key)
  Object.assign(rule, { kind: 'all', rules: [] })
}

/** Why a rule rejects a value. A union answers with the branch that the value was meant for, if there is one. */
export function breachesOf(rule: Rule, value: unknown, path: Path = []): Breach[] {
  if (accepts(rule, value)) return []
  const inside = (inner: Rule, step: string | number): Breach[] =>
    breachesOf(inner, valueAt(value, [step]), [...path, step])
  const own = { path, demand: demandOf(rule), waive: () => waive(rule) }
  switch (rule.kind) {
    case 'all':
      return rule.rules.flatMap((part) => breachesOf(part, value, path))
    case 'when':
      return breachesOf(accepts(rule.condition, value) ? rule.met : rule.unmet, value, path)
    case 'any':
    case 'one':
      return isNothing(rule) ? [{ ...own, kind: 'type' }] : breachesOfUnion(rule, value, path)
    case 'required':
      return [{ ...own, kind: 'missing', path: [...path, rule.name] }]
    case 'property':
      return inside(rule.rule, rule.name)
    case 'item':
      return inside(rule.rule, rule.index)
    case 'items':
      return inside(
        rule.rule,
        (value as unknown[]).findIndex((item, at) => at >= rule.from && !accepts(rule.rule, item)),
      )
    case 'properties': {
      if (rule.keyword === 'propertyNames') return [{ ...own, kind: 'other' }]
      const names = Object.keys(value as JsonObject).filter((name) => accepts(rule.names, name))
      return names.flatMap((name) =>
        isNothing(rule.rule) ? undeclared(rule, name, path) : inside(rule.rule, name),
      )
    }
    default:
      return [{ ...own, kind: rule.kind === 'type' ? 'type' : rule.kind === 'enum' ? 'choice' : 'other' }]
  }
}

function undeclared(rule: RuleOf<'properties'>, name: string, path: Path): Breach {
  return {
    path: [...path, name],
    kind: 'undeclared',
    demand: `${rule.keyword}: false`,
    waive(anyName) {
      const others = readRule(!anyName && { not: { const: name } })
      rule.names = makeRule({ kind: 'all', rules: [rule.names, others] })
    },
  }
}

function breachesOfUnion(union: RuleOf<'all' | 'any' | 'one'>, value: unknown, path: Path): Breach[] {
  const branches = union.rules.map((branch) => breachesOf(branch, value, path))
  if (branches.some((breaches) => breaches.length === 0))
    return [
      { path, kind: 'other', demand: 'oneOf, where several branches fit', waive: () => (union.kind = 'any') },
    ]

  const isHere = (breach: Breach): boolean => breach.path.length === path.length
  const isTag = (breach: Breach): boolean =>
    breach.kind === 'choice' && breach.path.length === path.length + 1
  const typed = branches.filter(
    (breaches) => !breaches.some((breach) => breach.kind === 'type' && isHere(breach)),
  )
  if (typed.length === 1) return typed[0]!
  const isForAnother = (breach: Breach): boolean =>
    isTag(breach) || (breach.kind === 'choice' && isHere(breach))
  const tagged = typed.filter((breaches) => !breaches.some(isForAnother))
  const meant =
    tagged.length === 1
      ? tagged
      : tagged.filter((breaches) => breaches.every(({ kind }) => kind !== 'missing'))
  const [closest] = meant.toSorted((one, other) => one.length - other.length)
  if (closest) return closest

  const tags = typed
    .flat()
    .filter(isTag)
    .map((breach) => String(breach.path.at(-1)))
  const properties = Object.fromEntries(tags.map((name) => [name, { const: valueAt(value, [name]) }]))
  const type = typeof value === 'number' ? 'number' : typeOf(value)
  const likeValue = readRule(isObject(value) ? { type, properties, required: tags } : { type })
  return [
    {
      path,
      kind: typed.length === 0 ? 'type' : 'choice',
      demand: `${union.keyword}, where no branch fits`,
      waive: () => Object.assign(union, { kind: 'any', rules: [...union.rules, likeValue] }),
    },
  ]
}
