import { GateError } from '../../../harness/core/errors.ts'
import type { Scenario } from '../../../loadtests/plan.ts'
import type { LoadContext } from '../codes.ts'
import type { Task } from '../mix/task.ts'
import type { Cell } from '../traffic/tally.ts'
import { overrunsOf, type Overrun, type Threshold } from './thresholds.ts'
import { describeSlowness, latencyThreshold } from './latency.ts'
import { describeFailures, successThreshold } from './success.ts'

/** The steady scenarios, with the spike's users in place of its platform's own. */
export function spikeScenarios(
  { settings }: LoadContext,
  steady: Scenario[],
  tasks: Task[],
): Scenario[] | undefined {
  const { isolation } = settings.load
  if (!isolation) return undefined
  const platforms = [...new Set(tasks.flatMap((task) => task.transport.platform ?? []))]
  if (platforms.length < 2 || !platforms.includes(isolation.spike)) {
    throw new GateError(
      `load.isolation needs load on "${isolation.spike}" and on another platform, but the mix reaches ${platforms.join(', ') || 'no platform'}.`,
    )
  }
  return steady.map((scenario) => ({
    ...scenario,
    durationMs: Math.round(isolation.duration),
    ...(scenario.name === isolation.spike && { users: isolation.users, rate: undefined }),
  }))
}

const thresholds: [Threshold, (overrun: Overrun) => string][] = [
  [latencyThreshold, describeSlowness],
  [successThreshold, describeFailures],
]

export function judgeIsolation(context: LoadContext, steady: Cell[], spiked: Cell[]): void {
  const spike = context.settings.load.isolation?.spike
  for (const place of new Set(steady.map((cell) => cell.platform))) {
    if (place === spike) continue
    const [before, during] = [steady, spiked].map((cells) => cells.filter((cell) => cell.platform === place))
    for (const [threshold, describe] of thresholds) {
      const [overrun] = overrunsOf(threshold, during ?? [])
      if (!overrun || overrunsOf(threshold, before ?? []).length > 0) continue
      context.report({
        code: 'platform-not-isolated',
        place,
        message: `On ${place}, during a spike on ${spike}, ${describe(overrun)}.`,
      })
    }
  }
}
