import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { restart, type RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { Chain, isRecordable, worked } from './chain.ts'
import { namesIn, renamed } from './copies.ts'

const mostViews = 4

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
  const sent = JSON.stringify(world)
  const store = Object.entries(chain.tried[maker]!.behaviour.files ?? {}).find(
    ([path, change]) => typeof change === 'object' && path.startsWith('{scratch}/') && !sent.includes(path),
  )?.[0]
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
