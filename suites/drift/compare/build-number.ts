import {
  type Solution,
  bearsOut,
  type Claim,
  doubt,
  excludedBy,
  found,
  limitsOf,
  none,
  rulesOf,
} from './claim.ts'
import { isMultiple } from './rule.ts'

const spareCandidates = 100
const fractions = [0.5, 0.25, 0.1, 0.123, 0.001, 0.000_001_3]

/** An integer, or a number that is not one, as near to 1 as the claims allow. */
export function buildNumber(claims: Claim[], whole: boolean): Solution {
  const limits = limitsOf(claims, 'number')
  const least = Math.max(...limits.filter(({ isLower }) => isLower).map(({ limit }) => limit))
  const most = Math.min(...limits.filter(({ isLower }) => !isLower).map(({ limit }) => limit))
  // zod and others spell out the range in which JSON carries integers exactly. That takes nothing from a caller.
  const isPastExact = rulesOf(claims, 'bound', false).some(
    ({ side, limit }) => (side === 'most' ? limit : -limit) >= Number.MAX_SAFE_INTEGER,
  )
  if (least > most || isPastExact) return none

  const steps = [...rulesOf(claims, 'multiple', true).map(({ step }) => step), ...(whole ? [1] : [])]
  const avoided = [...rulesOf(claims, 'multiple', false).map(({ step }) => step), ...(whole ? [] : [1])]
  const grid = steps.length > 0 ? steps.reduce(commonMultiple) : undefined
  if (grid && avoided.some((step) => isMultiple(grid, step))) return none

  const start = Math.min(most, Math.max(least, 1))
  const reach = excludedBy(claims).length + spareCandidates
  const candidates = grid ? outwards(start, grid, reach) : between(least, most, outwards(start, 1, reach))
  const fits = (value: number): boolean =>
    Number.isFinite(value) && Number.isInteger(value) === whole && bearsOut(claims, value)
  // A validator with no tolerance holds that 0.3 is no multiple of 0.1, so such values come last.
  const isExact = (value: number): boolean => steps.every((step) => Number.isInteger(value / step))
  const value = candidates.find((each) => isExact(each) && fits(each)) ?? candidates.find(fits)
  if (value !== undefined) return found(value)
  return (most - least) / (grid ?? Number.MIN_VALUE) < reach - 1 ? none : doubt
}

/** Without the noise of binary fractions, and without a negative zero. */
function tidy(value: number): number {
  return (Number.isInteger(value) ? value : Number(value.toPrecision(15))) + 0
}

function commonMultiple(one: number, other: number): number {
  let [divisor, rest] = [one, other]
  while (rest > Math.min(one, other) * 1e-9)
    [divisor, rest] = [rest, tidy(Math.abs(divisor - Math.round(divisor / rest) * rest))]
  return tidy(Math.round(one / divisor) * other)
}

/** Multiples of `step`, nearest to `start` first. */
function outwards(start: number, step: number, reach: number): number[] {
  const middle = Math.round(start / step)
  return Array.from({ length: 2 * reach }, (_, at) =>
    tidy((middle + (at % 2 ? (at + 1) / 2 : -at / 2)) * step),
  )
}

function between(least: number, most: number, integers: number[]): number[] {
  const inside = fractions.map((share) => least + (most - least) * share)
  const beside = fractions.flatMap((fraction) => integers.map((integer) => tidy(integer + fraction)))
  return [...beside, ...inside.map(tidy), ...inside, least, most]
}
