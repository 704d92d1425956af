import type { Call } from '../core/call.ts'
import type { SkillInputs } from '../core/inputs.ts'
import type { Sequence, StepResult } from '../core/sequence.ts'
import { pickSteps } from './edit.ts'
import { withArguments } from './references.ts'
import type { Runner } from './run.ts'

/** Whether a run shows the failure that is being looked for. */
export type Fails<Results = StepResult[]> = (
  results: Results,
  sequence: Sequence,
) => boolean | Promise<boolean>

export interface Counterexample<Results = StepResult[]> {
  sequence: Sequence
  results: Results
}

/** The last of `times` runs, if every one of them fails. */
export async function confirmSequence<Results = StepResult[]>(
  run: Runner<Results>,
  sequence: Sequence,
  fails: Fails<Results>,
  times = 2,
): Promise<Counterexample<Results> | undefined> {
  const results = await run(sequence)
  if (!(await fails(results, sequence))) return undefined
  return times > 1 ? confirmSequence(run, sequence, fails, times - 1) : { sequence, results }
}

export interface ShrinkOptions {
  /** Simpler arguments for a skill, boldest first. Without it, only steps are dropped. */
  simpler?(skill: string, args: unknown): Iterable<unknown>
  /** 40 by default. */
  maxRuns?: number
}

/** The smallest sequence found that still fails. Its last step stays, as that is the one that is judged. */
export async function shrinkSequence<Results = StepResult[]>(
  run: Runner<Results>,
  start: Counterexample<Results>,
  fails: Fails<Results>,
  { simpler, maxRuns = 40 }: ShrinkOptions = {},
): Promise<Counterexample<Results>> {
  let best = start
  let runs = 0
  const improves = async (sequence: Sequence): Promise<boolean> => {
    if (runs++ >= maxRuns) return false
    const found = await confirmSequence(run, sequence, fails, 1)
    best = found ?? best
    return found !== undefined
  }

  for (let size = best.sequence.length - 1; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = best.sequence.length - 1; end > 0; end -= size) {
      const kept = [...best.sequence.keys()].filter((index) => index < end - size || index >= end)
      await improves(pickSteps(best.sequence, kept))
    }
  }

  const simplify = async (index: number): Promise<boolean> => {
    const step = best.sequence[index]!
    for (const args of simpler?.(step.skill, step.args) ?? []) {
      if (runs >= maxRuns) break
      if (await improves(best.sequence.with(index, withArguments(step, args)))) return true
    }
    return false
  }
  for (let index = best.sequence.length - 1; index >= 0; index--) while (await simplify(index));
  return best
}

/** The verdict of `retry` on the simplest valid arguments for which it still gives one. */
export async function shrinkCall<Found>(
  call: Call,
  found: Found,
  retry: (args: unknown) => Promise<Found | undefined>,
  { inputs, maxRuns }: { inputs: SkillInputs; maxRuns: number },
): Promise<Found> {
  function* simpler(_skill: string, args: unknown): Iterable<unknown> {
    for (const candidate of inputs.simpler(args)) if (inputs.isValid(candidate)) yield candidate
  }
  const start = { sequence: [call], results: found }
  const { results } = await shrinkSequence(([step]) => retry(step?.args), start, Boolean, {
    simpler,
    maxRuns,
  })
  return results ?? found
}
