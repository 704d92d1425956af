import { noteUnwritten, onRoutesOf, readRecords, writeRecords, type ReadBack } from './data.ts'
import { look, type Drill } from './drill.ts'
import { silenced, type Echo } from './echoes.ts'
import type { Deployed } from './forward.ts'
import { novelCalls, type Novelty } from './novelties.ts'
import { glance, type Snapshot } from './snapshot.ts'

/** Writes on the new version. What it reads back by a route that the old version has must outlive the revert. */
export async function writeOnNewVersion(drill: Drill, deployed: Deployed): Promise<Deployed> {
  const { context, deployment, baseline } = drill
  // Once more, so that a count of writes moves by more than a clock might.
  await glance(deployment, baseline.probes, 'writes')
  const written = await writeRecords(context, deployment, baseline.pairs)
  const { shown: newRecords } = await readRecords(deployment, onRoutesOf(baseline.durable, written))
  const why = 'no data from after the deploy was checked, as the new version did not take or show it'
  if (baseline.durable.length > 0) noteUnwritten(context, baseline.pairs, newRecords, why)

  const novelties = await novelCalls(context, baseline.pairs.callable)
  return novelties.length > 0
    ? writeNovelties(drill, { ...deployed, newRecords }, novelties)
    : { ...deployed, newRecords, lastReads: await glance(deployment, baseline.probes, 'reads') }
}

/** Data that these calls take away themselves is not the revert's to lose. */
async function writeNovelties(drill: Drill, deployed: Deployed, novelties: Novelty[]): Promise<Deployed> {
  const { context, deployment, baseline } = drill
  const before = await look(drill, 'reads')
  const { shown } = await readRecords(deployment, [...deployed.oldRecords, ...deployed.newRecords])
  for (const { skill, calls } of novelties) {
    const outcomes = await context.library.callEach(calls)
    if (!outcomes.some(({ kind }) => kind === 'ok'))
      context.notChecked({
        skill,
        reason: 'no call with what the deploy added to it succeeded; give it a case',
      })
  }

  const after = await look(drill, 'reads')
  const showingNovelties = new Set(baseline.comparer.changes(before, after).map(({ key }) => key))
  baseline.comparer.learnDependence(before, after)
  const gone = new Set((await readRecords(deployment, shown)).lost.map(({ read }) => read))
  const isLeft = ({ read }: ReadBack): boolean => !gone.has(read)
  const isHeard = (echo: Echo, reads: Snapshot): boolean => silenced([echo], reads).length === 0
  return {
    snapshot: deployed.snapshot,
    lastReads: after,
    showingNovelties,
    oldRecords: deployed.oldRecords.filter(isLeft),
    newRecords: deployed.newRecords.filter(isLeft),
    echoes: deployed.echoes.filter((echo) => isHeard(echo, after) || !isHeard(echo, before)),
  }
}
