import { isDeepStrictEqual } from 'node:util'
import { valueAt } from '../../harness/core/json.ts'
import type { Sequence } from '../../harness/core/sequence.ts'
import { mayWrite } from '../../harness/core/skill.ts'
import { pickSteps, stepsNeededBy } from '../../harness/sequence/index.ts'
import { changesIn, isError, partsOf, type Change } from './changes.ts'
import { blocksStore, restart, stepsOf, type RecordedSequence } from './format.ts'
import { sentIn } from './plan/neighbours.ts'
import { usual, type Played, type Player } from './player.ts'
import { playAll, type Run } from './replay.ts'

export interface Regression extends Change {
  sequence: RecordedSequence
  /** The calls that show it, ending with the one that differs, and how they went. */
  steps: Sequence
  results: Played[]
}

const settleMs = 50
const longestTickMs = 10
/** Where chance is not held, as in the order of a Go map: enough for a coin to show the side that was recorded. */
const repeatsByChance = 10
const repeatsMs = 10_000

/** After a step that went wrong, the later ones show its consequences. Reads do not depend on each other. */
function causesAmong(sequence: RecordedSequence, changes: Change[]): Change[] {
  const first = changes.find((change) => isError(change) && change.index < sequence.steps.length)
  return changes.filter(({ index }) => index <= (first?.index ?? Infinity))
}

function regressionOf(sequence: RecordedSequence, change: Change, run: Run): Regression {
  const indexes = [...[...sequence.steps.keys()].filter((at) => at < change.index), change.index]
  const results = indexes.map((at) => run.get(sequence)![at]!)
  return { ...change, sequence, steps: pickSteps(stepsOf(sequence), indexes), results }
}

/**
 * The changes in `first` that show again from a fresh state, one for each skill and code. `isFlaky` hears of the
 * skills whose change did not.
 */
export async function confirmChanges(
  player: Player,
  first: Run,
  isFlaky: (skill: string) => void,
): Promise<Regression[]> {
  const suspects = new Map([...first].map(([sequence, run]) => [sequence, changesIn(player, sequence, run)]))
  const keyOf = ({ code, played }: Change): string => `${code} ${played.call.skill}`
  const confirmed = new Map<string, Regression>()
  const shortestFirst = (): Regression[] =>
    [...suspects]
      .flatMap(([sequence, changes]) =>
        causesAmong(sequence, changes).map((change) => regressionOf(sequence, change, first)),
      )
      .sort((a, b) => a.steps.length - b.steps.length)

  const replayed = new Set<RecordedSequence>()
  for (;;) {
    const next = shortestFirst().find((suspect) => !confirmed.has(keyOf(suspect)))
    if (!next) return [...confirmed.values()]
    if (replayed.has(next.sequence)) {
      confirmed.set(keyOf(next), next)
      continue
    }
    // A write that is left for after the answer may have been missed on a busy machine.
    const mayBeLate =
      next.steps.some(({ skill }) => skill === restart) ||
      next.differences.every(({ path }) => path[0] === 'files' || path[0] === 'requests')
    const group = [...first.keys()].filter((other) => player.stateOf(other) === player.stateOf(next.sequence))
    // Files that are written in one tick of the kernel's clock are equally old, which a listing by age shows.
    const writesFiles = next.results.some(({ paths }) => paths.length > 0)
    const conditions = { ...usual, settleMs: mayBeLate ? settleMs : writesFiles ? longestTickMs : 0 }
    const deadline = performance.now() + (player.isClockHeld ? 0 : repeatsMs)
    let left = repeatsByChance
    do {
      for (const [sequence, run] of await playAll(player, group, undefined, conditions)) {
        const still = new Set(changesIn(player, sequence, run).map(({ index }) => index))
        // A skill that has hung too often is not called again.
        const holds = ({ index }: Change): boolean =>
          still.has(index) || (run[index]?.behaviour.outcome ?? 'withheld') === 'withheld'
        for (const change of causesAmong(sequence, suspects.get(sequence)!))
          if (!holds(change)) isFlaky(change.played.call.skill)
        suspects.set(sequence, suspects.get(sequence)!.filter(holds))
        replayed.add(sequence)
      }
    } while (--left > 0 && performance.now() < deadline && group.some((one) => suspects.get(one)!.length > 0))
  }
}

/**
 * What the old version would answer to other calls is not known. So a step may go only if the recorded answer shows
 * nothing that it sent, and if the new answer is the same without it.
 */
export async function shorten(player: Player, regression: Regression): Promise<Regression> {
  const { steps, results, expected, differences, sequence } = regression
  const last = steps.length - 1
  const hasFault = steps.some((step) => step.skill === restart || blocksStore(step))
  if (last === 0 || sequence.case || hasFault || results[last]!.outcome.kind === 'timed-out')
    return regression
  const writes = (at: number): boolean => {
    const skill = player.context.library.skill(steps[at]!.skill)
    return skill !== undefined && mayWrite(skill) && results[at]!.behaviour.outcome === 'ok'
  }
  const earlierWrites = [...steps.keys()].filter((at) => at < last && writes(at))
  const shown = JSON.stringify([
    steps[last]!.args,
    differences.map(({ left }) => left),
    regression.code === 'stopped-succeeding' ? '' : expected.answer,
  ])
  const isShown = (text: string): boolean => text.length > 2 && shown.includes(text)
  const named = earlierWrites.filter((at) => sentIn([steps[at]!]).some(([, sent]) => isShown(String(sent))))
  const isRead = !writes(last) && expected.outcome === 'ok' && regression.code !== 'stopped-succeeding'
  const unnamed = isRead && named.length === 0 && stepsNeededBy(steps, last).length === 1 ? earlierWrites : []
  const withFiles = [...steps.keys()].filter((at) => steps[at]!.files?.some(({ path }) => isShown(path)))
  const core = [...named, ...unnamed, ...withFiles, last]

  const placesIn = ({ behaviour }: Played): unknown[] =>
    differences.map(({ path }) => valueAt({ outcome: behaviour.outcome, ...partsOf(behaviour) }, path))
  let tried = 0
  for (const wanted of [core, [...earlierWrites, ...core]]) {
    const indexes = [...new Set(wanted.flatMap((at) => stepsNeededBy(steps, at)))].sort((a, b) => a - b)
    if (indexes.length === steps.length || indexes.length === tried) continue
    tried = indexes.length
    const shorter = pickSteps(steps, indexes)
    await player.reset()
    const played = await player.playSteps(shorter, indexes)
    if (
      played.length === shorter.length &&
      isDeepStrictEqual(placesIn(played.at(-1)!), placesIn(results[last]!))
    )
      return { ...regression, steps: shorter, results: played }
  }
  return regression
}
