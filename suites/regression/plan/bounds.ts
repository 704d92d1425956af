import type { Constant } from '../../../harness/core/coverage.ts'
import type { Field, SkillInputs } from '../../../harness/core/inputs.ts'
import { mapStrings, placeOf, valueAt, type JsonObject } from '../../../harness/core/json.ts'
import type { Neighbour } from './neighbours.ts'

/** A number, or the length of a text or a list. */
interface Magnitude {
  ladder: number[]
  valueOf(size: number): unknown
}

const mostBounds = 3
const filler = ' one two three four five six seven eight nine ten'

export const lengthened = (text: string, size: number): string =>
  text.padEnd(size, filler).slice(0, size).replace(/ $/, 'x')

function magnitudeOf({ types, role, schema }: Field, present: unknown): Magnitude | undefined {
  if ('enum' in schema) return undefined
  if (types.includes('number') || types.includes('integer'))
    return {
      ladder: [-1000, -1, 0, 1, 2, 10, 100, 1000, 1_000_000],
      valueOf: (size) => size,
    }
  if (typeof present === 'string' && role === 'text')
    return {
      ladder: [1, 20, 600],
      valueOf: (size) => lengthened(present, size),
    }
  if (!Array.isArray(present) || present.length === 0) return undefined
  const itemAt = (at: number): unknown =>
    present[at] ??
    (typeof present[0] === 'number' ? (at * 7) % 11 : mapStrings(present[0], (text) => text + at))
  return { ladder: [1, 2, 12], valueOf: (size) => Array.from({ length: size }, (_, at) => itemAt(at)) }
}

/**
 * The inputs on either side of each size at which the code takes another way, found by bisection, and those at the
 * numbers that the code names, as a clamp has no branch. `wayOf` makes a call and says which way it took. With
 * no `constants`, only the numbers of `base` are tried, a step or two away.
 */
export async function boundsOf(
  inputs: SkillInputs,
  base: JsonObject,
  constants: readonly Constant[] | undefined,
  wayOf: (args: JsonObject) => Promise<string>,
): Promise<Neighbour[]> {
  const found: Neighbour[] = []
  const named = [...new Set(constants?.filter((constant) => typeof constant === 'number'))].slice(0, 6)
  for (const field of inputs.fields) {
    const present = valueAt(base, field.path)
    const magnitude = magnitudeOf(field, present)
    if (!magnitude || !(constants || typeof present === 'number')) continue
    const { valueOf } = magnitude
    const ladder = constants ? magnitude.ladder : [-2, -1, 0, 1, 2, 20].map((step) => Number(present) + step)
    const isNumber = typeof valueOf(1) === 'number'
    const argsAt = (size: number): JsonObject | undefined => inputs.withField(base, field.path, valueOf(size))
    const keep = (size: number, isEdge: boolean): void => {
      const args = argsAt(size)
      if (args) found.push({ args, place: placeOf(field.path), isEdge })
    }
    const near = named.filter(
      (size) => isNumber || (Number.isInteger(size) && size > 1 && size < ladder.at(-1)!),
    )
    const limits = [field.schema.minimum, field.schema.maximum].filter((size) => typeof size === 'number')
    const sizes = [...new Set([...ladder, ...near, ...limits])].filter(argsAt).sort((a, b) => a - b)
    const ways: string[] = []
    for (const size of sizes) ways.push(await wayOf(argsAt(size)!))

    const turns = [...sizes.keys()].filter((at) => at > 0 && ways[at] !== ways[at - 1])
    for (const at of turns.slice(0, isNumber ? 2 * mostBounds : mostBounds)) {
      let [low, high] = [sizes[at - 1]!, sizes[at]!]
      for (let left = 24; high - low > 1 && left > 0; left--) {
        const middle = Math.floor((low + high) / 2)
        const args = argsAt(middle)
        if (!args) break
        if ((await wayOf(args)) === ways[at - 1]) low = middle
        else high = middle
      }
      keep(low, true)
      keep(high, true)
    }
    for (const size of near.slice(0, isNumber ? 4 : 2)) keep(size + 1, size > 2)
    if (isNumber) for (const size of constants ? [0, 1, 2] : [ladder[3]!]) keep(size, true)
    else keep(3, false)
  }
  return found
}
