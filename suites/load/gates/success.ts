import { sumOf } from '../../../harness/evidence/groups.ts'
import { clip, plural } from '../../../harness/evidence/text.ts'
import { blamesResources } from '../../../harness/lexicon/failures.ts'
import { wasRefused } from '../../../harness/oracle/classifier.ts'
import type { LoadContext } from '../codes.ts'
import { formatShare } from '../format.ts'
import { whyNotRepeatable } from '../mix/rehearse.ts'
import type { Task } from '../mix/task.ts'
import { commonestFailure, type FailureBucket, type Cell } from '../traffic/tally.ts'
import {
  overrunsOf,
  overrunOf,
  hasEnoughCalls,
  subjectOf,
  type Overrun,
  type Threshold,
} from './thresholds.ts'

export const successThreshold: Threshold = {
  calls: (cell) => cell.counts.calls,
  bad: (cell) => cell.counts.failed,
  allowedShare: (cell) => 1 - cell.limits.successRate,
}

/** A quota, a stock or a capped store that our own writes used up refuses at rest too, and is right to. */
async function isUsedUp({ task, example: { outcome } }: FailureBucket): Promise<boolean> {
  if (
    !task.exhaustible ||
    outcome.kind === 'threw' ||
    !wasRefused(outcome) ||
    blamesResources.test(outcome.text)
  )
    return false
  return (await whyNotRepeatable(task.play, 1)) !== undefined
}

/** Takes the refusals that the load brought on itself out of the cell. */
async function discountUsedUp(context: LoadContext, cell: Cell): Promise<void> {
  const bucket = commonestFailure([cell])
  const succeeded = cell.counts.calls - cell.counts.failed
  // Once a thing is used up every call is refused, so what succeeded since the first refusal was already in flight.
  if (
    !bucket ||
    succeeded - bucket.successesBefore > context.settings.load.users ||
    !(await isUsedUp(bucket))
  )
    return
  const { call, outcome } = bucket.example
  context.report({
    code: 'used-up-by-load',
    skill: cell.skill,
    message: `${cell.skill} succeeded ${plural(succeeded, 'time')} and has refused ever since, at rest too.`,
    input: call.args,
    observed: clip(outcome.text, 500),
  })
  cell.counts.calls -= bucket.count
  cell.counts.failed -= bucket.count
  cell.failures.delete(bucket.wording)
}

export function describeFailures({ cells }: Overrun): string {
  const [calls, failed] = [sumOf(cells, successThreshold.calls), sumOf(cells, successThreshold.bad)]
  const limit = Math.min(...cells.map((cell) => cell.limits.successRate))
  return `${failed.toLocaleString('en-US')} of ${plural(calls, 'call')} failed, so ${formatShare(1 - failed / calls)} succeeded where ${formatShare(limit)} must`
}

/**
 * When most users wait in vain, the library has stopped for good, as with a pool that is never given back. The
 * rate can miss that: however many calls went well before, each user can lose only one.
 */
function stallIn(context: LoadContext, cells: Cell[]): Overrun[] {
  const hangsIn = (cell: Cell): number =>
    sumOf([...cell.failures.values()], (bucket) =>
      bucket.example.outcome.kind === 'timed-out' ? bucket.count : 0,
    )
  return sumOf(cells, hangsIn) < context.settings.load.users / 2
    ? []
    : [overrunOf(cells.filter(hangsIn), cells)]
}

export async function judgeSuccess(context: LoadContext, cells: Cell[], tasks: Task[]): Promise<void> {
  if (tasks.some((task) => task.writes)) for (const cell of cells) await discountUsedUp(context, cell)
  const overruns = overrunsOf(successThreshold, cells)
  for (const overrun of overruns.length > 0 ? overruns : stallIn(context, cells)) {
    const what = overruns.length > 0 ? describeFailures(overrun) : 'the library stopped answering'
    const { example, count } = commonestFailure(overrun.cells) as FailureBucket
    context.report({
      code: 'low-success-rate',
      skill: overrun.skill,
      place: overrun.place,
      message: `Under load on ${subjectOf(overrun)}, ${what}. The commonest failure (${example.call.skill}, ${example.outcome.kind}) came ${plural(count, 'time')}.`,
      input: example.call.args,
      observed: clip(example.outcome.text, 500),
    })
  }
  if (!hasEnoughCalls(successThreshold, cells)) {
    const { successRate } = context.settings.load
    context.inconclusive(
      `${plural(sumOf(cells, successThreshold.calls), 'call')} are too few to show a success rate of ${formatShare(successRate)}. Run for longer with --duration.`,
    )
  }
}
