import { clip, plural } from '../../harness/evidence/text.ts'
import { ensureK6 } from '../../harness/system/k6.ts'
import type { LoadContext } from './codes.ts'
import { chartsOf, pointOf, progressOf, tableOf, type Point } from './exhibits.ts'
import { AnswerWatch } from './gates/answers.ts'
import { judgeGenerator } from './gates/generator.ts'
import { judgeIsolation, spikeScenarios } from './gates/isolation.ts'
import { judgeLatency } from './gates/latency.ts'
import { judgeMemory } from './gates/memory.ts'
import { timeReads } from './gates/own-data.ts'
import { judgeSuccess } from './gates/success.ts'
import { MemoryWatch } from './memory/watch.ts'
import { buildMix } from './mix/index.ts'
import { drive, type Death, type Tick, type Traffic } from './traffic/drive.ts'
import { scenariosOf } from './traffic/k6.ts'

function reportDeath(context: LoadContext, { text, platform, afterCalls, afterMs }: Death): void {
  const subject = platform ? `The ${platform} app` : 'The library'
  context.report({
    code: 'died-under-load',
    place: platform,
    message: `${subject} died ${(afterMs / 1000).toFixed(1)} s into the load, after ${plural(afterCalls, 'call')}.`,
    observed: clip(text, 2000),
  })
  context.notChecked({ reason: 'the load test ended when the library died' })
}

function account(context: LoadContext, title: string, traffic: Traffic): void {
  for (const { counts, skill } of traffic.tally.cells) context.count(counts.calls, skill)
  context.show(tableOf(title, traffic))
  if (traffic.ending.kind === 'died') reportDeath(context, traffic.ending.death)
}

export async function runLoad(context: LoadContext): Promise<void> {
  const { load } = context.settings
  // Counting branches would show in the latencies and the memory.
  await context.coverage.stop()
  const k6 = await ensureK6(context.launcher, load.k6, context.notice)
  const { tasks, gaps } = await buildMix(context)
  for (const gap of gaps) context.notChecked(gap)
  if (tasks.length === 0)
    return context.inconclusive('no call is known to succeed over and over, so there is no load to send')
  const scenarios = scenariosOf(context, tasks)
  const spike = spikeScenarios(context, scenarios, tasks)
  const isSlowedByOwnData = await timeReads(tasks)
  const answers = new AnswerWatch(context, tasks)
  await answers.start()
  // A crash in rehearsal is for other suites to report.
  context.library.takeCrashes()

  const watch = new MemoryWatch(context, tasks)
  const points: Point[] = []
  const onTick = (tick: Tick): void => {
    context.progress(progressOf(tick, load.duration))
    points.push(pointOf(tick))
    watch.onTick(tick)
  }
  await watch.start()
  const steady = await drive(context, { k6, tasks, scenarios, onTick, pauseWithin: watch.pauseWithin })
  await watch.record(steady.elapsedMs / 1000, () => steady.tally.total.calls)
  account(context, load.rate ? `${plural(load.rate, 'call')} a second` : plural(load.users, 'user'), steady)
  for (const chart of chartsOf(points, watch.readings)) context.show(chart)
  if (steady.ending.kind === 'died') return

  await judgeSuccess(context, steady.tally.cells, tasks)
  await answers.judge()
  await judgeLatency(context, steady, isSlowedByOwnData)
  if (steady.ending.kind === 'hung')
    return context.inconclusive('the load test ended when a call hung and the library had to be restarted')
  judgeGenerator(context, steady, steady.ending.summary)
  const active = tasks.filter((task) => !steady.retired.has(task))
  await judgeMemory(context, watch, active, steady.tally)
  const [lastWords] = context.library.takeCrashes()
  if (lastWords)
    return context.report({
      code: 'died-under-load',
      message: 'The library died in the further calls that look for a leak.',
      observed: lastWords,
    })
  if (!spike) return

  const spiked = await drive(context, {
    k6,
    tasks: active,
    scenarios: spike,
    onTick: () => context.progress(`spike on ${load.isolation?.spike}`),
  })
  account(context, `Spike on ${load.isolation?.spike}`, spiked)
  judgeIsolation(context, steady.tally.cells, spiked.tally.cells)
}
