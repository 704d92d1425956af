import { isObject, valueAt, withValueAt } from '../../core/json.ts'
import { type SchemaNode, nodeFor } from '../schema-node.ts'
import { frameOf } from '../values/strings.ts'
import type { GeneratorContext } from '../generator-context.ts'

const maxRemovalsOfOne = 24

/** Arguments with one part removed or made smaller, outer parts first. Each step is strictly smaller. */
export function* simplerArguments(generator: GeneratorContext, args: unknown): Generator<unknown> {
  const [root] = generator.roots
  if (!root) return
  const queue: { path: (string | number)[]; node: SchemaNode }[] = [
    { path: [], node: nodeFor(generator.roots, args) ?? root },
  ]
  for (const { path, node } of queue) {
    const present = valueAt(args, path)
    for (const value of smaller(generator, node, present)) {
      if (!generator.isSafe(node, value, present)) continue
      const simpler = withValueAt(args, path, value)
      if (generator.validator.judge(simpler) !== 'undecided') yield simpler
    }
    const steps = Array.isArray(present) ? present.keys() : isObject(present) ? Object.keys(present) : []
    for (const step of steps) {
      const nodes = node.child(step)
      queue.push({
        path: [...path, step],
        node: nodeFor(nodes, valueAt(present, [step])) ?? nodes[0] ?? node,
      })
    }
  }
}

function* smaller({ policy }: GeneratorContext, node: SchemaNode, value: unknown): Generator<unknown> {
  if (Array.isArray(value)) yield* shorter(value)
  else if (isObject(value)) {
    const entries = Object.entries(value)
    const required = entries.filter(([name]) => node.child(name)[0]?.required)
    if (entries.length - required.length > 1) yield Object.fromEntries(required)
    for (const [name] of entries) yield withValueAt(value, [name], undefined)
  } else if (node.choices) return
  else if (typeof value === 'number') yield* nearerZero(value)
  else if (typeof value === 'string') {
    const [before, after] = frameOf(node, policy.scratch)
    const start = value.startsWith(before) ? before.length : 0
    const end = value.endsWith(after) ? value.length - after.length : value.length
    for (const kept of shorter(Array.from(value.slice(start, end))))
      yield value.slice(0, start) + kept.join('') + value.slice(end)
  }
}

/** The list without ever smaller slices of it. */
function* shorter<Item>(items: Item[]): Generator<Item[]> {
  for (let size = items.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    if (items.length / size > maxRemovalsOfOne) {
      yield items.slice(0, -size)
      yield items.slice(size)
    } else for (let at = 0; at < items.length; at += size) yield items.toSpliced(at, size)
  }
}

function nearerZero(value: number): number[] {
  const sign = Math.sign(value)
  const roundRoot = sign * 10 ** Math.floor(Math.log10(Math.abs(value)) / 2)
  const steps = [0, sign, roundRoot, Math.trunc(value / 10), Math.trunc(value / 2), Math.trunc(value)]
  if (Math.abs(value) <= 100) steps.push(Math.trunc(value - sign))
  return [...new Set(steps.map((step) => step + 0))].filter((step) => Math.abs(step) < Math.abs(value))
}
