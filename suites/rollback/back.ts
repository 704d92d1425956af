import { percent } from '../../harness/evidence/percent.ts'
import { plural } from '../../harness/evidence/text.ts'
import { readRecords, reportLosses } from './data.ts'
import { awaitVersion, look, type Drill } from './drill.ts'
import { silenced } from './echoes.ts'
import type { Deployed } from './forward.ts'
import type { Attempt } from '../../harness/releases/attempt.ts'
import { merged, type Snapshot } from './snapshot.ts'
import { describeVersion, versionOf } from './version.ts'
import { startTraffic, type TrafficCount } from './traffic.ts'
import { reportAlteredValues } from './values.ts'
import { reportAttempt, reportVersion } from './verdict.ts'
import { checkWriting } from './writing.ts'

interface Recovery {
  attempt: Attempt
  reads: Snapshot
  tookMs: number
  traffic: TrafficCount
}

const seconds = (ms: number): string => `${Number((ms / 1000).toFixed(1))} s`

async function recover(drill: Drill, deployed: Deployed | undefined): Promise<Recovery> {
  const { release, settings, deployment, timeline, baseline } = drill
  const isOld = (snapshot: Snapshot): boolean => versionOf(drill, deployed?.snapshot, snapshot).kind === 'old'
  const stopTraffic = startTraffic(deployment, baseline.snapshot, deployed?.snapshot)
  const start = performance.now()
  try {
    const attempt = await timeline.step('revert', release.revert, ({ kind }) => kind === 'done')
    const deadline = attempt.kind === 'done' ? start + settings.recoverWithin : start
    const { snapshot, upAt } = await timeline.step(
      'wait for the old version, and read from it',
      () => awaitVersion(drill, deadline, isOld),
      (found) => isOld(found.snapshot),
    )
    return { attempt, reads: snapshot, tookMs: upAt - start, traffic: await stopTraffic() }
  } finally {
    await stopTraffic()
  }
}

/** Whether any data is lost. It runs before the probes that write, which could push a record out of a short list. */
async function checkData(drill: Drill, deployed: Deployed | undefined, reads: Snapshot): Promise<boolean> {
  const { context, deployment, baseline } = drill
  const before = await readRecords(deployment, deployed?.oldRecords ?? baseline.records)
  const after = await readRecords(deployment, deployed?.newRecords ?? [])
  for (const { write } of [before, after].flatMap(({ shown, lost }) => [...shown, ...lost]))
    context.count(1, write.call.skill)
  before.lost.push(...silenced(deployed?.echoes ?? baseline.echoes, reads))
  reportLosses(context, before.lost, after.lost)
  if (before.lost.length + after.lost.length > 0) return true
  return deployed !== undefined && reportAlteredValues(drill, deployed, reads)
}

function judgeTime({ context, settings }: Drill, { tookMs, traffic }: Recovery): void {
  const text = `The old version was back ${seconds(tookMs)} after the revert began (the limit is ${seconds(settings.recoverWithin)}). Meanwhile ${traffic.failed} of ${plural(traffic.calls, 'call')} failed.`
  if (tookMs > settings.recoverWithin) context.report({ code: 'slow-recovery', message: text })
  else context.show({ kind: 'note', text })
  const { successRate } = settings
  if (successRate === undefined) return
  if (traffic.calls === 0)
    context.inconclusive(
      'rollback.successRate is set, but no read succeeds on both versions, so no calls were made during the revert',
    )
  else if (traffic.calls - traffic.failed < successRate * traffic.calls)
    context.report({
      code: 'revert-drops-calls',
      message: `${traffic.failed} of ${plural(traffic.calls, 'call')} failed during the revert, and ${percent(successRate)} must succeed.`,
    })
}

/** Reverts under light traffic and judges the result. Returns a sentence on which version was left running. */
export async function goBack(drill: Drill, deployed: Deployed | undefined): Promise<string> {
  const { context, timeline } = drill
  const recovery = await recover(drill, deployed)
  const { attempt, reads } = recovery
  const lostData =
    ['old', 'mixed'].includes(versionOf(drill, deployed?.snapshot, reads).kind) &&
    (await timeline.step(
      'read the data',
      () => checkData(drill, deployed, reads),
      (lost) => !lost,
    ))
  const now = await timeline.step(
    'replay on the old version',
    async () => merged(reads, await look(drill, 'writes')),
    (all) => versionOf(drill, deployed?.snapshot, all).kind === 'old',
  )
  for (const fact of now.facts.values()) {
    if (fact.kind !== 'source') context.count(1, fact.kind === 'answer' ? fact.reply.call.skill : undefined)
  }

  const result = versionOf(drill, deployed?.snapshot, now)
  if (attempt.kind === 'done') reportVersion(context, result, lostData)
  else reportAttempt(context, attempt, result)
  if (attempt.kind === 'done' && result.kind === 'old') judgeTime(drill, recovery)
  if (result.kind === 'old' && !lostData) await checkWriting(drill)
  return describeVersion(result)
}
