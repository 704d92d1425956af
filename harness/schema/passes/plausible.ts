import { isObject, type JsonObject } from '../../core/json.ts'
import { Dice } from '../dice.ts'
import { siteFor } from '../site.ts'
import { fullStyle, minimalStyle, type Style } from '../values/builder.ts'
import { declaredValues } from '../values/hints.ts'
import type { Workshop } from '../workshop.ts'

/** The declaration's examples, then the required fields alone and all fields in turn, then mixtures. */
export function plausibleArguments(workshop: Workshop, examples: unknown[], count: number): JsonObject[] {
  const found = new Map<string, JsonObject>()
  const add = (args: unknown): void => {
    if (found.size < count && isObject(args) && workshop.isValid(args)) found.set(JSON.stringify(args), args)
  }
  for (const example of [...examples, ...workshop.roots.flatMap(declaredValues)]) {
    const root = siteFor(workshop.roots, example)
    if (root && workshop.isSafe(root, example)) add(example)
  }

  const dice = new Dice(workshop.seed, 'plausible')
  const mixedStyle: Style = {
    includes: (site) => fullStyle.includes(site) && dice.chance(0.4),
    items: () => 2,
  }
  for (let turn = 0; found.size < count && turn < count * 3 + 3; turn++) {
    const style = [minimalStyle, fullStyle, minimalStyle, mixedStyle][turn % 4]
    const marks = turn === 0 ? undefined : dice
    add(workshop.builder(turn >> 1, style, marks, turn >= 6).any(workshop.roots))
  }
  return [...found.values()]
}
