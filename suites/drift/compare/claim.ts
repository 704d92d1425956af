import type { Path } from '../../../harness/core/json.ts'
import { accepts, makeRule, type Rule, type RuleOf, type Sized } from './rule.ts'

/** That a value keeps a rule, or that it breaks it. */
export interface Claim<Of extends Rule = Rule> {
  rule: Of
  holds: boolean
}

/** Whether some value bears out a set of claims. `none` is a proof; `doubt` is a search that gave up. */
export type Solution =
  | { kind: 'found'; value: unknown }
  | { kind: 'none' }
  | { kind: 'doubt'; suspect?: { rule: Rule; path: Path } }

/** What the builders of objects and arrays need for the values inside. */
export interface Solver {
  solve(claims: Claim[]): Solution
  /** Whether an object may get properties that nothing declares. */
  readonly inventsNames: boolean
}

export const none: Solution = { kind: 'none' }
export const doubt: Solution = { kind: 'doubt' }
export const found = (value: unknown): Solution => ({ kind: 'found', value })

export const keeps = (rule: Rule): Claim => ({ rule, holds: true })
export const breaks = (rule: Rule): Claim => ({ rule, holds: false })
export const isNoneOf = (values: unknown[]): Claim => breaks(makeRule({ kind: 'enum', values }))

export function bearsOut(claims: readonly Claim[], value: unknown): boolean {
  return claims.every(({ rule, holds }) => accepts(rule, value) === holds)
}

/** The rules of one kind that are claimed to hold, or to be broken. */
export function rulesOf<Kind extends Rule['kind']>(
  claims: readonly Claim[],
  kind: Kind,
  holds: boolean,
): RuleOf<Kind>[] {
  return claims
    .filter((claim) => claim.rule.kind === kind && claim.holds === holds)
    .map(({ rule }) => rule as RuleOf<Kind>)
}

export function excludedBy(claims: readonly Claim[]): unknown[] {
  return rulesOf(claims, 'enum', false).flatMap(({ values }) => values)
}

/** The limits on one type. A broken lower bound is an upper one. */
export function limitsOf(
  claims: readonly Claim[],
  of: Sized,
): { isLower: boolean; limit: number; exclusive: boolean }[] {
  return claims.flatMap(({ rule, holds }) =>
    rule.kind === 'bound' && rule.of === of
      ? [
          {
            isLower: (rule.side === 'least') === holds,
            limit: rule.limit,
            exclusive: rule.exclusive === holds,
          },
        ]
      : [],
  )
}

export interface Sizes {
  least: number
  most: number
}

export function sizesOf(claims: readonly Claim[], of: Sized): Sizes {
  const sizes = { least: 0, most: Infinity }
  for (const { isLower, limit, exclusive } of limitsOf(claims, of))
    if (isLower) sizes.least = Math.max(sizes.least, limit + Number(exclusive))
    else sizes.most = Math.min(sizes.most, limit - Number(exclusive))
  return sizes
}

/** The first answer with a value. Failing that, one doubt is enough to spoil the proof that there is none. */
export function firstFound<Option>(
  options: Iterable<Option>,
  attempt: (option: Option) => Solution,
): Solution {
  let best = none
  for (const option of options) {
    const answer = attempt(option)
    if (answer.kind === 'found') return answer
    if (best.kind === 'none') best = answer
  }
  return best
}

/** The values for all parts of a container, as entries, or the answer that rules the container out. */
export function solveParts<Step extends string | number>(
  steps: Iterable<Step>,
  solve: (step: Step, earlier: [Step, unknown][]) => Solution,
): [Step, unknown][] | Solution {
  const entries: [Step, unknown][] = []
  let unsure: Solution | undefined
  for (const step of steps) {
    const answer = solve(step, entries)
    if (answer.kind === 'none') return none
    if (answer.kind === 'found') entries.push([step, answer.value])
    else if (!answer.suspect) unsure ??= doubt
    else unsure = { kind: 'doubt', suspect: { ...answer.suspect, path: [step, ...answer.suspect.path] } }
  }
  return unsure ?? entries
}
