import { setTimeout as sleep } from 'node:timers/promises'
import { GateError } from '../../harness/core/errors.ts'
import { findPairs, type Pairs } from '../../harness/inference/read-backs/index.ts'
import type { RollbackContext } from './codes.ts'
import { VersionComparer } from './comparer.ts'
import { noteUnwritten, onRoutesOf, readRecords, writeRecords, type ReadBack } from './data.ts'
import { echoesIn, type Echo } from './echoes.ts'
import { chooseProbes, type Probe, type Which } from './probes.ts'
import { glance, merged, takeSnapshot, type Snapshot } from './snapshot.ts'
import type { Deployment } from './deployment.ts'

/** All that is known about the old version. */
export interface Baseline {
  probes: Probe[]
  snapshot: Snapshot
  comparer: VersionComparer
  pairs: Pairs
  /** Reads of a write that outlived a restart. */
  durable: ReadBack[]
  /** Reads of the last writes, by routes on which later writes leave earlier ones in place. */
  records: ReadBack[]
  echoes: Echo[]
}

/** Enough for a coin toss to show both its sides, 255 times in 256. */
const repeats = 8
/** A count of seconds, such as an uptime, must get the time to move within one process. */
const leastSpanMs = 1100

function findPairsInTime(context: RollbackContext): Promise<Pairs> {
  const deadline = performance.now() + context.settings.state.timeLimit
  return findPairs(context, (skill) => {
    if (performance.now() < deadline) return true
    context.notChecked({
      skill,
      reason: 'no time was left to find what reads its data; raise "state.timeLimit"',
    })
    return false
  })
}

/**
 * Records the old version, and rehearses on it all that a drill does besides deploying: a restart, and more
 * writes. What that alone changes or loses is then not blamed on the rollback.
 */
export async function recordBaseline(context: RollbackContext, deployment: Deployment): Promise<Baseline> {
  const probes = await chooseProbes(context)
  const pairs = await findPairsInTime(context)
  const comparer = new VersionComparer(context.settings.consistency.ignore)
  const snapshot = (which: Which): Promise<Snapshot> => {
    context.signal.throwIfAborted()
    return takeSnapshot(context, deployment, probes, which)
  }

  const first = await glance(deployment, probes, 'reads')
  const firstWrites = await snapshot('writes')
  const early = await writeRecords(context, deployment, pairs)
  const beforeRestart = await snapshot('reads')
  const span = sleep(leastSpanMs)
  for (let repeat = 1; repeat <= repeats; repeat++) {
    if (repeat === repeats) await span
    comparer.learnVariation(beforeRestart, await glance(deployment, probes, 'reads'))
  }
  comparer.learnPlacesOfData(first, beforeRestart)

  await deployment.restart()
  if (deployment.down)
    throw new GateError(`Before any deploy, the old version does not start again. ${deployment.down}`)
  const durable = (await readRecords(deployment, early)).shown
  const second = merged(await snapshot('reads'), await snapshot('writes'))
  comparer.learnVariation(merged(beforeRestart, firstWrites), second)

  const late = await writeRecords(context, deployment, pairs)
  const last = await snapshot('reads')
  comparer.learnDependence(second, last, new Set(early.map(({ read }) => read.skill)))
  const lasting = (await readRecords(deployment, durable)).shown
  const records = (await readRecords(deployment, onRoutesOf(lasting, late))).shown

  noteUnwritten(
    context,
    pairs,
    durable,
    'its data was not checked, as it does not outlive a restart of the old version',
  )
  if (pairs.pairs.size === 0)
    context.notChecked({
      reason: 'no marked records were written, as no allowed skill takes text that another reads back',
    })
  return {
    probes,
    snapshot: merged(second, last),
    comparer,
    pairs,
    durable,
    records,
    echoes: echoesIn(second, last).filter(({ write }) => !pairs.pairs.has(write.call.skill)),
  }
}
