import type { SkillInputs } from '../../harness/core/inputs.ts'
import { shrinkSequence, type Fails } from '../../harness/sequence/index.ts'

/** Simplifies valid arguments for as long as `retry` shows the same defect, in at most `maxRuns` tries. */
export async function shrink<Found extends { args: unknown }>(
  found: Found,
  inputs: SkillInputs,
  maxRuns: number,
  retry: (args: unknown) => Promise<Found | undefined>,
): Promise<Found> {
  let smallest = found
  // A try goes to several sides, so it is made where it is judged.
  const fails: Fails = async (_, [step]) => {
    const again = await retry(step?.args)
    smallest = again ?? smallest
    return again !== undefined
  }
  function* simpler(_skill: string, args: unknown): Iterable<unknown> {
    for (const candidate of inputs.simpler(args)) if (inputs.isValid(candidate)) yield candidate
  }
  const start = { sequence: [{ skill: '', args: found.args }], results: [] }
  await shrinkSequence(async () => [], start, fails, { simpler, maxRuns })
  return smallest
}
