import { plural } from '../../../harness/evidence/text.ts'
import type { Summary } from '../../../loadtests/plan.ts'
import type { LoadContext } from '../codes.ts'
import type { Traffic } from '../traffic/drive.ts'

/** Says so when the library got less load than was asked for. */
export function judgeGenerator(
  context: LoadContext,
  { tally, elapsedMs, retired }: Traffic,
  summary: Summary,
): void {
  const { users, rate, successRate } = context.settings.load
  const tolerated = summary.requests * (1 - successRate)
  if (summary.unanswered > tolerated) {
    context.inconclusive(
      `k6 got no answer to ${plural(summary.unanswered, 'request')} of ${summary.requests}.`,
    )
  }
  if (summary.dropped > summary.requests / 100) {
    context.inconclusive(
      `k6 had no free user for ${plural(summary.dropped, 'request')}, so ${rate} a second was not held.`,
    )
  }

  // Little's law gives the mean number of calls that were inside the library.
  const inside = tally.total.busyMs / elapsedMs
  if (rate === undefined && inside < users / 2) {
    context.show({
      kind: 'note',
      text: `The generator was the bottleneck: on average ${Math.round(inside)} of ${users} users were waiting for the library, and the rest for k6 or skillgate. The library can take more calls a second than this run shows.`,
    })
  }

  for (const [{ skills }, why] of retired)
    context.notChecked({ skill: skills[0], reason: `left the mix early, as ${why}` })
}
