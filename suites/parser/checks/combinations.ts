import { Dice } from '../../../harness/schema/dice.ts'
import type { Culprit, Defect } from '../defects.ts'
import type { Result } from '../examiner.ts'
import type { Kind } from '../kinds/kind.ts'
import { plainValue } from '../kinds/valid.ts'
import { advance, begin, finish, type Generated, type Stage, type Step } from '../samples.ts'
import { textPaths, type Original } from '../subjects.ts'
import type { Trial } from '../trial.ts'

const mostValues = 8
const randomStarts = 20
const waysPerKind = 2
/** Failures are kept until the end of their batch. */
const batchSize = 5000
const samplesPerRun = 5

const playing = (part: Kind['part'], kinds: Kind[]): Kind[] => kinds.filter((kind) => kind.part === part)

const waysOf = ({ scores }: Trial, kind: Kind): Step[] => scores.mastered(kind).slice(0, waysPerKind)

/** Whether the answer is the call that the reasoning only considers. */
function isTheDraft({ sample, answer }: Result): boolean {
  const [reasoning = ''] = sample.text.split('</think>')
  return answer.kind === 'calls' && reasoning.includes(JSON.stringify(answer.calls[0]?.arguments))
}

/** What had to be refused is to blame for being accepted. A recovery that went wrong is blamed on `otherwise`. */
function blame(trial: Trial, failure: Result<Generated>, otherwise: Culprit): Defect {
  const kinds = failure.sample.recipe.steps.map(({ kind }) => kind)
  const culprit =
    kinds.find(({ defect }) => defect === 'reasoning' && isTheDraft(failure)) ??
    kinds.find(({ verdict, warning }) => verdict === 'refuse' || warning)
  return trial.defectOf(failure, culprit ?? otherwise)
}

function after(stages: Stage[], step: Step): Stage[] {
  return stages.flatMap((stage) => advance(stage, step) ?? [])
}

/** The step applied to the first of the stages that has a place for it. */
function fit(stages: Stage[], step: Step): Generated[] {
  for (const stage of stages) {
    const next = advance(stage, step)
    if (next) return [finish(next)]
  }
  return []
}

/** A few values with text in them, the built-in ones first, since they have a place for the most kinds. */
function roomiest({ parser }: Trial, originals: Original[]): Stage[] {
  return originals
    .filter((original) => textPaths(original).length > 0)
    .sort((one, other) => Number(one.subject.isOwn) - Number(other.subject.isOwn))
    .slice(0, mostValues)
    .flatMap((original) => begin(original, parser.dialect) ?? [])
}

/** Valid text never reaches a parser's repairs, so each trap is sent again inside each kind of damage. */
export async function checkRepairsAgainstTraps(trial: Trial, originals: Original[]): Promise<void> {
  const passed = trial.scores.passed()
  const values = roomiest(trial, originals)
  const repairs = passed.filter(({ verdict }) => verdict === 'recover').flatMap((kind) => waysOf(trial, kind))
  const cuts = passed.filter(({ defect }) => defect === 'truncation').map((kind) => ({ kind, variant: 0 }))
  for (const trap of playing('content', passed)) {
    const samples = trial.scores
      .mastered(trap)
      .map((content) => after(values, content))
      .flatMap((trapped) => [...repairs, ...cuts].flatMap((step) => fit(trapped, step)))
    await trial.check(samples, (failure) => blame(trial, failure, { id: trap.id, defect: trap.id }))
  }
}

/** A wrapper that can be recovered, around a payload that cannot, is still to be refused. */
export async function checkWrappedFaults(trial: Trial, originals: Original[]): Promise<void> {
  const passed = trial.scores.passed()
  const values = roomiest(trial, originals)
  const samples = playing('fault', passed)
    .flatMap((fault) => waysOf(trial, fault).map((step) => after(values, step)))
    .flatMap((broken) => playing('wrapper', passed).flatMap((kind) => fit(broken, { kind, variant: 0 })))
  await trial.check(samples, (failure) => blame(trial, failure, { id: 'combined' }))
}

function damageAtRandom(start: Stage, kindsByPart: Kind[][], dice: Dice): Generated {
  let stage = start
  for (const kinds of kindsByPart) {
    const kind = dice.pick(kinds)
    if (!kind || !dice.chance(0.6) || stage.recipe.steps.some((step) => step.kind === kind)) continue
    stage = advance(stage, { kind, variant: dice.between(0, 9999) }) ?? stage
  }
  return finish(stage)
}

/** Some of the values, plain and with each trap that the parser is known to get right. */
function startsOf({ parser, scores }: Trial, originals: Original[], dice: Dice): Stage[] {
  const plain = originals
    .filter(({ subject }) => !subject.isOwn || dice.chance(randomStarts / originals.length))
    .flatMap((original) => begin(original, parser.dialect) ?? [])
  const traps = playing('content', scores.passed()).flatMap((trap) => scores.mastered(trap))
  return [{ kind: plainValue, variant: 0 }, ...traps].flatMap((step) => after(plain, step))
}

/** Several kinds at once, chosen by the seed. */
export async function checkRandomCombinations(trial: Trial, originals: Original[]): Promise<void> {
  const { seed, settings } = trial.context
  const dice = new Dice(seed, trial.parser.member)
  const passed = trial.scores.passed()
  const starts = startsOf(trial, originals, dice)
  const kindsByPart = (['fault', 'style', 'style', 'wrapper'] as const).map((part) => playing(part, passed))
  function* damaged(count: number): Generator<Generated> {
    for (let made = 0; made < count && starts.length > 0 && !trial.abandoned; made++)
      yield damageAtRandom(dice.pick(starts)!, kindsByPart, dice)
  }
  for (let left = settings.runs * samplesPerRun; left > 0; left -= batchSize) {
    const known = new Set(trial.reportedCodes())
    await trial.check(damaged(Math.min(left, batchSize)), (failure) => {
      // A defect that is already known would come back under a name that depends on the seed.
      const defect = blame(trial, failure, { id: 'combined' })
      return known.has(defect.code) ? undefined : { ...defect, place: defect.place && 'combined' }
    })
  }
}
