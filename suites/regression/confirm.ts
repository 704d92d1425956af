import { isDeepStrictEqual } from 'node:util'
import { forEachLeaf, valueAt } from '../../harness/core/json.ts'
import type { Sequence } from '../../harness/core/sequence.ts'
import { mayWrite } from '../../harness/core/skill.ts'
import { pickSteps, stepsNeededBy } from '../../harness/sequence/index.ts'
import { changesIn, isError, partsOf, type Change } from './changes.ts'
import { stepsOf, type RecordedSequence } from './format.ts'
import { usual, type Played, type Player, type Run } from './player.ts'

export interface Regression extends Change {
  sequence: RecordedSequence
  /** The calls that show it, ending with the one that differs, and how they went. */
  steps: Sequence
  results: Played[]
}

const settleMs = 50
/** Enough for a coin that the recording never saw turn to show its other side. */
const repeatsOfRead = 8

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

async function everFits(player: Player, { sequence, steps, index }: Regression): Promise<boolean> {
  const reads = Array.from({ length: repeatsOfRead }, () => ({
    ...steps.at(-1)!,
    result: stepsOf(sequence)[index]!.result,
  }))
  const repeated = { ...sequence, reads }
  const played = (await player.playAll([repeated])).get(repeated)!
  const misses = changesIn(player, repeated, played).filter((change) => change.index >= sequence.steps.length)
  return misses.length < played.length - sequence.steps.length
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
    const { sequence, index, played, differences } = next
    if (replayed.has(sequence)) {
      const isTossed = !player.isClockHeld && index >= sequence.steps.length && 'value' in played.outcome
      if (!isTossed || !(await everFits(player, next))) confirmed.set(keyOf(next), next)
      else {
        isFlaky(played.call.skill)
        suspects.set(
          sequence,
          suspects.get(sequence)!.filter((change) => change.index !== index),
        )
      }
      continue
    }
    // A write that is left for after the answer may have been missed on a busy machine.
    const mayBeLate = differences.every(({ path }) => path[0] === 'files' || path[0] === 'requests')
    const group = [...first.keys()].filter((other) => player.stateOf(other) === player.stateOf(sequence))
    const again = await player.playAll(group, mayBeLate ? { ...usual, settleMs } : usual)
    for (const other of group) {
      const run = again.get(other) ?? []
      const still = new Set(changesIn(player, other, run).map((change) => change.index))
      // A skill that has hung too often is not called again.
      const holds = (change: Change): boolean =>
        still.has(change.index) || (run[change.index]?.behaviour.outcome ?? 'withheld') === 'withheld'
      for (const change of causesAmong(other, suspects.get(other)!))
        if (!holds(change)) isFlaky(change.played.call.skill)
      suspects.set(other, suspects.get(other)!.filter(holds))
      replayed.add(other)
    }
  }
}

function textsIn(value: unknown): string[] {
  const texts: string[] = []
  forEachLeaf(value, (leaf) => void (typeof leaf === 'string' && leaf.length > 2 && texts.push(leaf)))
  return texts
}

/**
 * What the old version would answer to other calls is not known. So a step may go only if the recorded answer shows
 * nothing that it sent, and if the new answer is the same without it.
 */
export async function shorten(player: Player, regression: Regression): Promise<Regression> {
  const { steps, results, expected, differences, sequence } = regression
  const last = steps.length - 1
  if (last === 0 || sequence.case || results[last]!.outcome.kind === 'timed-out') return regression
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
  const named = earlierWrites.filter((at) => textsIn(steps[at]!.args).some((text) => shown.includes(text)))
  const isRead = !writes(last) && expected.outcome === 'ok' && regression.code !== 'stopped-succeeding'
  const unnamed = isRead && named.length === 0 && stepsNeededBy(steps, last).length === 1 ? earlierWrites : []
  const withFiles = [...steps.keys()].filter((at) =>
    steps[at]!.files?.some(({ path }) => shown.includes(path)),
  )
  const core = [...named, ...unnamed, ...withFiles, last]

  const placesIn = ({ behaviour }: Played): unknown[] =>
    differences.map(({ path }) => valueAt({ outcome: behaviour.outcome, ...partsOf(behaviour) }, path))
  let tried = 0
  for (const wanted of [core, [...earlierWrites, ...core]]) {
    const indexes = [...new Set(wanted.flatMap((at) => stepsNeededBy(steps, at)))].sort((a, b) => a - b)
    if (indexes.length === steps.length || indexes.length === tried) continue
    tried = indexes.length
    const shorter = pickSteps(steps, indexes)
    const played = await player.playAt(shorter, indexes)
    if (isDeepStrictEqual(placesIn(played.at(-1)!), placesIn(results[last]!)))
      return { ...regression, steps: shorter, results: played }
  }
  return regression
}
