import type { Path } from '../../../harness/core/json.ts'
import { inPlace, type Rule } from './rule.ts'

/** The rules for each property, and under 0 those for items. */
type Children = Map<string | 0, Rule[]>

function childrenOf(rules: Rule[]): Children {
  const children: Children = new Map()
  for (const rule of inPlace(rules)) {
    if (rule.kind !== 'property' && rule.kind !== 'item' && rule.kind !== 'items') continue
    const step = rule.kind === 'property' ? rule.name : 0
    children.set(step, [...(children.get(step) ?? []), rule.rule])
  }
  return children
}

/** A path up to its first property that the rule does not declare, whose name would mean nothing to a reader. */
export function declaredPart(rule: Rule, path: Path): Path {
  let rules = [rule]
  for (const [at, step] of path.entries()) {
    const inner = childrenOf(rules).get(typeof step === 'string' ? step : 0)
    if (!inner) return path.slice(0, at)
    rules = inner
  }
  return path
}

export interface PropertyChange {
  path: Path
  kind: 'dropped' | 'added' | 'deprecated'
}

/** What no witness shows: an open object takes a property whether it declares it or not. Outermost only. */
export function propertyChanges(before: Rule, after: Rule): PropertyChange[] {
  const changes: PropertyChange[] = []
  const isDeprecated = (rules: Rule[]): boolean => rules.every(({ keyword }) => keyword === 'deprecated')
  // A definition that several places share is visited, and reported, at the first.
  const visited = new Set<string>()
  const isNew = (rules: Rule[]): boolean => {
    const key = [...new Set(rules.map(({ id }) => id))].sort().join()
    if (visited.has(key)) return false
    visited.add(key)
    return true
  }
  const queue: [Rule[], Rule[], Path][] = [[[before], [after], []]]
  for (const [earlier, later, path] of queue) {
    if (!isNew([...earlier, ...later])) continue
    if (isDeprecated(later) && !isDeprecated(earlier)) changes.push({ path, kind: 'deprecated' })
    const [had, has] = [childrenOf(earlier), childrenOf(later)]
    for (const [step, rules] of had) if (has.has(step)) queue.push([rules, has.get(step)!, [...path, step]])
    for (const [kind, one, other] of [
      ['dropped', had, has],
      ['added', has, had],
    ] as const) {
      if (hasOwnVariant(one, other)) continue
      for (const [step, rules] of one)
        if (step !== 0 && !other.has(step) && isNew(rules)) changes.push({ path: [...path, step], kind })
    }
  }
  return changes
}

/** Whether a tagged union has a branch that the other lacks. Its properties then come and go with it. */
function hasOwnVariant(one: Children, other: Children): boolean {
  // The first enum is the branch's own; a later one may be a reference to every tag there is.
  const tagsOf = (rules: Rule[] = []): unknown[] =>
    rules.flatMap((rule) => inPlace([rule]).find((part) => part.kind === 'enum')?.values ?? [])
  return [...one].some(([step, rules]) => {
    const theirs = tagsOf(other.get(step))
    return rules.length > 1 && theirs.length > 0 && tagsOf(rules).some((tag) => !theirs.includes(tag))
  })
}
