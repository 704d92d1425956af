import type { Path } from '../../../harness/core/json.ts'
import { inPlace, type Rule } from './rule.ts'

/** The rules for each property, and under 0 those for items. */
function childrenOf(rules: Rule[]): Map<string | 0, Rule[]> {
  const children = new Map<string | 0, Rule[]>()
  for (const rule of inPlace(rules)) {
    if (rule.kind !== 'property' && rule.kind !== 'item' && rule.kind !== 'items') continue
    const step = rule.kind === 'property' ? rule.name : 0
    children.set(step, [...(children.get(step) ?? []), rule.rule])
  }
  return children
}

/** A path up to its first property that the rule does not declare, whose name would mean nothing to a reader. */
export function declaredPart(rule: Rule, path: Path): Path {
  let rules: Rule[] | undefined = [rule]
  const end = path.findIndex((step) => !(rules = childrenOf(rules!).get(typeof step === 'string' ? step : 0)))
  return end < 0 ? path : path.slice(0, end)
}

export interface PropertyChange {
  path: Path
  kind: 'dropped' | 'added' | 'deprecated'
  /** The properties beside it that several branches declare, and which may tell the branches apart. */
  tags: Path[]
}

/** What no witness shows: an open object takes a property whether it declares it or not. Outermost only. */
export function propertyChanges(before: Rule, after: Rule): PropertyChange[] {
  const changes: PropertyChange[] = []
  const isDeprecated = (rules: Rule[]): boolean => rules.every(({ keyword }) => keyword === 'deprecated')
  const visited = new Set<string>()
  const queue: [Rule[], Rule[], Path][] = [[[before], [after], []]]
  for (const [earlier, later, path] of queue) {
    const key = [...new Set([...earlier, ...later].map(({ id }) => id))].sort().join()
    if (visited.has(key)) continue
    visited.add(key)
    if (isDeprecated(later) && !isDeprecated(earlier)) changes.push({ path, kind: 'deprecated', tags: [] })
    const [had, has] = [childrenOf(earlier), childrenOf(later)]
    const tags = [...had, ...has].filter(([, rules]) => rules.length > 1).map(([step]) => [...path, step])
    for (const step of new Set([...had.keys(), ...has.keys()])) {
      const [old, present] = [had.get(step), has.get(step)]
      if (old && present) queue.push([old, present, [...path, step]])
      else if (step !== 0) changes.push({ path: [...path, step], kind: old ? 'dropped' : 'added', tags })
    }
  }
  return changes
}
