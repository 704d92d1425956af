import { sumOf } from '../../../harness/evidence/groups.ts'
import { percent } from '../../../harness/evidence/percent.ts'
import { plural } from '../../../harness/evidence/text.ts'
import type { LoadContext } from '../codes.ts'
import type { Traffic } from '../traffic/drive.ts'
import type { Cell } from '../traffic/tally.ts'
import { overrunsOf, subjectOf, type Overrun, type Threshold } from './thresholds.ts'
import type { OwnDataCheck } from './own-data.ts'

export const latencyThreshold: Threshold = {
  calls: (cell) => cell.counts.calls - cell.counts.failed,
  bad: (cell) => cell.slow,
  allowedShare: () => 0.05,
}

/** Past this, answers wait for skillgate to read them, and that wait would be charged to the library. */
const saturated = 0.95

const leastContention = 0.25

/**
 * Whether a p95 of `excess` times its limit may come from waiting for a core. Calls at a constant rate queue up
 * without bound; users wait, so their calls slow down about as much as their share of the machine shrinks.
 */
export function mayBeStarved(contention: number, excess: number, isConstantRate: boolean): boolean {
  return contention >= leastContention && (isConstantRate || excess * (1 - contention) <= 2)
}

const slowestOf = (cells: Cell[]): Cell =>
  cells.reduce((a, b) => (b.counts.percentileMs(95) > a.counts.percentileMs(95) ? b : a))

export function describeSlowness({ cells }: Overrun): string {
  const { skill, counts, limits } = slowestOf(cells)
  const calls = sumOf(cells, latencyThreshold.calls)
  const share = percent(sumOf(cells, latencyThreshold.bad) / calls)
  return `${share} of ${plural(calls, 'call')} were too slow. The p95 of ${skill} is ${Math.round(counts.percentileMs(95))} ms, and its limit ${limits.p95} ms`
}

export async function judgeLatency(
  context: LoadContext,
  { tally, ownLoad, contention }: Traffic,
  isSlowedByOwnData: OwnDataCheck,
): Promise<void> {
  for (const overrun of overrunsOf(latencyThreshold, tally.cells)) {
    const message = `Under load on ${subjectOf(overrun)}, ${describeSlowness(overrun)}.`
    const { skill, place, cells } = overrun
    const { example, counts, limits } = slowestOf(cells)
    const input = example.call.args
    const excess = counts.percentileMs(95) / limits.p95
    if (ownLoad > saturated) {
      context.inconclusive(
        `${message} But skillgate itself had no time to spare, so the delay may be its own.`,
      )
    } else if (mayBeStarved(contention, excess, context.settings.load.rate !== undefined)) {
      context.inconclusive(
        `${message} But other programs held ${percent(contention)} of the machine's cores, so the delay may be theirs. Run it on an idle machine.`,
      )
    } else if (await isSlowedByOwnData(cells)) {
      const more = 'It is now slower on its own too, so the cause is the amount of data that the load wrote.'
      context.report({ code: 'slowed-by-load-data', skill, place, message: `${message} ${more}`, input })
    } else {
      context.report({ code: 'high-latency', skill, place, message, input })
    }
  }
}
