import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Call, Outcome } from '../core/call.ts'
import type { Library } from '../core/library.ts'
import type { Sequence, SequenceStep, StepResult } from '../core/sequence.ts'
import { mayWrite } from '../core/skill.ts'
import { liesInScratch } from '../system/scratch.ts'
import { resolveStep } from './references.ts'

/** The library itself, a platform, or something that watches each call. */
export interface Transport {
  call(call: Call): Promise<Outcome>
  callAtOnce?(calls: readonly Call[]): Promise<Outcome[]>
}

/** If something is in the way, the call meets that instead. */
export function placeFiles({ files = [] }: SequenceStep): void {
  for (const { path, text, base64, replaces } of files) {
    if (!liesInScratch(path)) continue
    const content = base64 === undefined ? text : Buffer.from(base64, 'base64')
    try {
      if (replaces) rmSync(path, { force: true })
      mkdirSync(content === undefined ? path : dirname(path), { recursive: true })
      if (content !== undefined) writeFileSync(path, content)
    } catch {}
  }
}

/** Sends every step, whatever the earlier ones answered, on the state as it is. */
export async function runSequence(transport: Transport, sequence: Sequence): Promise<StepResult[]> {
  const results: StepResult[] = []
  while (results.length < sequence.length) {
    let end = results.length + 1
    while (sequence[end]?.parallel) end++
    sequence.slice(results.length, end).forEach(placeFiles)
    const group = sequence.slice(results.length, end).map((step) => resolveStep(step, results))
    const calls = group.map(({ call }) => call)
    const outcomes = await (calls.length > 1 && transport.callAtOnce
      ? transport.callAtOnce(calls)
      : Promise.all(calls.map((call) => transport.call(call))))
    results.push(...group.map((resolved, at) => ({ ...resolved, outcome: outcomes[at]! })))
  }
  return results
}

/** Makes the calls. One that also judges them may give its verdict in place of their results. */
export type Runner<Results = StepResult[]> = (sequence: Sequence) => Promise<Results>

/**
 * Runs each sequence on a fresh state. A reset costs a restart, so none is made after a sequence of read-only
 * skills. Nothing else may write to the library between two of its runs.
 */
export function freshRunner(
  context: { library: Library; reset(): Promise<void> },
  transport: Transport = context.library,
): Runner {
  let isFresh = false
  return async (sequence) => {
    if (!isFresh) await context.reset()
    isFresh = !sequence
      .map(({ skill }) => context.library.skill(skill))
      .some((skill) => skill && mayWrite(skill))
    return runSequence(transport, sequence)
  }
}
