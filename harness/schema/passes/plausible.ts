import { isObject, type JsonObject } from '../../core/json.ts'
import { RandomSource } from '../random-source.ts'
import { nodeFor } from '../schema-node.ts'
import { fullStyle, minimalStyle, type Style } from '../values/builder.ts'
import { declaredValues } from '../values/hints.ts'
import type { GeneratorContext } from '../generator-context.ts'

/** The declaration's examples, then the required fields alone and all fields in turn, then mixtures. */
export function plausibleArguments(
  generator: GeneratorContext,
  examples: unknown[],
  count: number,
): JsonObject[] {
  const found = new Map<string, JsonObject>()
  const add = (args: unknown): void => {
    if (found.size < count && isObject(args) && generator.isValid(args)) found.set(JSON.stringify(args), args)
  }
  for (const example of [...examples, ...generator.roots.flatMap(declaredValues)]) {
    const root = nodeFor(generator.roots, example)
    if (root && generator.isSafe(root, example)) add(example)
  }

  const rng = new RandomSource(generator.seed, 'plausible')
  const mixedStyle: Style = {
    includes: (node) => fullStyle.includes(node) && rng.chance(0.4),
    items: () => 2,
  }
  for (let turn = 0; found.size < count && turn < count * 3 + 3; turn++) {
    const style = [minimalStyle, fullStyle, minimalStyle, mixedStyle][turn % 4]
    const marks = turn === 0 ? undefined : rng
    add(generator.builder(turn >> 1, style, marks, turn >= 6).any(generator.roots))
  }
  return [...found.values()]
}
