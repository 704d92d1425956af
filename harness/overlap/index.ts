import type { Call, Outcome } from '../core/call.ts'
import type { FindingDraft } from '../core/finding.ts'
import { placeOf } from '../core/json.ts'
import type { SuiteContext } from '../core/suite.ts'
import { preview } from '../evidence/text.ts'
import { runSequence, type Transport } from '../sequence/index.ts'
import type { AloneRead } from './alone.ts'
import { repeatAlone } from './reads.ts'

export type { AloneRead } from './alone.ts'
export { argumentsToOverlap, readAlone, repeatAlone } from './reads.ts'

/** Long enough for each call to have begun before the first gets its upstream's answer. */
const upstreamDelayMs = 25
const copies = 2
const confirmingRounds = 4

export interface OverlappedAnswer {
  read: AloneRead
  outcome: Outcome
}

/** An answer that is not the one which its read gets alone. With an `owner`, it holds that read's data. */
export interface WrongAnswer extends OverlappedAnswer {
  owner?: AloneRead
}

export function crossedAmong(
  answers: readonly OverlappedAnswer[],
  reads: readonly AloneRead[],
): WrongAnswer | undefined {
  return answers
    .map((seen) => ({ ...seen, owner: seen.read.ownerOfDataIn(seen.outcome, reads) }))
    .find(({ owner }) => owner)
}

const changedAmong = (answers: readonly OverlappedAnswer[]): OverlappedAnswer | undefined =>
  answers.find(({ read, outcome }) => read.differencesIn(outcome).length > 0)

/** Sends reads that have different answers at once, and holds each to its answer alone. */
export async function overlapReads(
  { instruments, count }: SuiteContext,
  transport: Transport,
  reads: readonly AloneRead[],
): Promise<WrongAnswer | undefined> {
  const group = Array.from({ length: copies }, () => reads).flat()
  const sequence = group.map(({ call }) => ({ ...call, parallel: true as const }))
  const round = async (): Promise<OverlappedAnswer[]> => {
    const { result } = await instruments.upstreams.record(() => runSequence(transport, sequence), {
      delayMs: upstreamDelayMs,
    })
    count(result.filter(({ outcome }) => outcome.kind !== 'withheld').length, reads[0]?.call.skill)
    return result.map(({ outcome }, at) => ({ read: group[at]!, outcome }))
  }
  const first = await round()
  if (!changedAmong(first)) return undefined
  // With the same delay, or a measured time would seem to come from the overlap.
  const control = (): Promise<unknown> =>
    instruments.upstreams.record(() => repeatAlone(transport, reads), { delayMs: upstreamDelayMs })
  await control()
  if (!crossedAmong(first, reads) && !changedAmong(first)) return undefined
  const rounds = [first]
  const repeated = (
    find: (seen: OverlappedAnswer[]) => WrongAnswer | undefined,
    times = 2,
  ): WrongAnswer | undefined => rounds.flatMap((seen) => find(seen) ?? [])[times - 1]
  const crossed = (): WrongAnswer | undefined => repeated((seen) => crossedAmong(seen, reads))
  while (rounds.length <= confirmingRounds && !crossed()) rounds.push(await round())
  await control()
  return crossed() ?? repeated(changedAmong, rounds.length)
}

/** `occasion` opens the message: "When reads overlap". */
export function describeWrongAnswer(
  { read, outcome, owner }: WrongAnswer,
  occasion: string,
): Omit<FindingDraft, 'code'> {
  const place = placeOf(read.differencesIn(outcome)[0]?.path ?? [])
  const together: Call[] = owner ? [read.call, owner.call] : [read.call, read.call]
  return {
    skill: read.call.skill,
    severity: owner ? undefined : 'warning',
    message: owner
      ? `${occasion}, the answer to ${preview(read.call.args)} holds data from the answer to ${preview(owner.call.args)}.`
      : `${occasion}, ${place ? `"${place}" in the answer` : 'the answer'} is not what it is alone.`,
    input: read.call.args,
    diff: [
      { label: 'alone', text: read.first.text },
      { label: 'beside other calls', text: outcome.text },
    ],
    reproduction: { together },
  }
}
