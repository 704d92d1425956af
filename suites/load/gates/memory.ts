import { percent } from '../../../harness/evidence/percent.ts'
import { plural } from '../../../harness/evidence/text.ts'
import type { LoadContext } from '../codes.ts'
import { formatBytes } from '../format.ts'
import { gauges, retainedGauge, type Gauge } from '../memory/reading.ts'
import { findLeaks, type Leak } from '../memory/search.ts'
import type { MemoryWatch, TimedReading } from '../memory/watch.ts'
import { createMeter, type Meter } from '../memory/window.ts'
import type { Task } from '../mix/task.ts'
import { sumOf, type Tally } from '../traffic/tally.ts'

/** How one gauge moved from the end of the warm-up to the end of the run. */
interface Trend {
  gauge: Gauge
  from: number
  to: number
  calls: number
}

/** Less than this may be a bounded cache that a slow skill had no time to fill. */
const largeCacheBytes = 50e6
/** Nearly any cache holds this many, so growth within them is not even a doubt. */
const smallCacheEntries = 2000

/** For how long one suspect is called: half the run, but no less than caches commonly take to fill. */
function budgetOf({ settings: { load } }: LoadContext): number {
  return Math.min(Math.max(load.duration / 2, 10_000), load.duration, 60_000)
}

function trendOf(gauge: Gauge, readings: TimedReading[]): Trend {
  const [first, last] = [readings[0], readings.at(-1)] as [TimedReading, TimedReading]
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

/** What a leak's windows come to. The bytes are for each call. */
function sizeOf({ tasks, windows }: Leak): {
  skills: string[]
  calls: number
  perCall: number
  stored: number
} {
  const calls = sumOf(windows, (window) => window.calls)
  return {
    skills: [...new Set(tasks.flatMap((task) => task.skills))],
    calls,
    perCall: sumOf(windows, (window) => window.grownBytes) / calls,
    stored: sumOf(windows, (window) => window.storedBytes) / calls,
  }
}

const nameAll = (skills: string[]): string =>
  skills.length <= 4 ? skills.join(', ') : plural(skills.length, 'skill')

function leakOf(leak: Leak): { code: 'memory-leak'; skill?: string; input: unknown } {
  const { skills } = sizeOf(leak)
  return {
    code: 'memory-leak',
    skill: skills.length === 1 ? skills[0] : undefined,
    input: leak.windows[0]?.example?.call.args,
  }
}

function reportLeak(context: LoadContext, leak: Leak, trend: Trend, tally: Tally): void {
  const { memory } = context.settings.load
  const { skills, calls, perCall, stored } = sizeOf(leak)
  const shareOfMix =
    sumOf(
      tally.cells.filter((cell) => skills.includes(cell.skill)),
      (cell) => cell.counts.calls,
    ) / tally.total.calls
  const growthInRun = ((perCall - stored) * trend.calls * shareOfMix) / trend.from
  const beyond = stored > 0 ? `, where stored data explains at most ${formatBytes(stored)}` : ''
  context.report({
    ...leakOf(leak),
    severity: perCall >= memory.bytesPerCall || growthInRun > memory.growth ? 'error' : 'warning',
    message: `Calls to ${nameAll(skills)} keep ${formatBytes(perCall)} a call${beyond}. The growth went on through all of ${leak.windows.length} further windows (${plural(calls, 'call')}). ${describeTrend(trend)}`,
  })
}

/** The run repeats a few arguments, so its trend says nothing about a cache that is keyed by them. */
async function judgeCaches(context: LoadContext, watch: MemoryWatch, tasks: Task[]): Promise<void> {
  const reads = tasks.flatMap((task) => (task.playUnseen ? { ...task, play: task.playUnseen } : []))
  context.progress('looking for a cache with no bound')
  const meter = createMeter(context, retainedGauge, () => watch.read())
  const leaks = await findLeaks(meter, reads, budgetOf(context))
  for (const leak of watch.restarted ? [] : leaks) {
    const { skills, calls, perCall } = sizeOf(leak)
    if (calls < smallCacheEntries) {
      context.notChecked({
        reason: `whether the cache of ${nameAll(skills)} has a bound: calls were too slow to fill it`,
      })
      continue
    }
    const isSure = perCall >= context.settings.load.memory.bytesPerCall && perCall * calls >= largeCacheBytes
    context.report({
      ...leakOf(leak),
      place: 'new arguments',
      severity: isSure ? 'error' : 'warning',
      message: `Calls to ${nameAll(skills)} keep ${formatBytes(perCall)} for each new set of arguments, and still did after ${plural(calls, 'set')}.`,
      hint: 'Give the cache a largest size. An expiry alone does not bound it under load.',
    })
  }
}

function whyNotJudged(watch: MemoryWatch, { total }: Tally): string | undefined {
  if (total.failed > total.calls / 10) return 'too many calls failed for caches to fill'
  if (watch.roots.length === 0) return 'skillgate did not start the processes under load'
  return watch.restarted ? 'the library was restarted during the test' : undefined
}

export async function judgeMemory(
  context: LoadContext,
  watch: MemoryWatch,
  tasks: Task[],
  tally: Tally,
): Promise<void> {
  const budgetMs = budgetOf(context)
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
  if (!watch.restarted && trends.some(({ gauge, from }) => gauge === retainedGauge && from > 0))
    await judgeCaches(
      context,
      watch,
      tasks.filter((task) => !leaking.has(task)),
    )
  const why = whyNotJudged(watch, tally)
  if (why) context.notChecked({ reason: `memory was not judged: ${why}` })
}
