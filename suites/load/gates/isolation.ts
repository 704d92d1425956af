import { GateError } from '../../../harness/core/errors.ts'
import type { Crowd } from '../../../loadtests/plan.ts'
import type { LoadContext } from '../codes.ts'
import type { Task } from '../mix/task.ts'
import type { Cell } from '../traffic/tally.ts'
import { violationsOf, type Violation, type Gate } from './blame.ts'
import { describeSlowness, latencyGate } from './latency.ts'
import { describeFailures, successGate } from './success.ts'

/** The steady crowds, with the spike's users in place of its platform's own. */
export function spikeCrowds({ settings }: LoadContext, steady: Crowd[], tasks: Task[]): Crowd[] | undefined {
  const { isolation } = settings.load
  if (!isolation) return undefined
  const platforms = [...new Set(tasks.flatMap((task) => task.transport.platform ?? []))]
  if (platforms.length < 2 || !platforms.includes(isolation.spike)) {
    throw new GateError(
      `load.isolation needs load on "${isolation.spike}" and on another platform, but the mix reaches ${platforms.join(', ') || 'no platform'}.`,
    )
  }
  return steady.map((crowd) => ({
    ...crowd,
    durationMs: Math.round(isolation.duration),
    ...(crowd.name === isolation.spike && { users: isolation.users, rate: undefined }),
  }))
}

const gates: [Gate, (violation: Violation) => string][] = [
  [latencyGate, describeSlowness],
  [successGate, describeFailures],
]

export function judgeIsolation(context: LoadContext, steady: Cell[], spiked: Cell[]): void {
  const spike = context.settings.load.isolation?.spike
  for (const place of new Set(steady.map((cell) => cell.platform))) {
    if (place === spike) continue
    const [before, during] = [steady, spiked].map((cells) => cells.filter((cell) => cell.platform === place))
    for (const [gate, describe] of gates) {
      const [violation] = violationsOf(gate, during ?? [])
      if (!violation || violationsOf(gate, before ?? []).length > 0) continue
      context.report({
        code: 'platform-not-isolated',
        place,
        message: `On ${place}, during a spike on ${spike}, ${describe(violation)}.`,
      })
    }
  }
}
