import { join } from 'node:path'
import { loadSettings } from '../../harness/config/index.ts'
import { withSession } from '../../harness/engine/with-session.ts'
import { changesIn, fitsOf, isError } from '../../suites/regression/changes.ts'
import { sequencesOf, type RecordedSequence } from '../../suites/regression/format.ts'
import { Player } from '../../suites/regression/player.ts'
import { replay } from '../../suites/regression/replay.ts'
import { readSnapshots } from '../../suites/regression/store.ts'
import type { Mutant } from './mutants.ts'

/** `warned` is a survivor for which there is a warning. `unreached` is one whose statement no recorded call runs. */
export type Fate = 'killed' | 'warned' | 'survived' | 'unreached'

/** By sequence, the ids of the lines that it runs. `all` are the lines at which a statement starts. */
export interface Reach {
  bySequence: string[][]
  all: string[]
}

async function withPlayer<Result>(
  root: string,
  coverage: boolean,
  work: (player: Player, sequences: RecordedSequence[]) => Promise<Result>,
): Promise<Result> {
  const settings = await loadSettings({ root, overrides: { timeout: '3s', coverage } })
  const { snapshots } = await readSnapshots(join(root, settings.snapshots))
  return withSession(settings, (context) => work(new Player(context), sequencesOf(snapshots)))
}

/** Plays the unchanged library, which must go as recorded. */
export const measureReach = (root: string): Promise<Reach> =>
  withPlayer(root, true, async (player, sequences) => {
    const lines = new Map<RecordedSequence, string[]>()
    await player.reset()
    const atStart = (await player.takeCoverage()).map(({ id }) => id)
    for await (const run of replay(player, sequences, fitsOf(player))) {
      for (const one of run) {
        const [change] = changesIn(player, ...one)
        if (change)
          throw new Error(`${root} departs from its snapshot: ${JSON.stringify(change.differences)}`)
        lines.set(one[0], [...atStart, ...player.covered])
      }
      player.covered.clear()
    }
    const all = player.context.coverage.files().flatMap((file) => file.lines.map(({ id }) => id))
    return { bySequence: sequences.map((sequence) => lines.get(sequence)!), all }
  })

/** A replay as `regression` makes it, of the sequences that reach the mutant, up to the first error. */
async function fateOf(player: Player, sequences: RecordedSequence[]): Promise<Fate> {
  let fate: Fate = 'survived'
  for await (const run of replay(player, sequences, fitsOf(player))) {
    const changes = [...run].flatMap((one) => changesIn(player, ...one))
    if (changes.some(isError)) return 'killed'
    if (changes.length > 0) fate = 'warned'
  }
  return fate
}

/** A mutant may lie in a statement that starts on an earlier line, or be the body that starts on a later one. */
function statementsAround({ file, line }: Mutant, { all }: Reach): string[] {
  const own = all.filter((id) => id.startsWith(`${file}:`))
  const lineOf = (id: string): number => Number(id.slice(file.length + 1))
  return [own.findLast((id) => lineOf(id) <= line), own.find((id) => lineOf(id) >= line)].flatMap(
    (id) => id ?? [],
  )
}

/** Tells `note` the fate of each mutant. One session serves until a mutant crashes or hangs, which it would remember. */
export async function tryMutants(
  root: string,
  reach: Reach,
  mutants: Mutant[],
  note: (mutant: Mutant, fate: Fate) => void,
): Promise<void> {
  const waiting = [...mutants]
  while (waiting.length > 0)
    await withPlayer(root, false, async (player, sequences) => {
      for (let mutant, isWorn = false; !isWorn && (mutant = waiting.shift());) {
        const ids = statementsAround(mutant, reach)
        const reaching = sequences.filter((_, at) => ids.some((id) => reach.bySequence[at]!.includes(id)))
        const began = performance.now()
        const fate = await mutant.during(() =>
          fateOf(player, reaching).catch((error: Error): Fate => {
            if (!error.message.includes('does not start')) throw error
            return 'killed'
          }),
        )
        note(mutant, reaching.length > 0 ? fate : 'unreached')
        const mayHaveHung = fate === 'killed' && performance.now() - began > 3000
        isWorn = mayHaveHung || player.context.library.takeCrashes().length > 0
      }
    })
}
