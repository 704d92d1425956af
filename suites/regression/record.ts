import { isObject, type JsonObject } from '../../harness/core/json.ts'
import { PatternLearner, todayMasker, withoutStamps } from '../../harness/oracle/comparer/index.ts'
import { pickSteps } from '../../harness/sequence/index.ts'
import { changesIn, partsOf, withoutHashes } from './changes.ts'
import {
  stepsOf,
  withSteps,
  type Behaviour,
  type RecordedSequence,
  type RecordedStep,
  type Snapshot,
} from './format.ts'
import { mapTexts, withoutMachine } from './observe/portable.ts'
import { wasAnswered, type Conditions, type Played, type Player, type Results } from './player.ts'
import { playAll, type Fits, type Run } from './replay.ts'

/** After a run under the usual conditions, these show what varies by itself. Only the last is on another day. */
const otherConditions: Conditions[] = [
  { seed: 2, tick: 7, drag: 13, reversed: true, settleMs: 10 },
  { seed: 3, tick: 3, drag: 1100, later: 430 * 86_400_000 + 5.3 * 3_600_000 },
]

export async function playOtherwise(player: Player, first: Run): Promise<Run[]> {
  const outline = (results: Results = []): string =>
    withoutStamps(JSON.stringify(results.map((played) => played?.behaviour)))
  const isAlike: Fits = (sequence, results) => outline(results) === outline(first.get(sequence))
  // Where chance is not held, a second try would hide what the first has shown to vary.
  const fits = player.isClockHeld ? isAlike : undefined
  // On another day, what mixes the held clock with a file's or a database's own shows. Without those, it is compared.
  const meetsFiles = [...first].some(
    ([sequence, results]) =>
      stepsOf(sequence).some(({ files }) => files) || results.some((played) => played?.paths.length),
  )
  const runs: Run[] = []
  for (const conditions of otherConditions)
    runs.push(
      await playAll(player, [...first.keys()], fits, meetsFiles ? conditions : { ...conditions, later: 0 }),
    )
  return runs
}

const pathsIn = (played: Played | undefined): string[] =>
  Object.keys(played?.behaviour.files ?? {}).map(withoutHashes)

/** Files that every run changes, but not in the same steps. */
function unsteadyFilesOf(runs: Results[]): string[] {
  const stepsChanging = (path: string, run: Results): string =>
    run.flatMap((played, at) => (pathsIn(played).includes(path) ? at : [])).join()
  return [...new Set(runs.flat().flatMap(pathsIn))].filter((path) => {
    const steps = runs.map((run) => stepsChanging(path, run))
    // A name that gives way to another in some run holds an id or a date, and is masked.
    const hasTwin = runs.every((run) =>
      run.every((played, at) => pathsIn(played).length === pathsIn(runs[0]![at]).length),
    )
    return steps.some((own) => own !== steps[0]) && (new Set(steps.filter(Boolean)).size > 1 || !hasTwin)
  })
}

function learnResults(
  player: Player,
  sequence: RecordedSequence,
  runs: Results[],
): (Behaviour | undefined)[] {
  const steps = stepsOf(sequence)
  const learner = new PatternLearner(runs.length - 1)
  const maskToday = todayMasker(!player.isClockHeld)
  const sent = JSON.stringify(steps.map(({ args, files }) => [args, files]))
  const laidOut = new Set<string>()
  return steps.map(({ skill, result }, at) => {
    const behaviours = runs.map((run) => run[at]?.behaviour)
    const outcome = behaviours[0]?.outcome
    if (!outcome || behaviours.some((other) => other?.outcome !== outcome)) return { outcome: 'varies' }
    if (!result && (outcome === 'ok' || outcome === 'unanswered')) return undefined
    const learnt = learner.learn(behaviours.map((behaviour) => partsOf(behaviour!, sequence.unsteadyFiles)))
    if (!isObject(learnt) || '$varies' in learnt) return { outcome: 'varies' }
    const { requests, files, ...answers } = withoutMachine(maskToday(learnt, sent) as JsonObject)
    const kind = [
      skill,
      outcome,
      answers.layout,
      isObject(answers.answer) && Object.keys(answers.answer).length,
    ].join()
    if (laidOut.has(kind)) delete answers.layout
    laidOut.add(kind)
    const unlessEmpty = (part: unknown): unknown =>
      Object.keys(part as object).length > 0 ? part : undefined
    return JSON.parse(
      JSON.stringify({ outcome, ...answers, requests: unlessEmpty(requests), files: unlessEmpty(files) }),
    )
  })
}

