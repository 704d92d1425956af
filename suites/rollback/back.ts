import { plural } from '../../harness/evidence/text.ts'
import { readRecords, reportLosses, type Sighting } from './data.ts'
import { awaitVersion, withWrites, type Drill } from './drill.ts'
import { silenced } from './echoes.ts'
import type { Attempt } from './release.ts'
import type { Snapshot } from './snapshot.ts'
import { describeStanding, standingOf, type Standing } from './standing.ts'
import { startTraffic, type TrafficCount } from './traffic.ts'
import { reportAttempt, reportStanding } from './verdict.ts'

/** What the drill saw of the new version. It has less if it was cut short. */
export interface Deployed {
  snapshot?: Snapshot
  records: Sighting[]
}

interface Recovery {
  attempt: Attempt
  reads: Snapshot
  tookMs: number
  traffic: TrafficCount
}

const seconds = (ms: number): string => `${Number((ms / 1000).toFixed(1))} s`

function standing({ baseline, stage }: Drill, deployed: Deployed, now: Snapshot): Standing {
  return standingOf(baseline, deployed.snapshot, now, stage.waits)
}

async function recover(drill: Drill, deployed: Deployed): Promise<Recovery> {
  const { release, settings, stage, timeline, baseline } = drill
  const isOld = (snapshot: Snapshot): boolean => standing(drill, deployed, snapshot).kind === 'old'
  const stopTraffic = startTraffic(stage, [
    baseline.snapshot,
    ...(deployed.snapshot ? [deployed.snapshot] : []),
  ])
  const start = performance.now()
  try {
    const attempt = await timeline.step('revert', release.revert, ({ kind }) => kind === 'done')
    const deadline = attempt.kind === 'done' ? start + settings.recoverWithin : start
    const { snapshot, upAt } = await timeline.step(
      'wait for the old version',
      () => awaitVersion(drill, deadline, isOld),
      (found) => isOld(found.snapshot),
    )
    return { attempt, reads: snapshot, tookMs: upAt - start, traffic: await stopTraffic() }
  } finally {
    await stopTraffic()
  }
}

/** Whether any record is lost. It runs before the probes that write, which could push one out of a short list. */
async function checkData(
  { context, stage, baseline }: Drill,
  deployed: Deployed,
  reads: Snapshot,
): Promise<boolean> {
  const before = await readRecords(stage, baseline.records)
  const after = await readRecords(stage, deployed.records)
  for (const { write } of [before, after].flatMap(({ shown, lost }) => [...shown, ...lost]))
    context.count(1, write.call.skill)
  before.lost.push(...silenced(baseline.echoes, reads))
  reportLosses(context, before.lost, after.lost)
  return before.lost.length + after.lost.length > 0
}

function judgeTime({ context, settings }: Drill, { tookMs, traffic }: Recovery): void {
  const text = `The old version was back ${seconds(tookMs)} after the revert began (the limit is ${seconds(settings.recoverWithin)}). Meanwhile ${traffic.failed} of ${plural(traffic.calls, 'call')} failed.`
  if (tookMs > settings.recoverWithin) context.report({ code: 'slow-recovery', message: text })
  else context.show({ kind: 'note', text })
}

/** Reverts under light traffic and judges the result. Returns a sentence on which version was left running. */
export async function goBack(drill: Drill, deployed: Deployed): Promise<string> {
  const { context, timeline } = drill
  const recovery = await recover(drill, deployed)
  const { attempt, reads } = recovery
  const lostData =
    ['old', 'mixed'].includes(standing(drill, deployed, reads).kind) &&
    (await timeline.step(
      'read the data',
      () => checkData(drill, deployed, reads),
      (lost) => !lost,
    ))
  const now = await timeline.step(
    'replay on the old version',
    () => withWrites(drill, reads),
    (all) => standing(drill, deployed, all).kind === 'old',
  )
  for (const fact of now.facts.values()) {
    if (fact.kind !== 'source') context.count(1, fact.kind === 'answer' ? fact.reply.call.skill : undefined)
  }

  const result = standing(drill, deployed, now)
  if (attempt.kind === 'done') reportStanding(context, result, lostData)
  else reportAttempt(context, attempt, result)
  if (attempt.kind === 'done' && result.kind === 'old') judgeTime(drill, recovery)
  return describeStanding(result)
}
