import { sleep } from 'k6'
import execution from 'k6/execution'
import http from 'k6/http'
import { Rate, Trend } from 'k6/metrics'
import type { Options, Scenario as K6Scenario } from 'k6/options'
import type { FrontAnswer, Scenario, Plan, Summary } from './plan.ts'

const plan = JSON.parse(open(__ENV.PLAN ?? './plan.json')) as Plan

const succeeded = new Rate('skill_succeeded')
const duration = new Trend('skill_duration', true)

function k6ScenarioOf({ users, rate, durationMs, timeoutMs }: Scenario): K6Scenario {
  const times = { duration: `${durationMs}ms`, gracefulStop: `${timeoutMs}ms` }
  return rate === undefined
    ? { executor: 'constant-vus', vus: users, ...times }
    : { executor: 'constant-arrival-rate', rate, preAllocatedVUs: users, ...times }
}

export const options: Options = {
  scenarios: Object.fromEntries(
    plan.scenarios.map((scenario, at) => [`scenario-${at}`, k6ScenarioOf(scenario)]),
  ),
  thresholds: plan.thresholds,
  discardResponseBodies: !plan.thresholds,
  systemTags: ['scenario'],
  setupTimeout: '5m',
}

/** On a cluster the front starts beside k6, and listens only once it has rehearsed the mix. */
export function setup(): void {
  while (plan.thresholds && http.get(plan.front).status === 0) sleep(1)
}

export default function user(): void {
  const scenario = plan.scenarios[Number(execution.scenario.name.slice('scenario-'.length))] as Scenario
  const url = `${plan.front}/${encodeURIComponent(scenario.name)}`
  const response = http.post(url, null, { timeout: scenario.timeoutMs })
  if (!plan.thresholds) return
  if (response.status !== 200) return succeeded.add(false)
  for (const [skill, ok, ms] of response.json() as FrontAnswer) {
    succeeded.add(ok, { skill })
    if (ok) duration.add(ms, { skill })
  }
}

interface Metric {
  values: Record<string, number>
  thresholds?: Record<string, { ok: boolean }>
}

function verdictsOf([name, metric]: [string, Metric | undefined]): string[] {
  return Object.entries(metric?.thresholds ?? {}).map(
    ([rule, { ok }]) =>
      `${ok ? 'ok    ' : 'FAILED'} ${name} ${rule}: ${metric?.values.rate ?? metric?.values['p(95)']}`,
  )
}

export function handleSummary({
  metrics,
}: {
  metrics: Record<string, Metric | undefined>
}): Record<string, string> {
  const summary: Summary = {
    requests: metrics.http_reqs?.values.count ?? 0,
    // A rate counts its true samples as passes, and here true means failed.
    unanswered: metrics.http_req_failed?.values.passes ?? 0,
    dropped: metrics.dropped_iterations?.values.count ?? 0,
  }
  if (__ENV.SUMMARY) return { [__ENV.SUMMARY]: JSON.stringify(summary) }
  return {
    stdout: [
      ...Object.entries(metrics).flatMap(verdictsOf).sort(),
      `${metrics.vus_max?.values.max} users, ${summary.requests} requests\n`,
    ].join('\n'),
  }
}
