import { Dice } from '../../../harness/schema/dice.ts'
import type { Culprit, Defect } from '../defects.ts'
import type { Result } from '../examiner.ts'
import type { Kind } from '../kinds/kind.ts'
import { generate, type Generated, type Step } from '../samples.ts'
import { textPaths, type Original } from '../subjects.ts'
import type { Trial } from '../trial.ts'

const waysPerKind = 2
const batchSize = 2000
const samplesPerRun = 5

const playing = (part: Kind['part'], kinds: Kind[]): Kind[] => kinds.filter((kind) => kind.part === part)

const waysOf = ({ scores }: Trial, kind: Kind): Step[] => scores.mastered(kind).slice(0, waysPerKind)

/** What had to be refused is to blame for being accepted. A recovery that went wrong is blamed on `otherwise`. */
function blame(trial: Trial, failure: Result<Generated>, otherwise: Culprit): Defect {
  const kinds = failure.sample.recipe.steps.map(({ kind }) => kind)
  const culprit = kinds.find(({ verdict, warning }) => verdict === 'refuse' || warning)
  return trial.defectOf(failure, culprit ?? otherwise)
}

/** The first of the values in which these steps all have a place. */
function fit(trial: Trial, originals: Original[], steps: Step[]): Generated[] {
  for (const original of originals) {
    const sample = generate({ ...original, steps }, trial.parser.dialect)
    if (sample) return [sample]
  }
  return []
}

/** A few values with text in them, the built-in ones first, since they have a place for the most kinds. */
function roomiest(originals: Original[]): Original[] {
  const withText = originals.filter((original) => textPaths(original).length > 0)
  return withText.sort((one, other) => Number(one.subject.isOwn) - Number(other.subject.isOwn)).slice(0, 8)
}

/** Valid text never reaches a parser's repairs, so each trap is sent again inside each kind of damage. */
export async function checkRepairsAgainstTraps(trial: Trial, originals: Original[]): Promise<void> {
  const passed = trial.scores.passed()
  const values = roomiest(originals)
  const repairs = passed.filter(({ verdict }) => verdict === 'recover').flatMap((kind) => waysOf(trial, kind))
  const cuts = passed.filter(({ defect }) => defect === 'truncation').map((kind) => ({ kind, variant: 0 }))
  for (const trap of playing('content', passed)) {
    const samples = trial.scores
      .mastered(trap)
      .flatMap((content) => [...repairs, ...cuts].flatMap((step) => fit(trial, values, [content, step])))
    await trial.report(await trial.send(samples), (failure) => blame(trial, failure, trap))
  }
}

/** A wrapper that can be recovered, around a payload that cannot, is still to be refused. */
export async function checkWrappedFaults(trial: Trial, originals: Original[]): Promise<void> {
  const passed = trial.scores.passed()
  const values = roomiest(originals)
  const samples = playing('fault', passed).flatMap((fault) =>
    playing('wrapper', passed).flatMap((wrapper) =>
      waysOf(trial, fault).flatMap((step) => fit(trial, values, [step, { kind: wrapper, variant: 0 }])),
    ),
  )
  await trial.report(await trial.send(samples), (failure) => blame(trial, failure, { id: 'combined' }))
}

function randomSample(trial: Trial, originals: Original[], kindsByPart: Kind[][], dice: Dice): Generated[] {
  const original = dice.pick(originals)
  let sample: Generated | undefined
  for (const kinds of kindsByPart) {
    const kind = dice.pick(kinds)
    const steps = sample?.recipe.steps ?? []
    if (!original || !kind || !dice.chance(0.6) || steps.some((step) => step.kind === kind)) continue
    const step = { kind, variant: dice.between(0, 9999) }
    sample = generate({ ...original, steps: [...steps, step] }, trial.parser.dialect) ?? sample
  }
  return sample ? [sample] : []
}

/** Several kinds at once, chosen by the seed. */
export async function checkRandomCombinations(trial: Trial, originals: Original[]): Promise<void> {
  const { seed, settings } = trial.context
  const dice = new Dice(seed, trial.parser.member)
  const passed = trial.scores.passed()
  const kindsByPart = (['content', 'fault', 'style', 'style', 'wrapper'] as const).map((part) =>
    playing(part, passed),
  )
  for (let left = settings.runs * samplesPerRun; left > 0 && !trial.abandoned; left -= batchSize) {
    const count = Math.min(left, batchSize)
    const samples = Array.from({ length: count }, () =>
      randomSample(trial, originals, kindsByPart, dice),
    ).flat()
    const known = new Set(trial.reportedCodes())
    await trial.report(await trial.send(samples), (failure) => {
      // A defect that is already known would come back under a name that depends on the seed.
      const defect = blame(trial, failure, { id: 'combined' })
      return known.has(defect.code) ? undefined : { ...defect, place: defect.place && 'combined' }
    })
  }
}
