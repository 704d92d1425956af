import {
  type Solution,
  bearsOut,
  breaks,
  type Claim,
  doubt,
  firstFound,
  found,
  isNoneOf,
  keeps,
  none,
  rulesOf,
  sizesOf,
  solveParts,
  type Solver,
} from './claim.ts'
import type { Rule } from './rule.ts'

const maxItems = 100_001
const maxUniqueItems = 2001
const maxMatches = 12

/** What is claimed of the item at an index. */
type ItemClaims = (index: number) => Claim[]

/** The shortest array that bears out the claims. */
export function buildArray(claims: Claim[], solver: Solver): Solution {
  const { least, most } = sizesOf(claims, 'array')
  const placed = claims.flatMap(({ rule, holds }) => (rule.kind === 'item' ? [{ ...rule, holds }] : []))
  const tails = rulesOf(claims, 'items', true)
  const length = Math.max(least, ...placed.filter(({ holds }) => !holds).map(({ index }) => index + 1))
  const unique = rulesOf(claims, 'unique', true).length > 0
  if (length > most || hasImpliedCount(claims, solver)) return none
  if (length > (unique ? maxUniqueItems : maxItems)) return doubt

  /** From here on, every index has the same claims. */
  const head = Math.max(0, ...placed.map(({ index }) => index + 1), ...tails.map(({ from }) => from))
  const plan: ItemClaims = (at) => [
    ...placed.filter(({ index }) => index === at).map(({ rule, holds }) => ({ rule, holds })),
    ...tails.filter(({ from }) => from <= at).map(({ rule }) => keeps(rule)),
  ]
  const plain = fill(length, plan, solver)
  if (plain.kind !== 'found' || bearsOut(claims, plain.value)) return plain

  const counted = claims.flatMap(({ rule }) => (rule.kind === 'contains' ? [rule.rule] : []))
  const layouts =
    rulesOf(claims, 'unique', false).length > 0 ? withTwins(length, head, plan) : [{ length, plan }]
  const answer = firstFound(
    [
      ...layouts,
      ...layouts.flatMap((layout) => counted.flatMap((rule) => withMatches(layout, head, keeps(rule)))),
    ],
    (layout) => {
      const built = layout.length > most ? none : fill(layout.length, layout.plan, solver, unique)
      return built.kind === 'found' && !bearsOut(claims, built.value) ? doubt : built
    },
  )
  // Distinct items are chosen one by one, which misses nothing only if all are drawn from the same set.
  return answer.kind === 'none' && (counted.length > 0 || (unique && head > 0)) ? doubt : answer
}

/** Whether a `contains` that is to be broken follows from one that is kept. */
function hasImpliedCount(claims: Claim[], solver: Solver): boolean {
  const implies = (one: Rule, other: Rule): boolean =>
    solver.solve([keeps(one), breaks(other)]).kind === 'none'
  return rulesOf(claims, 'contains', false).some((loose) =>
    rulesOf(claims, 'contains', true).some(
      (tight) =>
        tight.least >= loose.least &&
        implies(tight.rule, loose.rule) &&
        (loose.most === Infinity || (tight.most <= loose.most && implies(loose.rule, tight.rule))),
    ),
  )
}

function fill(length: number, plan: ItemClaims, solver: Solver, unique = false): Solution {
  const entries = solveParts<number>(Array.from({ length }).keys(), (index, earlier) =>
    solver.solve(unique ? [...plan(index), isNoneOf(earlier.map(([, item]) => item))] : plan(index)),
  )
  return Array.isArray(entries) ? found(entries.map(([, item]) => item)) : entries
}

interface ArrayLayout {
  length: number
  plan: ItemClaims
}

/** Layouts in which two items have the same claims, and so get the same value. */
function withTwins(length: number, head: number, plan: ItemClaims): ArrayLayout[] {
  const indexes = [...Array.from({ length: head + 2 }).keys()]
  return indexes.flatMap((second) =>
    indexes.slice(0, second).map((first) => ({
      length: Math.max(length, second + 1),
      plan: (at: number) => (at === first || at === second ? [...plan(first), ...plan(second)] : plan(at)),
    })),
  )
}

/** Layouts in which a run of items bears out a claim and the others do not. */
function withMatches({ length, plan }: ArrayLayout, head: number, match: Claim): ArrayLayout[] {
  return [...Array.from({ length: maxMatches }).keys()].flatMap((count) =>
    [0, 1, head].flatMap((start) =>
      [0, 1].map((extra) => ({
        length: Math.max(length, start + count + extra),
        plan: (at: number) => [...plan(at), { ...match, holds: at >= start && at < start + count }],
      })),
    ),
  )
}
