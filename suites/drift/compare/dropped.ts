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

/** An open object still takes a property that it no longer declares, so no witness shows that it is gone. */
export function droppedProperties(before: Rule, after: Rule): Path[] {
  const dropped: Path[] = []
  const visited = new Set<string>()
  const queue: [Rule[], Rule[], Path][] = [[[before], [after], []]]
  for (const [earlier, later, path] of queue) {
    const key = [...new Set([...earlier, ...later].map(({ id }) => id))].sort().join()
    if (visited.has(key)) continue
    visited.add(key)
    const remaining = childrenOf(later)
    for (const [step, rules] of childrenOf(earlier)) {
      const counterparts = remaining.get(step)
      if (counterparts) queue.push([rules, counterparts, [...path, step]])
      else if (step !== 0) dropped.push([...path, step])
    }
  }
  return dropped
}
