// Schemas are compared by searching for a value that one takes and the other does not. `read.ts` turns each into
// rules, `search.ts` and the builders find a value that keeps one and breaks the other, and `violations.ts` says why.

import { type Path, placeOf } from '../../../harness/core/json.ts'
import { PatternTimeout } from '../../../harness/schema/reading/patterns.ts'
import { compileSchema } from '../../../harness/schema/validator.ts'
import { type RuleViolation, violationsOf, demandOf, waive } from './violations.ts'
import { breaks, keeps } from './claim.ts'
import { declaredPart, type PropertyChange, propertyChanges } from './declared.ts'
import { readRule } from './read.ts'
import { type StepBudget, OutOfSteps, WitnessSearch } from './search.ts'

const maxSteps = 200_000
const maxRounds = 100

/** A way in which one schema allows less than another. */
export type Loss = { path: Path; demand: string } & (
  | { status: 'proved'; kind: RuleViolation['kind']; witness: unknown }
  /** No witness was found, and no proof that there is none. */
  | { status: 'suspected' }
  /** Only a value with a property that the wider schema never declared shows it. */
  | { status: 'closed' }
)

/**
 * What `wide` accepts and `narrow` rejects, one loss for each place. A witness has been checked by ajv against
 * both schemas, and has only properties that `wide` declares. With `type`, only such values count.
 */
export function lossesBetween(wide: unknown, narrow: unknown, type?: 'object'): Loss[] {
  const losses = new Map<string, Loss>()
  const add = (loss: Loss): void => {
    const known = losses.get(placeOf(loss.path))
    if (!known || weightOf(loss) > weightOf(known)) losses.set(placeOf(loss.path), loss)
  }
  try {
    for (const loss of searchLosses(wide, narrow, type)) add(loss)
  } catch (error) {
    add({ status: 'suspected', path: [], demand: whyStopped(error) })
  }
  return [...losses.values()]
}

/** A value that is absent or of another type fails any reader, so nothing else at its place may hide it. */
export function isStructural(loss: Loss): boolean {
  return loss.status === 'proved' && (loss.kind === 'missing' || loss.kind === 'type')
}

function weightOf(loss: Loss): number {
  return Number(loss.status === 'proved') + Number(isStructural(loss))
}

/** The properties that were dropped, added or deprecated, where no proved loss says so already. */
export function propertiesBetween(before: unknown, after: unknown, losses: Loss[]): PropertyChange[] {
  const told = new Set(losses.filter(({ status }) => status === 'proved').map(({ path }) => placeOf(path)))
  const isTold = (path: Path): boolean =>
    told.has(placeOf(path)) || (path.length > 0 && isTold(path.slice(0, -1)))
  try {
    return propertyChanges(readRule(before), readRule(after)).filter(({ path }) => !isTold(path))
  } catch (error) {
    // lossesBetween says that such schemas cannot be compared.
    if (error instanceof RangeError) return []
    throw error
  }
}

/** The reason, if the error is a schema's fault. Any other is thrown again. */
export function whyStopped(error: unknown): string {
  if (error instanceof OutOfSteps) return 'the schemas have too many combinations to compare in full'
  if (error instanceof PatternTimeout) return 'a pattern takes too long to test'
  if (error instanceof RangeError) return 'references go round in a circle, or nest too deeply'
  if (error instanceof SyntaxError) return 'a pattern is no regular expression'
  throw error
}

/** Each round finds a value, blames the rules that it breaks and waives them, until no value is left. */
function* searchLosses(wide: unknown, narrow: unknown, type?: 'object'): Iterable<Loss> {
  const [source, target] = [readRule(wide, true), readRule(narrow)]
  const claims = [keeps(readRule({ type })), keeps(source), breaks(target)]
  const budget: StepBudget = { steps: maxSteps }
  let rounds = 0
  for (const inventsNames of [false, true]) {
    while (true) {
      if (++rounds > maxRounds) throw new OutOfSteps()
      const answer = new WitnessSearch(budget, inventsNames).solve(claims)
      if (answer.kind === 'none') break
      if (answer.kind === 'doubt') {
        const { rule, path } = answer.suspect ?? { rule: target, path: [] }
        yield { status: 'suspected', path, demand: demandOf(rule) || 'no value could be built' }
        waive(rule)
        continue
      }
      const witness = answer.value
      const [before, after] = [judge(wide, witness), judge(narrow, witness)]
      const violations = violationsOf(target, witness)
      const lossOf = ({ path, kind, demand }: RuleViolation): Loss => {
        if (inventsNames) return { status: 'closed', path: declaredPart(source, path), demand }
        if (before !== 'valid' || after !== 'invalid') return { status: 'suspected', path, demand }
        return { status: 'proved', path, kind, demand, witness }
      }
      // Waiving a rule in one branch of `oneOf` can make branches overlap that do not in the real schema.
      if (after !== 'valid' || rounds === 1) yield* violations.map(lossOf)
      for (const violation of violations) violation.waive(inventsNames)
    }
  }
}

function judge(schema: unknown, value: unknown): 'valid' | 'invalid' | 'undecided' {
  const validator = compileSchema(schema ?? true)
  return validator.ok ? validator.judge(value) : 'undecided'
}
