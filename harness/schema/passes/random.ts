import type { ValidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import { Dice } from '../dice.ts'
import type { Site } from '../site.ts'
import type { Style } from '../values/builder.ts'
import { nearest, rangeOf } from '../values/numbers.ts'
import { fitsShape } from '../values/scalars.ts'
import { framed } from '../values/strings.ts'
import type { Workshop } from '../workshop.ts'
import { awkwardTexts } from './awkward.ts'

const attemptsForEach = 4
const fragments = [
  ...awkwardTexts.map(({ value }) => value).filter((text) => text.length < 30),
  ...'zq Zq ZQ 7 42 0.5 - _ é ñ 😀 👩‍👩‍👧 語 ( ) [ ] { } # @ ! ? = + : ,'.split(' '),
  ' ',
]

/** Optional parts, lengths and scalars by chance. */
function randomStyle(workshop: Workshop, dice: Dice): Style {
  return {
    includes: () => dice.chance(0.5),
    items: () => dice.between(0, dice.chance(0.9) ? 3 : 12),
    scalar(site) {
      const value = dice.chance(0.8) ? randomScalar(workshop, site, dice) : undefined
      return value !== undefined && fitsShape(site, value) && workshop.isSafe(site, value) ? value : undefined
    },
  }
}

/** Most keep `base` and change a few places, so that they get as deep into the handler as `base` does. */
export function* randomInputs(workshop: Workshop, base: JsonObject, count: number): Generator<ValidInput> {
  const dice = new Dice(workshop.seed, 'random')
  const style = randomStyle(workshop, dice)
  const places = workshop.sites.filter(({ path }) => path.length > 0)
  const seen = new Set<string>()
  for (let misses = 0; seen.size < count && misses < 20 + seen.size * attemptsForEach;) {
    const builder = workshop.builder(dice.between(0, 999), style, dice)
    const changed = dice.chance(0.75)
      ? [dice.pick(places), dice.pick(places), dice.pick(places)].slice(dice.between(0, 2))
      : []
    let args = changed.length > 0 ? base : builder.any(workshop.roots)
    for (const site of changed) {
      const value = site && builder.value(site)
      if (!site || value === undefined) continue
      const isPresent =
        site.parent?.holds(valueAt(args, site.path.slice(0, -1))) && valueAt(args, site.path) !== undefined
      args = (isPresent ? withValueAt(args, site.path, value) : workshop.put(args, site, value)) ?? args
    }
    const key = JSON.stringify(args)
    const path = changed.length === 1 ? changed[0]?.path : undefined
    if (args === undefined || seen.has(key) || !workshop.isValid(args)) misses++
    else {
      seen.add(key)
      yield { args: args as JsonObject, purpose: 'random values', path }
    }
  }
}

function randomScalar({ policy }: Workshop, site: Site, dice: Dice): unknown {
  if (site.choices) return dice.pick(site.choices)
  if (site.type === 'boolean') return dice.chance(0.5)
  if (site.type === 'integer' || site.type === 'number') return randomNumber(site, dice)
  if (site.type !== 'string') return undefined
  if (site.meaning === 'date' || site.meaning === 'date-time') {
    const moment = new Date(dice.between(0, 4e9) * 1000).toISOString().replace('.000', '')
    return site.meaning === 'date' ? moment.slice(0, 10) : moment
  }
  if ('format' in site.schema) return undefined
  // A writing skill's text starts with letters that no record of the user's is likely to hold.
  let text = policy.writes ? `zq${dice.text(2)}` : ''
  for (let left = dice.between(1, dice.chance(0.9) ? 4 : 40); left > 0; left--) text += dice.pick(fragments)
  return framed(site, policy.scratch, text)
}

function randomNumber(site: Site, dice: Dice): number {
  const { least, most } = rangeOf(site)
  const size = 10 ** dice.between(0, dice.chance(0.9) ? 3 : 12)
  const wanted =
    most - least < 1e9 ? least + dice.fraction() * (most - least) : (dice.fraction() * 1.25 - 0.25) * size
  return nearest(site, Number(wanted.toFixed(dice.between(0, 3))))
}
