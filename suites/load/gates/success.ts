import { clip, plural } from '../../../harness/evidence/text.ts'
import { blamesResources } from '../../../harness/lexicon/failures.ts'
import { wasRefused } from '../../../harness/oracle/classifier.ts'
import type { LoadContext } from '../codes.ts'
import { formatShare } from '../format.ts'
import { whyNotRepeatable } from '../mix/rehearse.ts'
import { commonestCause, sumOf, type Cause, type Cell } from '../traffic/tally.ts'
import { violationsOf, violationOf, hasEnoughCalls, subjectOf, type Violation, type Gate } from './blame.ts'

export const successGate: Gate = {
  calls: (cell) => cell.counts.calls,
  bad: (cell) => cell.counts.failed,
  allowedShare: (cell) => 1 - cell.limits.successRate,
}

/** A quota, a stock or a capped store that our own writes used up refuses at rest too, and is right to. */
async function isUsedUp({ task, example: { outcome } }: Cause): Promise<boolean> {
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
async function excuseUsedUp(context: LoadContext, cell: Cell): Promise<void> {
  const cause = commonestCause([cell])
  const succeeded = cell.counts.calls - cell.counts.failed
  // Once a thing is used up every call is refused, so what succeeded since the first refusal was already in flight.
  if (!cause || succeeded - cause.successesBefore > context.settings.load.users || !(await isUsedUp(cause)))
    return
  const { call, outcome } = cause.example
  context.report({
    code: 'used-up-by-load',
    skill: cell.skill,
    message: `${cell.skill} succeeded ${plural(succeeded, 'time')} and has refused ever since, at rest too.`,
    input: call.args,
    observed: clip(outcome.text, 500),
  })
  cell.counts.calls -= cause.count
  cell.counts.failed -= cause.count
  cell.causes.delete(cause.wording)
}

export function describeFailures({ cells }: Violation): string {
  const [calls, failed] = [sumOf(cells, successGate.calls), sumOf(cells, successGate.bad)]
  const limit = Math.min(...cells.map((cell) => cell.limits.successRate))
  return `${failed.toLocaleString('en-US')} of ${plural(calls, 'call')} failed, so ${formatShare(1 - failed / calls)} succeeded where ${formatShare(limit)} must`
}

/**
 * When most users wait in vain, the library has stopped for good, as with a pool that is never given back. The
 * rate can miss that: however many calls went well before, each user can lose only one.
 */
function stallIn(context: LoadContext, cells: Cell[]): Violation[] {
  const hangsIn = (cell: Cell): number =>
    sumOf([...cell.causes.values()], (cause) =>
      cause.example.outcome.kind === 'timed-out' ? cause.count : 0,
    )
  return sumOf(cells, hangsIn) < context.settings.load.users / 2
    ? []
    : [violationOf(cells.filter(hangsIn), cells)]
}

export async function judgeSuccess(context: LoadContext, cells: Cell[], anyWrites: boolean): Promise<void> {
  if (anyWrites) for (const cell of cells) await excuseUsedUp(context, cell)
  const violations = violationsOf(successGate, cells)
  for (const violation of violations.length > 0 ? violations : stallIn(context, cells)) {
    const what = violations.length > 0 ? describeFailures(violation) : 'the library stopped answering'
    const { example, count } = commonestCause(violation.cells) as Cause
    context.report({
      code: 'low-success-rate',
      skill: violation.skill,
      place: violation.place,
      message: `Under load on ${subjectOf(violation)}, ${what}. The commonest failure (${example.call.skill}, ${example.outcome.kind}) came ${plural(count, 'time')}.`,
      input: example.call.args,
      observed: clip(example.outcome.text, 500),
    })
  }
  if (!hasEnoughCalls(successGate, cells)) {
    const { successRate } = context.settings.load
    context.inconclusive(
      `${plural(sumOf(cells, successGate.calls), 'call')} are too few to show a success rate of ${formatShare(successRate)}. Run for longer with --duration.`,
    )
  }
}
