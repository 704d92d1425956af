import { isDeepStrictEqual } from 'node:util'
import { valueAt } from '../../../harness/core/json.ts'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import { compare } from '../../../harness/oracle/comparer/index.ts'
import { withReferences } from '../../../harness/sequence/index.ts'
import { resources, type RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { asRecorded, Chain, isRecordable, worked, type Tried } from './chain.ts'
import { aboutOthers } from './copies.ts'
import { explore, type Site } from './explore.ts'
import type { Found, Subject } from './subject.ts'
import { mostSetupSteps } from './world.ts'

export interface Reader extends Subject {
  sequences: RecordedSequence[]
  inOrder?: RecordedSequence
  /** What the search found that no state so far has shown again. */
  pending: Found[]
  /** Calls that worked in the world, for reading writes back. Empty if the state makes no difference to it. */
  views: SequenceStep[]
}

const mostFurtherStates = 4
const mostInOrder = 20
const mostResources = 8

const siteOf = (chain: Chain, kept: Tried[]): Site => ({
  before: chain.steps,
  attempt: (step) => chain.attempt(step, 'read'),
  keep: (tried) => kept.push(tried),
})

const isSetUp = (chain: Chain, { sequence }: Pick<Found, 'sequence'>): boolean =>
  sequence.slice(0, -1).every((step) => chain.has(step))

async function tryPending(
  player: Player,
  chain: Chain,
  reader: Reader,
  covered: ReadonlySet<string>,
): Promise<Tried[]> {
  const kept: Tried[] = []
  const pending: Found[] = []
  reader.selection.makeRoom('wide')
  for (const found of reader.pending) {
    const tried = isSetUp(chain, found) && (await chain.attempt(chain.linked(found.sequence), 'read'))
    const isCentre = tried && worked(tried) && reader.selection.isNewCode(tried)
    if (tried && reader.selection.keeps(tried, '', true)) kept.push(tried)
    if (isCentre) await explore(player, reader, siteOf(chain, kept), tried.step, 'close')
    if (found.covers.length > 0 ? found.covers.some((id) => !covered.has(id)) : !tried) pending.push(found)
  }
  reader.pending = pending
  return kept
}

function keepReads(chain: Chain, reader: Reader, reads: Tried[]): void {
  if (reads.length > 0) reader.sequences.push({ steps: [...chain.steps], reads: reads.map(asRecorded) })
}

/** Whether a figure in the answer moves on by the same step with each call, though the skill claims only to read. */
async function counts(chain: Chain, step: SequenceStep): Promise<boolean> {
  const ask = async (): Promise<unknown> => (await chain.attempt(step, 'read')).behaviour.answer
  const [first, second, third] = [await ask(), await ask(), await ask()]
  return compare(first, second).some(
    ({ path, left, right }) =>
      typeof left === 'number' && typeof right === 'number' && valueAt(third, path) === 2 * right - left,
  )
}

export async function readWorld(
  player: Player,
  world: Chain,
  reader: Reader,
  covered: Set<string>,
): Promise<void> {
  const { selection } = reader
  const kept: Tried[] = []
  for (const sequence of reader.bases) {
    const centre = await explore(player, reader, siteOf(world, kept), world.linked(sequence), 'wide')
    if (worked(await world.attempt(centre, 'read'))) reader.views.push(centre)
    selection.makeRoom('close')
    for (const other of aboutOthers(sequence, world.steps)) {
      const tried = await world.attempt(other.at(-1)!, 'read')
      tried.step = { ...tried.step, args: player.portable.contract(tried.call.args) }
      if (selection.keeps(tried, '', true)) kept.push(tried)
    }
  }
  keepReads(world, reader, [...kept, ...(await tryPending(player, world, reader, covered))])
  // Among reads, what depends on their order is masked. In a sequence of its own it is compared.
  if (!kept[0] || !(await counts(world, kept[0].step))) return
  reader.inOrder = { steps: [...world.steps, ...kept.slice(0, mostInOrder).map(asRecorded)] }
  // It would seem to show every write, and take the place of the reads that do.
  reader.views = reader.views.filter(({ references }) => references)
}

/** A skill to which the world makes no difference needs none. Any other is also asked before anything is stored. */
export async function readEmptyState(
  player: Player,
  empty: Chain,
  reader: Reader,
  covered: Set<string>,
): Promise<void> {
  const [inWorld] = reader.sequences
  const again: Tried[] = []
  let isStateless = inWorld !== undefined
  for (const { result, ...step } of inWorld?.reads ?? []) {
    const tried = await empty.attempt(withReferences(step, []), 'read', inWorld!.steps.length)
    again.push(tried)
    isStateless &&= isDeepStrictEqual(tried.behaviour, result)
    if (!isStateless) break
  }
  if (isStateless) [reader.sequences, reader.views] = [[], []]
  const kept = isStateless ? again : again.slice(-1)
  for (const { id } of kept.flatMap(({ points }) => points)) covered.add(id)
  keepReads(empty, reader, [...kept, ...(await tryPending(player, empty, reader, covered))])
  reader.sequences.reverse()
}

/** Sets up further states, each for as many as it can hold of the sequences that the world had no room for. */
export async function readFurtherStates(
  player: Player,
  readers: Reader[],
  covered: Set<string>,
): Promise<void> {
  for (let round = 0; round < mostFurtherStates; round++) {
    const waiting = readers
      .flatMap(({ pending }) => pending)
      .filter(
        ({ sequence, covers }) =>
          sequence.length > 1 && (round === 0 || covers.some((id) => !covered.has(id))),
      )
      .sort((a, b) => b.covers.length - a.covers.length)
    const [first] = waiting
    if (!first) return
    const chain = await Chain.start(player)
    for (const { sequence } of waiting) {
      const lacking = sequence.slice(0, -1).filter((step) => !chain.has(step))
      if (sequence === first.sequence || chain.steps.length + lacking.length <= mostSetupSteps / (round + 1))
        await chain.setUp(sequence.slice(0, -1))
    }
    for (const reader of readers) {
      keepReads(chain, reader, await tryPending(player, chain, reader, covered))
      reader.pending = reader.pending.filter((found) => found !== first)
    }
  }
}

/** An MCP server's resources, on the chain's state. */
export async function readResources({ context }: Player, chain: Chain): Promise<RecordedSequence[]> {
  const list = context.library.info.mcp && (await chain.attempt({ skill: resources, args: {} }, 'read'))
  const uris = list && worked(list) ? Object.keys(list.behaviour.answer ?? {}) : []
  if (!list || uris.length === 0) return []
  const reads = [list]
  for (const uri of uris.slice(0, mostResources))
    reads.push(await chain.attempt({ skill: resources, args: { uri } }, 'read'))
  return [{ steps: [...chain.steps], reads: reads.filter(isRecordable).map(asRecorded) }]
}