/** Without the steps that a release could not be held to: those that crashed or hung, and all after them. */
function recordablePart(sequence: RecordedSequence, first: Results): RecordedSequence | undefined {
  const { steps, reads } = sequence
  const end = steps.findIndex((_, at) => !wasAnswered(first[at]))
  const kept =
    end >= 0
      ? {
          ...sequence,
          steps: pickSteps(steps, [...steps.keys()].slice(0, end)) as RecordedStep[],
          reads: undefined,
        }
      : { ...sequence, reads: reads?.filter((_, at) => wasAnswered(first[steps.length + at])) }
  return stepsOf(kept).some(({ result }) => result) ? kept : undefined
}

/**
 * The sequence with what `runs` did, the first of them under the usual conditions. With `isOld`, the results that
 * it has are kept wherever they still hold, so that a diff shows only the change.
 */
function recordSequence(
  player: Player,
  planned: RecordedSequence,
  runs: Results[],
  lazyFiles: string[],
  isOld: boolean,
): RecordedSequence | undefined {
  const first = runs[0]!
  const misfits = (sequence: RecordedSequence): Set<number> =>
    new Set(changesIn(player, sequence, first).map(({ index }) => index))
  const stale = isOld ? misfits(planned) : undefined
  if (stale?.size === 0) return planned

  const unsteadyFiles = [
    ...new Set([
      ...(planned.unsteadyFiles ?? []),
      ...unsteadyFilesOf(runs),
      ...(planned.reads ? lazyFiles : []),
    ]),
  ]
  const sequence = unsteadyFiles.length > 0 ? { ...planned, unsteadyFiles } : planned
  const steps = stepsOf(sequence)
  const withResults = (results: (Behaviour | undefined)[]): RecordedSequence =>
    withSteps(
      sequence,
      steps.map((step, at) => ({ ...step, result: results[at] })),
    )
  const learnt = learnResults(player, sequence, runs)
  const unnumbered = mapTexts(learnt, (text) => text.replace(/(?<=\{(?:id|uuid)):\d+(?=\})/g, ''))
  const unfit = misfits(withResults(unnumbered))
  const candidates = [
    ...(stale ? [steps.map(({ result }, at) => (stale.has(at) ? learnt[at] : result))] : []),
    learnt,
    // Where the end of an id cannot be told, it cannot be followed from step to step.
    unnumbered.map((result, at): Behaviour | undefined => (unfit.has(at) ? { outcome: 'varies' } : result)),
  ].map(withResults)
  const recorded = candidates.find((candidate) => misfits(candidate).size === 0) ?? candidates.at(-1)!
  // What this run may not call is no reason to forget what it did.
  const isNarrower = isOld && first.some((played) => played?.behaviour.outcome === 'withheld')
  return isNarrower ? recorded : recordablePart(recorded, first)
}

/** The snapshots with what `runs` did, less those in which nothing is left. */
export function recordAll(
  player: Player,
  snapshots: readonly Snapshot[],
  runs: readonly Run[],
  old: ReadonlySet<RecordedSequence> = new Set(),
): Snapshot[] {
  // A store that the first read creates belongs to no read in particular.
  const lazyFiles = [...runs[0]!].flatMap(([{ steps }, results]) =>
    results.slice(steps.length).flatMap(pathsIn),
  )
  return snapshots.flatMap((snapshot) => {
    const sequences = snapshot.sequences.flatMap(
      (sequence) =>
        recordSequence(
          player,
          sequence,
          runs.map((run) => run.get(sequence) ?? []),
          lazyFiles,
          old.has(sequence),
        ) ?? [],
    )
    return sequences.length > 0 ? { ...snapshot, sequences } : []
  })
}
