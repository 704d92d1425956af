import { sumOf } from '../../../harness/evidence/groups.ts'
import { percent } from '../../../harness/evidence/percent.ts'
import { plural } from '../../../harness/evidence/text.ts'
import type { LoadContext } from '../codes.ts'
import { formatBytes, nameSkills } from '../format.ts'
import { gauges, retainedGauge, type Gauge } from '../memory/reading.ts'
import { budgetOf, findLeaks, type MemoryLeak } from '../memory/search.ts'
import type { MemoryWatch, TimedUsage } from '../memory/watch.ts'
import { createMeter, type Meter } from '../memory/window.ts'
import type { Task } from '../mix/task.ts'
import type { LoadTally } from '../traffic/tally.ts'
import { judgeCaches } from './caches.ts'

/** How one gauge moved from the end of the warm-up to the end of the run. */
interface Trend {
  gauge: Gauge
  from: number
  to: number
  calls: number
}

function trendOf(gauge: Gauge, readings: TimedUsage[]): Trend {
  const [first, last] = [readings[0], readings.at(-1)] as [TimedUsage, TimedUsage]
  return { gauge, from: first[gauge.key], to: last[gauge.key], calls: last.calls - first.calls }
}

/** The run's first reading includes calls in flight and its last does not, which can hide growth. A window at rest cannot. */
async function mayLeak(
  meter: Meter,
  { gauge, from, to }: Trend,
  tasks: Task[],
  limitMs: number,
): Promise<boolean> {
  return (
    to - from > 2 * gauge.noiseBytes ||
    (await meter.measure(tasks, gauge.calls, limitMs)).grownBytes > gauge.noiseBytes
  )
}

function describeTrend({ gauge, from, to, calls }: Trend): string {
  const perCall = formatBytes((to - from) / Math.max(calls, 1))
  return `After warm-up, ${gauge.label} went from ${formatBytes(from)} to ${formatBytes(to)} (${percent((to - from) / from)}, ${perCall} a call).`
}

function reportLeak(context: LoadContext, leak: MemoryLeak, trend: Trend, tally: LoadTally): void {
  const { memory } = context.settings.load
  const { skills, windows, calls, bytesPerCall, storedPerCall, input } = leak
  const ownCells = tally.cells.filter((cell) => skills.includes(cell.skill))
  const shareOfMix = sumOf(ownCells, (cell) => cell.counts.calls) / tally.total.calls
  const growthInRun = ((bytesPerCall - storedPerCall) * trend.calls * shareOfMix) / trend.from
  const beyond = storedPerCall > 0 ? `, where stored data explains at most ${formatBytes(storedPerCall)}` : ''
  context.report({
    code: 'memory-leak',
    skill: skills.length === 1 ? skills[0] : undefined,
    severity: bytesPerCall >= memory.bytesPerCall || growthInRun > memory.growth ? 'error' : 'warning',
    message: `Calls to ${nameSkills(skills)} keep ${formatBytes(bytesPerCall)} a call${beyond}. The growth went on through all of ${windows} further windows (${plural(calls, 'call')}). ${describeTrend(trend)}`,
    input,
  })
}

function whyNotJudged(watch: MemoryWatch, { total }: LoadTally): string | undefined {
  if (total.failed > total.calls / 10) return 'too many calls failed for caches to fill'
  if (watch.roots.length === 0) return 'skillgate did not start the processes under load'
  return watch.restarted ? 'the library was restarted during the test' : undefined
}

export async function judgeMemory(
  context: LoadContext,
  watch: MemoryWatch,
  tasks: Task[],
  tally: LoadTally,
): Promise<void> {
  const budgetMs = budgetOf(context.settings.load)
  const leaking = new Set<Task>()
  const trends = whyNotJudged(watch, tally) ? [] : gauges.map((gauge) => trendOf(gauge, watch.afterWarmUp))
  for (const trend of trends.filter(({ from }) => from > 0)) {
    context.progress(`looking for a leak in ${trend.gauge.label}`)
    const meter = createMeter(context, trend.gauge, () => watch.read())
    const grew = tasks.length > 0 && (await mayLeak(meter, trend, tasks, budgetMs / 8))
    const leaks = grew ? await findLeaks(meter, tasks, budgetMs) : []
    if (watch.restarted) break
    for (const leak of leaks) reportLeak(context, leak, trend, tally)
    for (const task of leaks.flatMap((leak) => leak.tasks)) leaking.add(task)
    const explained =
      grew && trend.to > trend.from
        ? ' In further windows of calls it stopped growing, or grew only by what was stored.'
        : ''
    if (leaks.length === 0) context.show({ kind: 'note', text: describeTrend(trend) + explained })
  }
  const showsRetained = trends.some(({ gauge, from }) => gauge === retainedGauge && from > 0)
  const others = tasks.filter((task) => !leaking.has(task))
  if (showsRetained && !watch.restarted) await judgeCaches(context, watch, others)
  const why = whyNotJudged(watch, tally)
  if (why) context.notChecked({ reason: `memory was not judged: ${why}` })
}
