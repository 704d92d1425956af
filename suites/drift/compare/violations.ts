import { type JsonObject, type Path, valueAt } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { typeOf } from '../../../harness/schema/reading/keywords.ts'
import { readRule } from './read.ts'
import { accepts, isNothing, makeRule, type Rule, type RuleOf } from './rule.ts'

/** One demand that a value does not meet. */
export interface RuleViolation {
  /** For `missing` and `undeclared`, the property itself. */
  path: Path
  kind: 'missing' | 'undeclared' | 'type' | 'choice' | 'other'
  rule: Rule
  /** Such as `maxLength: 5`. */
  demand: string
  /**
   * Changes the rule so that this no longer counts, which lets a search go on to the next violation. With `anyName`,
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
export function violationsOf(rule: Rule, value: unknown, path: Path = []): RuleViolation[] {
  if (accepts(rule, value)) return []
  const inside = (inner: Rule, step: string | number): RuleViolation[] =>
    violationsOf(inner, valueAt(value, [step]), [...path, step])
  const own = { path, rule, demand: demandOf(rule), waive: () => waive(rule) }
  switch (rule.kind) {
    case 'all':
      return rule.rules.flatMap((part) => violationsOf(part, value, path))
    case 'when':
      return violationsOf(accepts(rule.condition, value) ? rule.met : rule.unmet, value, path)
    case 'any':
    case 'one':
      return isNothing(rule) ? [{ ...own, kind: 'type' }] : violationsOfUnion(rule, value, path)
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

function undeclared(rule: RuleOf<'properties'>, name: string, path: Path): RuleViolation {
  return {
    path: [...path, name],
    kind: 'undeclared',
    rule,
    demand: `${rule.keyword}: false`,
    waive(anyName) {
      const others = readRule(!anyName && { not: { const: name } })
      rule.names = makeRule({ kind: 'all', rules: [rule.names, others] })
    },
  }
}

function violationsOfUnion(
  union: RuleOf<'all' | 'any' | 'one'>,
  value: unknown,
  path: Path,
): RuleViolation[] {
  const whole = { path, rule: union }
  const branches = union.rules.map((branch) => violationsOf(branch, value, path))
  if (branches.some((violations) => violations.length === 0)) {
    const demand = 'oneOf, where several branches fit'
    return [{ ...whole, kind: 'other', demand, waive: () => (union.kind = 'any') }]
  }

  const isAt = (violation: RuleViolation, kind: RuleViolation['kind'], depth: number): boolean =>
    violation.kind === kind && violation.path.length === path.length + depth
  const isWrongTag = (violation: RuleViolation): boolean => isAt(violation, 'choice', 1)
  const ofItsType = branches.filter(
    (violations) => !violations.some((violation) => isAt(violation, 'type', 0)),
  )
  if (ofItsType.length === 1) return ofItsType[0]!
  const withItsTag = ofItsType.filter(
    (violations) => !violations.some((violation) => isWrongTag(violation) || isAt(violation, 'choice', 0)),
  )
  if (withItsTag.length === 1) return withItsTag[0]!
  const [closest] = withItsTag
    .filter((violations) => violations.every(({ kind }) => kind !== 'missing'))
    .sort((one, other) => one.length - other.length)
  if (closest) return closest

  const missingBranch = branchFor(value, ofItsType.flat().filter(isWrongTag))
  return [
    {
      ...whole,
      kind: ofItsType.length === 0 ? 'type' : 'choice',
      demand: `${union.keyword}, where no branch fits`,
      waive: () => Object.assign(union, { kind: 'any', rules: [...union.rules, missingBranch] }),
    },
  ]
}

/** A branch that takes every value of this one's type whose tags are wrong in the same ways. */
function branchFor(value: unknown, wrongTags: RuleViolation[]): Rule {
  const type = readRule({ type: typeof value === 'number' ? 'number' : typeOf(value) })
  const tags = wrongTags.map(({ path, rule }) => {
    const step = path.at(-1)!
    // A copy, since the rule itself may be waived later.
    const tag = makeRule({ ...rule })
    const right = makeRule(
      typeof step === 'string'
        ? { kind: 'property', name: step, rule: tag }
        : { kind: 'item', index: step, rule: tag },
    )
    return makeRule({ kind: 'not', rule: right })
  })
  return makeRule({ kind: 'all', rules: [type, ...tags] })
}
