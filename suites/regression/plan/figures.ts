// The search keeps the first call to run a line, and at 0, 1 or two equal dates most wrong formulas are right.
import {
  forEachLeaf,
  isObject,
  valueAt,
  withValueAt,
  type JsonObject,
  type Path,
} from '../../../harness/core/json.ts'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import { distinct } from '../../../harness/evidence/groups.ts'
import { withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import { worked, type Tried } from './chain.ts'
import { inputsAround, sentIn } from './neighbours.ts'
import { wayOf } from './selection.ts'

const mostPlaces = 6
const mostChoices = 8
const numbers = [37.41, 583.7, 13.29, 71.9, 249.3, 19.7]
const moments = ['2023-03-17T08:41:53', '2026-11-23T19:07:29', '2021-08-06T13:26:11']

/** The values to try for a leaf, the most general first. No two places get the same. */
function generalValues(leaf: unknown, turn: number): unknown[] {
  const number = numbers[turn % numbers.length]!
  if (typeof leaf === 'number') return [number, Math.round(number), leaf * 1.137, leaf + 2 + turn]
  const [moment] = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?/.exec(String(leaf)) ?? []
  if (!moment) return []
  const other = moments[turn % moments.length]!.replace('T', moment[10] ?? 'T').slice(0, moment.length)
  return [other, moment.slice(0, 10) + other.slice(10)].map((text) => String(leaf).replace(moment, text))
}

/** How many different figures the call worked out. */
function figuresIn({ behaviour, call }: Tried): number {
  const [shown, sent] = [behaviour, call.args].map(
    (part) =>
      new Set(
        JSON.stringify(part ?? '')
          .match(/\d+(?:\.\d+)?/g)
          ?.map(Number),
      ),
  )
  return [...shown!].filter((figure) => figure > 1 && !sent!.has(figure)).length
}

/** A call that takes the same way as `tried` with general numbers and dates, if its answer has more figures. */
export async function withGeneralValues(
  { inputsOf, portable }: Player,
  tried: Tried,
  attempt: (step: SequenceStep) => Promise<Tried>,
): Promise<Tried | undefined> {
  const { skill, args } = tried.call
  const { references = [] } = tried.step
  if (!worked(tried) || !isObject(args)) return undefined
  const inputs = inputsAround(inputsOf(skill), args)
  const places: [Path, unknown][] = []
  forEachLeaf(args, (leaf, path) => {
    const isFree = !references.some(({ at }) => at.join() === path.join())
    if (isFree && generalValues(leaf, 0).length > 0) places.push([path, leaf])
  })
  let best = tried
  for (const [turn, [path, leaf]] of places.slice(0, mostPlaces).entries()) {
    const variants = generalValues(leaf, turn)
      .map((value) => value !== leaf && inputs.withField(best.call.args as JsonObject, path, value))
      .filter(Boolean)
    for (const variant of variants.slice(0, 3)) {
      const other = await attempt(withArguments(tried.step, portable.contract(variant)))
      if (wayOf(other) !== wayOf(tried) || figuresIn(other) < figuresIn(best)) continue
      best = other
      break
    }
  }
  return figuresIn(best) > figuresIn(tried) ? best : undefined
}

/**
 * The call that went furthest, with each other choice that has worked. A choice may pick a table, of which a small
 * figure meets only the first row.
 */
export function furthestWithEachChoice({ portable }: Player, kept: readonly Tried[]): SequenceStep[] {
  const successes = kept.filter((tried) => worked(tried) && !tried.step.references && !tried.step.files)
  const depthOf = (tried: Tried): number => figuresIn(tried) + tried.points.length
  const [furthest] = successes.toSorted((a, b) => depthOf(b) - depthOf(a))
  if (!furthest || !sentIn([furthest.step]).some(([, value]) => typeof value === 'number')) return []
  const steps: SequenceStep[] = []
  forEachLeaf(furthest.call.args, (leaf, path) => {
    const others = distinct(successes.map(({ call }) => valueAt(call.args, path))).filter(
      (value) => typeof value !== 'number' && typeof value === typeof leaf && value !== leaf,
    )
    for (const value of others.length <= mostChoices ? others : [])
      steps.push(
        withArguments(furthest.step, portable.contract(withValueAt(furthest.call.args, path, value))),
      )
  })
  return steps.slice(0, 2 * mostChoices)
}
