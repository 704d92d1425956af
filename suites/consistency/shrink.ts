import type { SkillInputs } from '../../harness/core/inputs.ts'

/** Simplifies valid arguments for as long as `retry` shows the same defect, in at most `budget` tries. */
export async function shrink<Found extends { args: unknown }>(
  found: Found,
  inputs: SkillInputs,
  budget: number,
  retry: (args: unknown) => Promise<Found | undefined>,
): Promise<Found> {
  for (const args of inputs.simpler(found.args)) {
    if (!inputs.isValid(args)) continue
    if (budget-- <= 0) break
    const smaller = await retry(args)
    if (smaller) return shrink(smaller, inputs, budget, retry)
  }
  return found
}
