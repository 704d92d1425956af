import { isObject } from '../../../harness/core/json.ts'
import { buildValue } from './build.ts'
import { casesOf } from './cases.ts'
import {
  type Solution,
  bearsOut,
  type Claim,
  firstFound,
  found,
  none,
  rulesOf,
  type Solver,
} from './claim.ts'
import { Likeness } from './likeness.ts'
import type { Rule } from './rule.ts'

/** The search took more steps than it was given. */
export class OutOfSteps extends Error {}

export interface StepBudget {
  steps: number
}

/** What is claimed of one value, with conjunctions and negations taken apart. */
interface Goal {
  /** Claims that a builder can honour directly. */
  settled: Claim[]
  /** Claims that can be borne out in several ways. */
  open: Claim[]
  /** Every claim met on the way, whole ones too. */
  seen: Claim[]
}

/**
 * Finds a value that bears out a set of claims, or proves that there is none. It builds a value from the
 * settled claims and splits into cases only on an open claim that this value fails, so that a union whose
 * branches exclude each other costs one case for each branch.
 */
export class WitnessSearch implements Solver {
  readonly inventsNames: boolean
  readonly #budget: StepBudget
  readonly #likeness = new Likeness()
  readonly #answers = new Map<string, Solution>()
  /** Goals being solved, and whether one of their own parts has asked for them. */
  readonly #underWay = new Map<string, boolean>()

  constructor(budget: StepBudget, inventsNames: boolean) {
    this.#budget = budget
    this.inventsNames = inventsNames
  }

  solve(claims: Claim[]): Solution {
    const key = [...new Set(claims.map(({ rule, holds }) => (holds ? rule.id : -rule.id)))].sort().join()
    const known = this.#answers.get(key)
    if (known) return known
    // The smallest value for a goal does not hold another for the same goal.
    if (this.#underWay.has(key)) {
      this.#underWay.set(key, true)
      return none
    }
    this.#underWay.set(key, false)
    const answer = this.#explore({ settled: [], open: [], seen: [] }, claims)
    if (this.#underWay.get(key) && answer.kind !== 'none') this.#forgetProofs()
    this.#underWay.delete(key)
    this.#answers.set(key, answer)
    return answer
  }

  /** They may rest on the assumption that a goal which now has a value had none. */
  #forgetProofs(): void {
    for (const [key, answer] of this.#answers) if (answer.kind === 'none') this.#answers.delete(key)
  }

  #explore(start: Goal, added: Claim[]): Solution {
    if (--this.#budget.steps < 0) throw new OutOfSteps()
    const goal = extend(start, added)
    if (this.#contradicts(goal.seen, goal.seen.slice(start.seen.length))) return none
    const { settled, open } = goal
    const [choices] = rulesOf(settled, 'enum', true)
    if (choices)
      return firstFound(choices.values, (value) =>
        bearsOut([...settled, ...open], value) ? found(value) : none,
      )
    // Unions come first, because their branches say which properties are declared.
    const union = open.find(({ rule, holds }) => holds && (rule.kind === 'any' || rule.kind === 'one'))
    if (union) return this.#split(goal, union)
    const built = buildValue(settled, open, this)
    if (built.kind === 'none') return none
    const unmet = built.kind === 'found' ? open.find((claim) => !bearsOut([claim], built.value)) : open[0]
    return unmet ? this.#split(goal, unmet) : withSuspect(built, settled)
  }

  #split(goal: Goal, claim: Claim): Solution {
    const rest = { ...goal, open: goal.open.filter((other) => other !== claim) }
    return firstFound(casesOf(claim, [...rest.settled, ...rest.open], this), (claims) =>
      Array.isArray(claims) ? this.#explore(rest, claims) : withSuspect(claims, [claim]),
    )
  }

  #contradicts(seen: Claim[], added: Claim[]): boolean {
    const sides = [seen.filter(({ holds }) => holds), seen.filter(({ holds }) => !holds)]
    return added.some(({ rule, holds }) =>
      sides[Number(holds)]!.some(
        (other) => other.rule.kind === rule.kind && this.#likeness.same(rule, other.rule),
      ),
    )
  }
}

function extend(start: Goal, added: Claim[]): Goal {
  const goal = { settled: [...start.settled], open: [...start.open], seen: [...start.seen] }
  function add(rule: Rule, holds: boolean): void {
    const claim = { rule, holds }
    goal.seen.push(claim)
    if (rule.kind === 'not') add(rule.rule, !holds)
    else if ('rules' in rule && (rule.rules.length === 1 || rule.kind === (holds ? 'all' : 'any')))
      for (const part of rule.rules) add(part, holds)
    else goal[isOpen(claim) ? 'open' : 'settled'].push(claim)
  }
  for (const { rule, holds } of added) add(rule, holds)
  return goal
}

function isOpen({ rule, holds }: Claim): boolean {
  if ('rules' in rule || rule.kind === 'when') return true
  if (holds) return false
  if (rule.kind === 'enum') return rule.values.some((value) => isObject(value) || Array.isArray(value))
  return rule.kind === 'properties' || rule.kind === 'items'
}

/** A doubt that no inner value explains is about the last rule that was to be broken here. */
function withSuspect(answer: Solution, claims: Claim[]): Solution {
  if (answer.kind !== 'doubt' || answer.suspect) return answer
  const rule = claims.findLast((claim) => !claim.holds && claim.rule.keyword && !claim.rule.declares)?.rule
  return rule ? { kind: 'doubt', suspect: { rule, path: [] } } : answer
}
