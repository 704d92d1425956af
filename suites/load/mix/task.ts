import type { Transport } from '../../../harness/cases/transports.ts'
import { playCase } from '../../../harness/cases/index.ts'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'

export interface Sample {
  call: Call
  outcome: Outcome
  succeeded: boolean
  durationMs: number
}

/** One item of the mix: a call, or a case of several, that can be sent over and over through one transport. */
export interface Task {
  transport: Transport
  skills: string[]
  weight: number
  writes: boolean
  /** It writes, or refers to something that this run wrote, so the load itself can use up what it needs. */
  exhaustible: boolean
  /** Its arguments are new each time, and what they refer to is made anew first. */
  renews: boolean
  /** Copies of it would get in each other's way, so they take turns. */
  takesTurns: boolean
  /** The arguments that it sends in turn, if it is a single call and they stay the same. */
  repeated: JsonObject[]
  play(): Promise<Sample[]>
}

export const allSucceeded = (samples: Sample[]): boolean => samples.every((sample) => sample.succeeded)

export async function sendTimed(transport: Transport, call: Call): Promise<Sample> {
  const start = performance.now()
  const outcome = await transport.call(call)
  return { call, outcome, succeeded: succeeded(outcome), durationMs: performance.now() - start }
}

/** Only how each step ends is judged: what an answer holds changes as other users write. */
export function casePlayer(transport: Transport, { steps }: Case): Task['play'] {
  const endings = {
    steps: steps.map((step) => ({ ...step, expect: { outcome: step.expect?.outcome ?? 'ok' } })),
  }
  return async () => {
    const samples: Sample[] = []
    const played = await playCase(endings, async (call) => {
      const sample = await sendTimed(transport, call)
      samples.push(sample)
      return sample.outcome
    })
    return samples.map((sample, at) => ({
      ...sample,
      succeeded:
        sample.outcome.kind !== 'withheld' &&
        played[at]?.unmet === undefined &&
        (sample.succeeded || sample.outcome.kind !== 'ok'),
    }))
  }
}
