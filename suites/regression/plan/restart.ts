import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { restart, type RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { Chain, isRecordable, worked } from './chain.ts'
import { namesIn, renamed } from './copies.ts'

const mostViews = 4

/** The text file in which the chain's first write was kept, unless a call named it. */
function storeOf({ steps, tried }: Chain): string | undefined {
  const sent = JSON.stringify(steps)
  return Object.entries(tried.find(({ paths }) => paths.length > 0)?.behaviour.files ?? {}).find(
    ([path, change]) => typeof change === 'object' && path.startsWith('{scratch}/') && !sent.includes(path),
  )?.[0]
}

/** Each skill once with a folder in the store's place, which no user can read or write. It runs their error handling. */
export async function planBlockedStore(
  player: Player,
  world: Sequence,
  bases: readonly Sequence[],
): Promise<RecordedSequence[]> {
  const chain = await Chain.start(player)
  await chain.setUp(world)
  const path = storeOf(chain)
  for (const [at, base] of path ? bases.entries() : []) {
    const step = chain.linked(base)
    const files = [...(step.files ?? []), { path: path!, replaces: true as const }]
    const tried = await chain.attempt(at === 0 ? { ...step, files } : step, 'write')
    if (!isRecordable(tried)) break
    chain.add(tried, 'checked')
  }
  return chain.steps.some(({ result }) => result) ? [{ steps: chain.steps }] : []
}

/**
 * For a library that keeps files: what it loads at a start, and what it makes of a store that was cut short. After
 * each start come reads and one more record, whose id must go on from the old ones.
 */
export async function planRestart(
  player: Player,
  world: Sequence,
  views: SequenceStep[],
): Promise<RecordedSequence[]> {
  const chain = await Chain.start(player)
  await chain.setUp(world)
  const maker = chain.tried.findIndex(({ paths }) => paths.length > 0)
  if (maker < 0) return []
  const making = chain.steps.slice(0, maker + 1)
  const store = storeOf(chain)
  const damages = [undefined, ...(store ? [[{ path: store, text: '{"cut": ["sho' }]] : [])]
  for (const [at, files] of damages.entries()) {
    const began = performance.now()
    const started = await chain.attempt({ skill: restart, args: {}, ...(files && { files }) }, 'write')
    if (performance.now() - began >= player.context.settings.startTimeout) break
    chain.add(started, 'checked')
    if (!worked(started)) break
    const another = chain.linked(making)
    for (const step of [
      ...views.slice(0, mostViews).map((view) => chain.linked([...world, view])),
      ...renamed([another], namesIn(player, [another]), 20 + at),
    ]) {
      const tried = await chain.attempt(step, 'write')
      if (isRecordable(tried)) chain.add(tried, 'checked')
    }
  }
  return [{ steps: chain.steps }]
}
