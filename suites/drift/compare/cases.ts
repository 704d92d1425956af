import { isObject } from '../../../harness/core/json.ts'
import { declaredNames, newNames } from './build-object.ts'
import { type Solution, breaks, type Claim, isNoneOf, keeps, type Solver } from './claim.ts'
import { readRule } from './read.ts'
import { accepts, inPlace, makeRule, namesIn, partsOf, type Rule, type RuleOf } from './rule.ts'

const maxPairedBranches = 8

/** The ways to bear out an open claim, given the other claims on the value. An answer stands for a case in doubt. */
export function* casesOf(
  { rule, holds }: Claim,
  others: Claim[],
  solver: Solver,
): Iterable<Claim[] | Solution> {
  switch (rule.kind) {
    case 'all':
      return yield* shallowFirst(rule.rules).map((part) => [breaks(part)])
    case 'any': {
      yield* rule.rules.map((branch) => [keeps(branch)])
      // Two branches at once allow no new value, but they declare more properties than either.
      const objects = rule.rules.filter((branch) => namesIn(branch).length > 0)
      return yield* objects.length <= maxPairedBranches ? pairsOf(objects) : []
    }
    case 'one':
      return yield* holds ? singlesOf(rule.rules) : notOneOf(rule.rules, others, solver)
    case 'when':
      yield [keeps(rule.condition), { rule: rule.met, holds }]
      return yield [breaks(rule.condition), { rule: rule.unmet, holds }]
    case 'enum': {
      const isContainer = (value: unknown): boolean => typeof value === 'object' && value !== null
      const containers = rule.values.filter(isContainer).map((value) => breaks(exactly(value)))
      return yield [isNoneOf(rule.values.filter((value) => !isContainer(value))), ...containers]
    }
    case 'items':
      return yield* brokenItems(rule, others)
    case 'properties':
      return yield* brokenProperties(rule, others, solver)
  }
}

/** So that a recursive schema is broken at its top, and not in a child of the same kind. */
function shallowFirst(rules: Rule[]): Rule[] {
  const nests = (rule: Rule): boolean => inPlace(partsOf(rule)).some((part) => 'rule' in part)
  return [...rules.filter((rule) => !nests(rule)), ...rules.filter(nests)]
}

function singlesOf(rules: Rule[]): Claim[][] {
  return rules.map((_, kept) => rules.map((rule, at) => ({ rule, holds: at === kept })))
}

/** No branch, or two at once. Only branches that the value can take are paired: in a tagged union, one. */
function* notOneOf(rules: Rule[], others: Claim[], solver: Solver): Iterable<Claim[]> {
  yield rules.map(breaks)
  yield* pairsOf(rules.filter((rule) => solver.solve([...others, keeps(rule)]).kind !== 'none'))
}

function pairsOf(rules: Rule[]): Claim[][] {
  return rules.flatMap((one, at) => rules.slice(at + 1).map((other) => [keeps(one), keeps(other)]))
}

/** Past the last index that any claim tells apart, one item is as good as the next. */
function* brokenItems({ from, rule }: RuleOf<'items'>, others: Claim[]): Iterable<Claim[]> {
  const ends = others.map(({ rule: other }) =>
    other.kind === 'item' ? other.index + 1 : 'from' in other ? other.from : 0,
  )
  for (let index = from; index <= Math.max(from, ...ends); index++)
    yield [breaks(makeRule({ kind: 'item', index, rule }))]
}

function* brokenProperties(
  { names, rule }: RuleOf<'properties'>,
  others: Claim[],
  solver: Solver,
): Iterable<Claim[] | Solution> {
  const brokenAt = (name: string): Claim[] => [breaks(makeRule({ kind: 'property', name, rule }, '', true))]
  const declared = [...declaredNames(others)]
  yield* declared.filter((name) => accepts(names, name)).map(brokenAt)
  for (const answer of newNames(others, [keeps(names), isNoneOf(declared)], solver))
    yield answer.kind === 'found' ? brokenAt(answer.value as string) : answer
}

const spelledOut = new WeakMap<object, Rule>()

/** An object or an array as a rule for each of its parts, so that a value can differ from it in any of them. */
function exactly(value: unknown): Rule {
  const container = value as object
  if (!spelledOut.has(container)) {
    const names = Object.keys(container)
    const parts = Object.values(container).map((part) => ({ const: part }))
    const properties = Object.fromEntries(names.map((name, at) => [name, parts[at]]))
    const schema = isObject(value)
      ? { type: 'object', properties, required: names, additionalProperties: false }
      : { type: 'array', prefixItems: parts, minItems: parts.length, maxItems: parts.length }
    spelledOut.set(container, readRule(schema))
  }
  return spelledOut.get(container)!
}
