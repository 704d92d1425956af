import type { ValidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import { RandomSource, fingerprintOf } from '../random-source.ts'
import type { SchemaNode } from '../schema-node.ts'
import { RandomValues } from '../values/random.ts'
import type { GeneratorContext } from '../generator-context.ts'
import { awkwardTexts } from './awkward.ts'

const attemptsForEach = 4
const fragments = [
  ...awkwardTexts.map(({ value }) => value).filter((text) => text.length < 30),
  ...'zq Zq ZQ 7 42 0.5 - _ é ñ 😀 👩‍👩‍👧 語 ( ) [ ] { } # @ ! ? = + : ,'.split(' '),
  ' ',
]

/** Most keep `base` and change a few places, so that they get as deep into the handler as `base` does. */
export function* randomInputs(
  generator: GeneratorContext,
  base: JsonObject,
  count: number,
): Generator<ValidInput> {
  const rng = new RandomSource(generator.seed, 'random')
  const values = new RandomValues(generator, rng, fragments)
  const places = generator.nodes.filter(({ path }) => path.length > 0)
  const seen = new Set<number>()
  let misses = 0
  while (seen.size < count && misses < 20 + seen.size * attemptsForEach) {
    const start = places.length > 0 && rng.chance(0.75) ? base : values.at(rng.pick(generator.roots)!)
    const changes = places.length > 0 ? rng.between(1, 3) : 0
    let args = start
    let node: SchemaNode | undefined
    for (let left = changes; left > 0; left--) {
      node = rng.pick(places)!
      args = changed(generator, args, node, values.at(node))
    }
    const key = fingerprintOf(args)
    if (args === undefined || seen.has(key) || !generator.isValid(args)) misses++
    else {
      seen.add(key)
      const path = start === base && changes === 1 ? node?.path : undefined
      yield { args: args as JsonObject, purpose: 'random values', path }
    }
  }
}

function changed(generator: GeneratorContext, args: unknown, node: SchemaNode, value: unknown): unknown {
  const { parent, path } = node
  if (value === undefined || !parent) return args
  const hasRoom = parent.holds(valueAt(args, parent.path))
  return (hasRoom ? withValueAt(args, path, value) : generator.put(args, node, value)) ?? args
}
