import { isDeepStrictEqual } from 'node:util'
import { valueAt } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { compare } from '../../../harness/oracle/comparer/index.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { withReferences } from '../../../harness/sequence/index.ts'
import type { RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { asRecorded, worked, type Chain, type Tried } from './chain.ts'
import { aboutOthers } from './copies.ts'
import { explore, type Site } from './explore.ts'
import { furthestWithEachChoice, withGeneralValues } from './figures.ts'
import { lastOf, type Subject } from './subject.ts'

export interface Reader extends Subject {
  sequences: RecordedSequence[]
  /** Calls that worked in the world, for reading writes back. Empty if the state makes no difference to it. */
  views: SequenceStep[]
}

const mostInOrder = 20

const siteOf = (chain: Chain, kept: Tried[]): Site => ({
  before: chain.steps,
  async attempt(step) {
    const tried = await chain.attempt(step, 'read')
    // A call that writes after all would take from the reads beside it, so it is left to a sequence of its own.
    const isStray = tried.behaviour.files && kept.some((other) => worked(other) && !other.behaviour.files)
    return isStray ? { ...tried, isUnfit: true } : tried
  },
  keep: (tried) => kept.push(tried),
})

/** Whether a figure in the answer moves on by the same step with each call, though the skill claims only to read. */
async function counts(chain: Chain, step: SequenceStep): Promise<boolean> {
  const ask = async (): Promise<unknown> => (await chain.attempt(step, 'read')).behaviour.answer
  const [first, second, third] = [await ask(), await ask(), await ask()]
  return compare(first, second).some(
    ({ path, left, right }) =>
      typeof left === 'number' && typeof right === 'number' && valueAt(third, path) === 2 * right - left,
  )
}

/** Whether the world holds what the reader's first base has made for it. */
export async function isServedBy(world: Chain, { bases: [base], found }: Reader): Promise<boolean> {
  if (!base || !found.some(({ outcome }) => succeeded(outcome))) return true
  const isMade = base.slice(0, -1).every((step) => world.has(step))
  return isMade && worked(await world.attempt(world.linked(base), 'read'))
}

export async function readWorld(player: Player, world: Chain, reader: Reader): Promise<void> {
  const { selection } = reader
  const kept: Tried[] = []
  const site = siteOf(world, kept)
  const offer = async (step: SequenceStep): Promise<void> => {
    const tried = await site.attempt(step)
    const isCentre = worked(tried) && selection.isNewCode(tried)
    if (!selection.keeps(tried, '', true)) return
    kept.push(tried)
    const general = await withGeneralValues(player, tried, site.attempt)
    if (general && selection.keeps(general, '', true)) kept.push(general)
    if (isCentre) await explore(player, reader, site, tried.step, 'close')
  }
  for (const sequence of reader.bases) {
    const steps = [world.linked(sequence), ...aboutOthers(sequence, world.steps).map(lastOf)]
    const depths: number[] = []
    for (const step of steps) {
      const tried = await site.attempt(step)
      depths.push(worked(tried) ? tried.points.length + Math.log2(1 + tried.outcome.text.length) : 0)
    }
    const centre = await explore(player, reader, site, steps[depths.indexOf(Math.max(...depths))]!, 'wide')
    if (worked(await site.attempt(centre))) reader.views.push(centre)
    selection.makeRoom('close')
    for (const step of steps) await offer(step)
  }
  for (const { sequence } of reader.found) {
    selection.makeRoom('close')
    if (sequence.slice(0, -1).every((step) => world.has(step))) await offer(world.linked(sequence))
  }
  selection.makeRoom('close')
  for (const step of furthestWithEachChoice(player, kept)) await offer(step)
  if (!kept[0]) return
  reader.sequences.push({ steps: [...world.steps], reads: kept.map(asRecorded) })
  // Among reads, what depends on their order is masked. In a sequence of its own it is compared.
  if (!(await counts(world, kept[0].step))) return
  reader.sequences.push({ steps: [...world.steps, ...kept.slice(0, mostInOrder).map(asRecorded)] })
  // It would seem to show every write, and take the place of the reads that do.
  reader.views = reader.views.filter(({ references }) => references)
}

/** A skill to which the world makes no difference needs none. Any other is also asked before anything is stored. */
export async function readEmptyState(empty: Chain, reader: Reader): Promise<void> {
  const [inWorld] = reader.sequences
  const again: Tried[] = []
  for (const { result, ...step } of inWorld?.reads ?? []) {
    const tried = await empty.attempt(withReferences(step, []), 'read', inWorld!.steps.length)
    if (!isDeepStrictEqual(tried.behaviour, result))
      return void reader.sequences.unshift({ steps: [], reads: [asRecorded(tried)] })
    again.push(tried)
  }
  if (inWorld) reader.sequences[0] = { steps: [], reads: again.map(asRecorded) }
  reader.views = []
}

/**
 * On an empty state, which of `reads` show what `world` writes. It also learns whether putting the files back is all
 * that it takes to undo that.
 */
export async function readsThatShow(
  player: Player,
  world: Sequence,
  reads: Sequence,
): Promise<SequenceStep[]> {
  const steps = reads.map((step) => withReferences(step, []))
  const read = async (): Promise<unknown[]> =>
    (await player.playSteps(steps)).map(({ behaviour }) => behaviour)
  const write = async (): Promise<[ending: string, changesFile: boolean][]> =>
    (await player.playSteps(world)).map(({ behaviour, paths }) => [behaviour.outcome, paths.length > 0])
  const before = await read()
  const written = await write()
  const after = await read()
  // A database that stays open cannot be written once its file has been replaced.
  player.livesInScratch =
    written.some(([, changesFile]) => changesFile) &&
    !isDeepStrictEqual(before, after) &&
    player.rewind() &&
    isDeepStrictEqual([await read(), await write()], [before, written])
  return reads.filter(({ references }, at) => references || !isDeepStrictEqual(before[at], after[at]))
}
