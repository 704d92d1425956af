import type { Culprit, Defect } from '../defects.ts'
import type { Result } from '../examiner.ts'
import type { Kind } from '../kinds/kind.ts'
import { advance, begin, finish, type Generated, type Stage, type Step } from '../samples.ts'
import { textPaths, type Original } from '../subjects.ts'
import type { Trial } from '../trial.ts'

const mostValues = 8
const waysPerKind = 2

export const playing = (part: Kind['part'], kinds: Kind[]): Kind[] =>
  kinds.filter((kind) => kind.part === part)

const waysOf = ({ scores }: Trial, kind: Kind): Step[] => scores.mastered(kind).slice(0, waysPerKind)

/** Whether the answer is the call that the reasoning only considers. */
function isTheDraft({ sample, answer }: Result): boolean {
  const [reasoning = ''] = sample.text.split('</think>')
  return answer.kind === 'calls' && reasoning.includes(JSON.stringify(answer.calls[0]?.arguments))
}

/** What had to be refused is to blame for being accepted. A recovery that went wrong is blamed on `otherwise`. */
export function blame(trial: Trial, failure: Result<Generated>, otherwise: Culprit): Defect {
  const kinds = failure.sample.recipe.steps.map(({ kind }) => kind)
  const culprit =
    kinds.find(({ defect }) => defect === 'reasoning' && isTheDraft(failure)) ??
    kinds.find(({ verdict, warning }) => verdict === 'refuse' || warning)
  return trial.defectOf(failure, culprit ?? otherwise)
}

export function after(stages: Stage[], step: Step): Stage[] {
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
