import { isDeepStrictEqual } from 'node:util'
import { valueAt } from '../../../harness/core/json.ts'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import { compare } from '../../../harness/oracle/comparer/index.ts'
import { withArguments, withReferences } from '../../../harness/sequence/index.ts'
import type { RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { asRecorded, Chain, worked, type Tried } from './chain.ts'
import type { Selection } from './selection.ts'
import { explore, type Found, type Subject } from './subject.ts'
import { mostSetupSteps } from './world.ts'

export interface Reader extends Subject {
  selection: Selection
  sequences: RecordedSequence[]
  inOrder?: RecordedSequence
  /** What the search found that no state so far has shown again. */
  pending: Found[]
  /** Calls that worked in the world, for reading writes back. Empty if the state makes no difference to it. */
  views: SequenceStep[]
}

const mostFurtherStates = 4
const mostInOrder = 20

const isSetUp = (chain: Chain, { sequence }: Pick<Found, 'sequence'>): boolean =>
  sequence.slice(0, -1).every((step) => chain.has(step))

async function tryPending(chain: Chain, reader: Reader, covered: ReadonlySet<string>): Promise<Tried[]> {
  const kept: Tried[] = []
  const pending: Found[] = []
  for (const found of reader.pending) {
    const tried = isSetUp(chain, found) && (await chain.attempt(chain.linked(found.sequence), 'read'))
    if (tried && reader.selection.keeps(tried, '', true)) kept.push(tried)
    if (found.covers.length > 0 ? found.covers.some((id) => !covered.has(id)) : !tried) pending.push(found)
  }
  reader.pending = pending
  return kept
}

function keepReads(chain: Chain, reader: Reader, reads: Tried[]): void {
  if (reads.length > 0) reader.sequences.push({ steps: [...chain.steps], reads: reads.map(asRecorded) })
}

/** The same call about each other record that the same skill made. */
function aboutOthers(chain: Chain, step: SequenceStep): SequenceStep[] {
  const [reference, ...others] = step.references ?? []
  const source = reference && chain.steps[reference.step]!.skill
  return chain.steps.flatMap(({ skill }, at) =>
    reference && skill === source && at !== reference.step
      ? withReferences(step, [{ ...reference, step: at }, ...others])
      : [],
  )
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
    const base = world.linked(sequence)
    const attempt = (args: unknown): Promise<Tried> => world.attempt(withArguments(base, args), 'read')
    const first = await attempt(base.args)
    if (worked(first)) reader.views.push(base)
    kept.push(...(await explore(player, reader, base, { chain: world, selection, attempt })))
    for (const step of aboutOthers(world, base).slice(0, 3)) {
      const tried = await world.attempt(step, 'read')
      if (
        selection.keeps(
          { ...tried, step: { ...step, args: player.portable.contract(tried.call.args) } },
          '',
          true,
        )
      )
        kept.push(tried)
    }
  }
  keepReads(world, reader, [...kept, ...(await tryPending(world, reader, covered))])
  // Among reads, what depends on their order is masked. In a sequence of its own it is compared.
  if (!kept[0] || !(await counts(world, kept[0].step))) return
  reader.inOrder = { steps: [...world.steps, ...kept.slice(0, mostInOrder).map(asRecorded)] }
  // It would seem to show every write, and take the place of the reads that do.
  reader.views = reader.views.filter(({ references }) => references)
}

/** A skill to which the world makes no difference needs none. Any other is also asked before anything is stored. */
export async function readEmptyState(empty: Chain, reader: Reader, covered: Set<string>): Promise<void> {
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
  keepReads(empty, reader, [...kept, ...(await tryPending(empty, reader, covered))])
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
      keepReads(chain, reader, await tryPending(chain, reader, covered))
      reader.pending = reader.pending.filter((found) => found !== first)
    }
  }
}
