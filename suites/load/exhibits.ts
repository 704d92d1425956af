import type { Exhibit } from '../../harness/core/report.ts'
import { plural } from '../../harness/evidence/text.ts'
import { formatShare } from './format.ts'
import type { TimedUsage } from './memory/watch.ts'
import type { Tick, Traffic } from './traffic/drive.ts'
import type { Counts } from './traffic/tally.ts'

/** One interval of the run. */
export interface Point {
  seconds: number
  calls: number
  failed: number
  p50: number
  p95: number
}

const tenths = (value: number): number => Math.round(value * 10) / 10

export function pointOf({ seconds, lengthMs, recent }: Tick): Point {
  const perSecond = (count: number): number => (count * 1000) / lengthMs
  return {
    seconds,
    calls: perSecond(recent.calls),
    failed: perSecond(recent.failed),
    p50: recent.percentileMs(50),
    p95: recent.percentileMs(95),
  }
}

export function progressOf(tick: Tick, durationMs: number): string {
  const { calls, p95 } = pointOf(tick)
  return `${Math.round(tick.seconds)} of ${durationMs / 1000} s, ${plural(Math.round(calls), 'call')} a second, p95 ${Math.round(p95)} ms, ${tick.total.failed} failed`
}

function chart<Item extends { seconds: number }>(
  title: string,
  unit: string,
  items: Item[],
  lines: Record<string, (item: Item) => number>,
): Exhibit[] {
  const series = Object.entries(lines)
    .filter(([, value]) => items.some((item) => value(item) > 0))
    .map(([name, value]) => ({
      name,
      points: items.map((item): [number, number] => [tenths(item.seconds), tenths(value(item))]),
    }))
  return series.length > 0 ? [{ kind: 'chart', title, unit, series }] : []
}

export function tableOf(title: string, { tally, elapsedMs }: Traffic): Exhibit {
  const row = (name: string, counts: Counts): (string | number)[] => [
    name,
    counts.calls,
    Math.round((counts.calls * 1000) / elapsedMs),
    formatShare(1 - counts.failed / Math.max(counts.calls, 1)),
    ...[50, 95, 99].map((percentile) => tenths(counts.percentileMs(percentile))),
  ]
  const rows = tally.cells
    .map(({ skill, platform, counts }) => row(platform ? `${skill} on ${platform}` : skill, counts))
    .sort(([a], [b]) => String(a).localeCompare(String(b), 'en'))
  const columns = ['Skill', 'Calls', 'A second', 'Succeeded', 'p50 ms', 'p95 ms', 'p99 ms']
  return { kind: 'table', title, columns, rows: [row('all', tally.total), ...rows] }
}

export function chartsOf(points: Point[], readings: TimedUsage[]): Exhibit[] {
  return [
    ...chart('Throughput', 'calls a second', points, {
      all: (point) => point.calls,
      failed: (point) => point.failed,
    }),
    ...chart('Latency', 'ms', points, { p50: (point) => point.p50, p95: (point) => point.p95 }),
    ...chart('Memory', 'MB', readings, {
      retained: (reading) => reading.retained / 1e6,
      RSS: (reading) => reading.resident / 1e6,
    }),
    ...chart("skillgate's own memory", 'MB', readings, { RSS: (reading) => reading.own / 1e6 }),
  ]
}
