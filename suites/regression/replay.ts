import { groupBy } from '../../harness/evidence/groups.ts'
import { blocksStore, restart, stepsOf, type RecordedSequence } from './format.ts'
import { usual, type Player, type Results } from './player.ts'

export type Run = Map<RecordedSequence, Results>
export type Fits = (sequence: RecordedSequence, results: Results) => boolean

const skillOf = (sequence: RecordedSequence): string => stepsOf(sequence).at(-1)?.skill ?? ''

/** A fresh state costs a start, so sequences that read after the same steps share one, and so do all that only read. */
const groupsOf = (player: Player, sequences: Iterable<RecordedSequence>): RecordedSequence[][] => [
  // In one order however they were listed, as the first call to an instance may be answered otherwise.
  ...groupBy(
    [...sequences].sort((a, b) => skillOf(a).localeCompare(skillOf(b), 'en')),
    (sequence) => player.stateOf(sequence),
  ).values(),
]

const skillsOf = (group: RecordedSequence[]): string[] => group.flatMap(stepsOf).map(({ skill }) => skill)

function writesOnlyScratch(sequences: readonly RecordedSequence[]): boolean {
  const paths = sequences.flatMap(stepsOf).flatMap(({ result }) => Object.keys(result?.files ?? {}))
  return paths.length > 0 && paths.every((path) => path.startsWith('{scratch}/'))
}

/**
 * Plays each group from a fresh state. With `fits`, a group is first tried on the running instance: after its files
 * were put back, or else if it has no skill in common with those before. Only a run that fits counts there.
 */
export async function* replay(
  player: Player,
  sequences: readonly RecordedSequence[],
  fits?: Fits,
  conditions = usual,
): AsyncGenerator<Run> {
  const isInert = ([sequence]: RecordedSequence[]): boolean => player.stateOf(sequence!) === ''
  const hasFault = (group: RecordedSequence[]): boolean =>
    group.flatMap(stepsOf).some((step) => step.skill === restart || blocksStore(step))
  const turnOf = (group: RecordedSequence[]): number => Number(hasFault(group)) - Number(isInert(group))
  const waiting = groupsOf(player, sequences).sort((a, b) => turnOf(a) - turnOf(b))
  const allFit = (run: Run): boolean => [...run].every((one) => fits?.(...one))
  let rewinds = writesOnlyScratch(sequences)
  /** The skills that may have changed the running instance, if it can be used again. */
  let used: string[] | undefined
  while (waiting.length > 0) {
    player.context.progress(`${waiting.length} states to go`)
    rewinds &&= used === undefined || player.rewind()
    const at = waiting.findIndex(
      (group) => used && (rewinds || !skillsOf(group).some((skill) => used!.includes(skill))),
    )
    const group = waiting.splice(Math.max(at, 0), 1)[0]!
    // What a library works out from a date that it was sent is meant to depend on the day.
    const isDated = /\d{4}-\d\d-\d\d/.test(JSON.stringify(group.flatMap(stepsOf).map(({ args }) => args)))
    player.conditions = isDated ? { ...conditions, later: 0 } : conditions
    let run = at >= 0 ? await player.playGroup(group) : undefined
    if (!run || !allFit(run)) {
      await player.reset(player.conditions)
      used = fits && []
      run = await player.playGroup(group)
      // The library keeps some of its state in memory.
      if (at >= 0 && allFit(run)) rewinds = false
    }
    if (hasFault(group)) used = undefined
    else if (!isInert(group)) used?.push(...skillsOf(group))
    yield run
  }
}

export async function playAll(...args: Parameters<typeof replay>): Promise<Run> {
  const run: Run = new Map()
  for await (const part of replay(...args)) for (const one of part) run.set(...one)
  return run
}
