// Branch distance: a figure that the code works out from the arguments is steered to the bound that it is held to.
import type { Comparison } from '../../core/coverage.ts'
import type { Mutator } from '../mutator.ts'
import { slotsOf, type Slot } from '../slots.ts'
import type { Draft, Entry, Move } from '../types.ts'

/** A number or a moment among the arguments. */
interface Variable {
  start: number
  /** The least change that it can take. */
  unit: number
  /** Changes that may show what it does, tried in turn. */
  steps: number[]
  at(value: number): Draft | undefined
}

const maxVariables = 6
const maxSites = 12
const maxIterations = 4
const [minute, hour, day] = [60_000, 3_600_000, 86_400_000]

function variableIn({ value, field, put }: Slot): Variable | undefined {
  if (field.role === 'id' || 'enum' in field.schema) return undefined
  if (typeof value === 'number') {
    const unit = field.types.includes('number') ? 0.01 : 1
    return { start: value, unit, steps: [1, -1], at: (size) => put(Number(size.toFixed(unit < 1 ? 6 : 0))) }
  }
  const [, date, between, clock = '', rest = ''] =
    /^(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d(?::\d\d)?))?(.{0,10})$/.exec(String(value)) ?? []
  const start = Date.parse(`${date}T${clock || '00:00'}Z`)
  if (Number.isNaN(start)) return undefined
  return {
    start,
    unit: clock.length > 5 ? 1000 : clock ? minute : day,
    steps: [day, 31 * day, ...(clock ? [hour, minute] : [])],
    at(moment) {
      const iso = new Date(Math.min(Math.max(moment, -3e12), 2e13)).toISOString()
      return put(`${iso.slice(0, 10)}${between ?? ''}${iso.slice(11, 11 + clock.length)}${rest}`)
    },
  }
}

const isNumeric = ({ kind, left, right }: Comparison): boolean =>
  (kind === 'orders' || kind === 'equals') && typeof left === 'number' && typeof right === 'number'

/** How far the two sides were apart where they came nearest. */
function distanceAt(site: number, entry: Entry | undefined): number | undefined {
  const met = entry?.comparisons?.filter((one) => one.site === site && isNumeric(one)) ?? []
  return met.map(({ left, right }) => Number(left) - Number(right)).sort((a, b) => a * a - b * b)[0]
}

/** By the secant method, calls at each bound that `entry` met and on either side of it. */
export function* approaching(
  mutator: Mutator,
  entry: Entry,
  isFirstTry: (site: number) => boolean,
): Generator<Move | Draft | undefined> {
  const variables = slotsOf(mutator, entry)
    .flatMap((slot) => variableIn(slot) ?? [])
    .slice(0, maxVariables)
  const sites = new Set(entry.comparisons?.filter(isNumeric).map(({ site }) => site))
  const answers = new Map<string, Entry>()
  function* distanceFor(
    site: number,
    variable: Variable,
    value: number,
  ): Generator<Move, number | undefined> {
    const draft = variable.at(value)
    const key = JSON.stringify(draft?.args)
    if (draft && !answers.has(key)) yield { draft, onAnswer: (answered) => answers.set(key, answered) }
    return distanceAt(site, answers.get(key))
  }

  /** Says whether the variable has any bearing on the site. */
  function* steer(site: number, variable: Variable): Generator<Move | Draft | undefined, boolean> {
    let [x, distance] = [variable.start, distanceAt(site, entry)!]
    for (const step of variable.steps) {
      let next = x + step
      let reached = yield* distanceFor(site, variable, next)
      if (reached === undefined || reached === distance) continue
      for (let left = maxIterations; left > 0 && reached && reached !== distance; left--) {
        const root = next - (reached * (next - x)) / (reached - distance)
        ;[x, distance] = [next, reached]
        next = variable.unit < 1 ? root : Math.round(root / variable.unit) * variable.unit
        reached = yield* distanceFor(site, variable, next)
      }
      const beside = Math.max(variable.unit, variable.unit < 1 ? 0 : Math.abs(step))
      yield* [next + beside, next - beside].map(variable.at)
      return true
    }
    return false
  }

  for (const site of variables.length > 0 ? [...sites].reverse().filter(isFirstTry).slice(0, maxSites) : [])
    for (const variable of variables) if (yield* steer(site, variable)) break
}
