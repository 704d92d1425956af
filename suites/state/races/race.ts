import type { Survey, Write } from '../../../harness/pairs/index.ts'
import { findBreakage, reportBreakage } from '../breakage.ts'
import type { Study } from '../study.ts'
import { evidenceOf, failureFinding, lossFinding } from './findings.ts'
import { type Experiment, failedInternally, type Played, playRound } from './rounds.ts'

/** `unfit`: even one after another the writes do not all show, as with a setter, so a race proves nothing. */
export type Result = 'held' | 'unfit' | 'reported'

const burstSize = 16
const smallestBurst = 3
const attempts = 4

/**
 * Sends writes at once. A loss counts only between two rounds in which as many writes, sent in turn, all
 * survive: a list that is capped, paged or full fails one of those.
 */
export async function race(study: Study, writer: Survey, experiment: Experiment): Promise<Result> {
  const play = (size: number, how: 'in-turn' | 'at-once', awaited: string[] = []): Promise<Played> =>
    playRound(study, writer, experiment.prepare(size), how, awaited)
  const keepers = (readers: string[], { acknowledged, losses }: Played): string[] =>
    acknowledged.length < 2 ? [] : readers.filter((reader) => !losses.has(reader))

  if (experiment.readers.length === 0) return 'unfit'
  const fit = keepers(experiment.readers, await play(2, 'in-turn'))
  if (fit.length === 0) return 'unfit'
  const first = await play(burstSize, 'at-once')
  study.count(first.writes.length, writer.skill.name)
  let suspects = fit.filter((reader) => first.losses.has(reader))
  const failed = first.writes.some(failedInternally)
  if (suspects.length === 0 && !failed) return 'held'

  let last = first
  for (const size of [smallestBurst, burstSize]) {
    if (await brokeStore(study, writer, last)) return 'reported'
    const started = performance.now()
    const control = await play(size, 'in-turn')
    // A queue of slow writes may pass the deadline with nothing wrong.
    const isQuick = performance.now() - started < study.library.deadlineMs(writer.skill) / 4
    const counts = (write: Write): boolean =>
      failedInternally(write) && (isQuick || write.outcome.kind !== 'timed-out')
    const watchFailures = failed && control.acknowledged.length === size
    suspects = keepers(suspects, control)
    for (let attempt = 0; attempt < attempts && (suspects.length > 0 || watchFailures); attempt++) {
      last = await play(size, 'at-once', suspects)
      const losers = suspects.filter((reader) => last.losses.has(reader))
      const failure = watchFailures ? last.writes.find(counts) : undefined
      if (losers.length === 0 && !failure) continue
      if (await brokeStore(study, writer, last)) return 'reported'
      const again = await play(size, 'in-turn')
      const [reader] = keepers(losers, again)
      if (reader !== undefined) study.report(lossFinding(last, reader))
      else if (failure && again.acknowledged.length === size) study.report(failureFinding(last, failure))
      else break
      return 'reported'
    }
  }
  return 'held'
}

async function brokeStore(study: Study, writer: Survey, burst: Played): Promise<boolean> {
  const anyFailed = [...burst.losses.values()].some(({ answer }) => answer.kind !== 'ok')
  const broken = anyFailed ? await findBreakage(study, writer) : undefined
  if (!broken) return false
  const cause = `${burst.writes.length} writes sent at once`
  await reportBreakage(study, writer, broken, { ...evidenceOf(burst), place: 'at once', cause })
  return true
}
