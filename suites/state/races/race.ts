import { setTimeout as sleep } from 'node:timers/promises'
import type { Survey, Write } from '../../../harness/inference/read-backs/index.ts'
import { findBreakage, reportBreakage } from '../breakage.ts'
import type { StateContext } from '../context.ts'
import { evidenceOf, failureFinding, lossFinding } from './findings.ts'
import { type Experiment, failedInternally, type Played, playRound } from './rounds.ts'

/** `unfit`: even one after another the writes do not all show, as with a setter, so a race proves nothing. */
export type Result = 'held' | 'unfit' | 'reported'

/** The small burst fits a short list and makes a short reproduction. The large one catches rarer races. */
const burstSizes = [3, 16]
const attempts = 4

interface Race {
  context: StateContext
  writer: Survey
  play(size: number, how: 'in-turn' | 'at-once', awaited?: string[]): Promise<Played>
}

/** The readers that showed every write of a round that had enough of them. */
function keepers(readers: readonly string[], { acknowledged, losses }: Played): string[] {
  return acknowledged.length < 2 ? [] : readers.filter((reader) => !losses.has(reader))
}

export async function race(context: StateContext, writer: Survey, experiment: Experiment): Promise<Result> {
  const play: Race['play'] = (size, how, awaited = []) =>
    playRound(context, writer, experiment.prepare(size), how, awaited)
  const fit = experiment.readers.length > 0 ? keepers(experiment.readers, await play(2, 'in-turn')) : []
  if (fit.length === 0) return 'unfit'
  let result: Result = 'unfit'
  for (const size of burstSizes) {
    const burst = await play(size, 'at-once')
    const suspects = fit.filter((reader) => burst.losses.has(reader))
    const isClean = suspects.length === 0 && !burst.writes.some(failedInternally)
    const outcome = isClean ? 'held' : await investigate({ context, writer, play }, burst, suspects)
    if (outcome === 'unfit' && suspects.length === fit.length) return result
    context.count(burst.writes.length, writer.skill.name)
    if (outcome === 'reported') return outcome
    result = 'held'
  }
  return result
}

/**
 * A loss counts only if it happens again between two rounds in which as many writes, sent in turn, all survive.
 * A list that is capped, paged or full fails one of those.
 */
async function investigate(
  { context, writer, play }: Race,
  first: Played,
  readers: string[],
): Promise<Result> {
  const size = first.writes.length
  if (await brokeStore(context, writer, first)) return 'reported'
  const started = performance.now()
  const control = await play(size, 'in-turn')
  // A queue of slow writes may pass the deadline with nothing wrong.
  const isQuick = performance.now() - started < context.library.deadlineMs(writer.skill) / 4
  const failsUnfairly = (write: Write): boolean =>
    control.acknowledged.length === size &&
    failedInternally(write) &&
    (isQuick || write.outcome.kind !== 'timed-out')
  const suspects = keepers(readers, control)
  if (suspects.length === 0 && !first.writes.some(failsUnfairly)) return 'unfit'

  for (let attempt = 0; attempt < attempts; attempt++) {
    // A capped list that is sorted by whole seconds hides what is written late in a busy one.
    if (suspects.length > 0) await sleep(1000 - (Date.now() % 1000))
    const burst = await play(size, 'at-once', suspects)
    const losers = suspects.filter((reader) => burst.losses.has(reader))
    const failure = burst.writes.find(failsUnfairly)
    if (losers.length === 0 && !failure) continue
    if (await brokeStore(context, writer, burst)) return 'reported'
    const again = await play(size, 'in-turn')
    const [reader] = keepers(losers, again)
    if (reader !== undefined) context.report(lossFinding(burst, reader))
    else if (failure && again.acknowledged.length === size) context.report(failureFinding(burst, failure))
    else return 'unfit'
    return 'reported'
  }
  return 'held'
}

async function brokeStore(context: StateContext, writer: Survey, burst: Played): Promise<boolean> {
  const anyFailed = [...burst.losses.values()].some(({ answer }) => answer.kind !== 'ok')
  const broken = anyFailed ? await findBreakage(context, writer) : undefined
  if (!broken) return false
  const cause = `${burst.writes.length} writes sent at once`
  await reportBreakage(context, writer, broken, { ...evidenceOf(burst), place: 'at once', cause })
  return true
}
