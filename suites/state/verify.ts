import { valueAt, withValueAt } from '../../harness/core/json.ts'
import type { Sequence } from '../../harness/core/sequence.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { confirmSequence, type Counterexample, shrinkSequence } from '../../harness/sequence/index.ts'
import type { Failure, StateContext } from './context.ts'
import { TestCase } from './test-case.ts'

/** Makes records of its own, acts on them, and says what went wrong. */
export type Property = (test: TestCase) => Promise<Failure | Failure[] | undefined>

interface Run {
  test: TestCase
  failures: Failure[]
}

const maxShrinkRuns = 10

const signatureOf = ({ failures }: Run): string =>
  failures.map(({ code, skill, place, severity }) => [code, skill, place, severity]).join()

/** The arguments without one of the optional fields that a run has put a marker into. */
function fillersLeftOut({ writes }: TestCase, skill: string, args: unknown): unknown[] {
  const fields = writes.flatMap(({ call, marks }) =>
    call.skill === skill && marks.size > 1 ? [...marks.keys()] : [],
  )
  const fillers = distinct(fields, ({ path }) => path).filter(
    ({ path, required }) => !required && path.length === 1 && valueAt(args, path) !== undefined,
  )
  const without = (some: typeof fillers): unknown =>
    some.reduce((rest, { path }) => withValueAt(rest, path, undefined), args)
  return [...(fillers.length > 2 ? [without(fillers)] : []), ...fillers.map((field) => without([field]))]
}

/**
 * Reports the property's failures with their smallest sequence, if it fails twice more on new records, the last time
 * patiently. What needs luck, as a race does, must fail once more within so many `tries`.
 */
export async function verify(context: StateContext, property: Property, tries?: number): Promise<Failure[]> {
  const run = async (plan: Sequence, isPatient = false): Promise<Run> => {
    const test = new TestCase(context, plan, isPatient)
    return {
      test,
      failures: [(await property(test)) ?? []].flat().map((failure) => test.withEvidence(failure)),
    }
  }
  const fails = ({ failures }: Run): boolean => failures.length > 0
  if (!(await confirmSequence(run, [], fails, tries ? 1 : 2))) return []
  let found: Counterexample<Run> | undefined
  for (let tried = 0; !found && tried < (tries ?? 1); tried++)
    found = await confirmSequence((plan) => run(plan, true), [], fails, 1)
  if (!found) return []

  let { results } = found
  const { test } = results
  // Each run of a hang or a crash costs a deadline or a restart.
  const isCostly = test.writes.some(
    ({ outcome }) => outcome.kind === 'timed-out' || outcome.kind === 'crashed',
  )
  const signature = signatureOf(results)
  try {
    ;({ results } = await shrinkSequence(
      run,
      { sequence: test.sequence, results },
      (again) => signatureOf(again) === signature,
      {
        simpler: (skill, args) => fillersLeftOut(test, skill, args),
        maxRuns: isCostly ? 0 : maxShrinkRuns,
      },
    ))
  } finally {
    // Shrinking may end in a broken store.
    results.failures.forEach(context.report)
  }
  return results.failures
}

/** One defect may fail several properties, so the first error ends the list. */
export async function verifyUntilError(
  context: StateContext,
  properties: readonly Property[],
): Promise<void> {
  for (const property of properties)
    if ((await verify(context, property)).some(({ severity }) => severity !== 'warning')) return
}
