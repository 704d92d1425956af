import { setTimeout as sleep } from 'node:timers/promises'
import { type Outcome, type Call } from '../../../harness/core/call.ts'
import { type Draft, send, type Survey, type Write } from '../../../harness/inference/read-backs/index.ts'
import { fileError } from '../../../harness/lexicon/runtimes.ts'
import { isMalfunction, isBusy, acknowledges } from '../../../harness/oracle/classifier.ts'
import { eventually } from '../eventually.ts'
import type { StateContext } from '../context.ts'

export interface Loss {
  missing: number
  /** One read that falls short, and its answer. */
  call: Call | undefined
  answer: Outcome
}

/** Some writes, and how to tell which of them had no effect. */
export interface Round {
  drafts: Draft[]
  /** What each reader, by name, misses of the acknowledged writes. One that misses nothing is left out. */
  losses(acknowledged: Write[]): Promise<Map<string, Loss>>
}

export interface Experiment {
  readers: string[]
  prepare(size: number): Promise<Round>
}

export interface Played {
  writes: Write[]
  acknowledged: Write[]
  losses: Map<string, Loss>
}

/** Writes in turn are this far apart, so that ids made from the clock differ. */
const paceMs = 2

export function failedInternally({ outcome }: Write): boolean {
  return (
    outcome.kind === 'timed-out' ||
    isMalfunction(outcome) ||
    (outcome.kind !== 'ok' && !isBusy(outcome) && fileError.test(outcome.text))
  )
}

/** Waits for the `awaited` readers to catch up before it counts their losses. */
export async function playRound(
  context: StateContext,
  writer: Survey,
  preparing: Promise<Round>,
  how: 'in-turn' | 'at-once',
  awaited: readonly string[],
): Promise<Played> {
  const round = await preparing
  const writes: Write[] = []
  if (how === 'at-once') {
    const outcomes = await context.library.callAtOnce(round.drafts.map(({ call }) => call))
    writes.push(...round.drafts.map((draft, at) => ({ ...draft, outcome: outcomes[at] as Outcome })))
  } else {
    for (const draft of round.drafts) {
      if (writes.length > 0) await sleep(paceMs)
      writes.push(await send(context, draft))
    }
  }
  const acknowledged = writes.filter(({ outcome }) => acknowledges(outcome, writer.first.outcome))
  // After a restart, a store in memory is empty through no fault of these writes.
  const restarted = writes.some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')
  const losses = await eventually(
    async () => (restarted ? new Map<string, Loss>() : round.losses(acknowledged)),
    (seen) => awaited.reduce((sum, reader) => sum + (seen.get(reader)?.missing ?? 0), 0),
  )
  return { writes, acknowledged, losses }
}

/** `count` of something, less those that could not be made. */
export async function several<Item>(count: number, make: () => Promise<Item | undefined>): Promise<Item[]> {
  const items: (Item | undefined)[] = []
  while (items.length < count) items.push(await make())
  return items.filter((item) => item !== undefined)
}
