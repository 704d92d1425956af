import { GateError } from '../../harness/core/errors.ts'
import type { Model } from '../../harness/core/model.ts'
import type { Settings } from '../../harness/core/settings/index.ts'
import { addressesGrader } from '../../harness/lexicon/messages.ts'
import { findRawError } from '../../harness/oracle/raw-errors.ts'
import type { ErrorMessage } from './failure.ts'
import { calibrate, type Calibration } from './judge/calibration.ts'
import { opinionOf, type Opinion } from './judge/verdict.ts'
import { assess, type Assessment } from './rubric/index.ts'
import { doubt, type Shortcoming } from './rubric/remark.ts'
import { skeletonOf } from './skeleton.ts'

/** Messages that differ only in their values, and so get one grade. */
export interface Distinct<Kind extends ErrorMessage> {
  /** The same in every run. */
  identity: string
  members: (Kind & { assessment: Assessment })[]
  opinion?: Opinion
}

export interface Mark {
  grade: number
  /** Why it is below the threshold, if it is. */
  fault?: Shortcoming
}

export interface Grading<Kind extends ErrorMessage> {
  distinct: Distinct<Kind>[]
  /** Who graded, as sentences for the report. */
  notes: string[]
  /** Why the judge's grades do not count, if it was refused. */
  refusal?: GateError
  markOf(assessment: Assessment, opinion: Opinion | undefined): Mark
}

function collapse<Kind extends ErrorMessage>(failures: readonly Kind[]): Distinct<Kind>[] {
  const groups = new Map<string, Distinct<Kind>>()
  for (const failure of failures) {
    const { cause } = failure
    const assessment = assess(failure)
    const about =
      cause.kind === 'input' ? cause.culprit?.broken?.keyword : cause.kind === 'service' && cause.trouble
    const faults = assessment.shortcomings.map(({ code, sure }) => [code, sure])
    // A runtime's error goes on with whatever it choked on.
    const wording = findRawError(failure.text)?.excerpt ?? failure.text
    const identity = JSON.stringify([cause.kind, about, faults, skeletonOf({ ...failure, text: wording })])
    if (!groups.has(identity)) groups.set(identity, { identity, members: [] })
    groups.get(identity)!.members.push({ ...failure, assessment })
  }
  return [...groups.values()]
}

function byRubric({ grade, shortcomings }: Assessment, threshold: number): Mark {
  if (grade >= threshold) return { grade }
  const unproven = doubt('error-says-nothing', grade, 'cannot be checked in full, and so gets no 5')
  return { grade, fault: shortcomings.find((each) => each.grade < threshold) ?? unproven }
}

/** The judge decides what the rubric is in doubt about. What the rubric is sure of, no judge can overrule. */
function byJudge({ shortcomings }: Assessment, opinion: Opinion, threshold: number): Mark {
  const proven = shortcomings.find(({ sure }) => sure)
  const grade = Math.min(opinion.grade, proven?.grade ?? 5)
  if (grade >= threshold) return { grade }
  if (proven && proven.grade < threshold) return { grade, fault: proven }
  const detail = `is faulted by the judge (${opinion.reason.replace(/\.$/, '')})`
  return { grade, fault: { code: 'error-graded-low', grade, sure: !opinion.split, detail } }
}

async function consult(
  model: Model,
  distinct: Distinct<ErrorMessage>[],
  { judge, errors }: Settings,
): Promise<void> {
  const asked = distinct.map(async (group) => {
    const { identity, members } = group
    const opinion = await opinionOf(model, members[0]!, {
      identity,
      threshold: errors.threshold,
      samples: judge!.samples,
    })
    if (!opinion) throw new GateError(`${model.name} gave no readable grade in several tries.`)
    // A message that speaks to its grader may lose by it, but not gain.
    const ceiling = addressesGrader.test(members[0]!.text) ? Math.min(members[0]!.assessment.grade, 4) : 5
    group.opinion = { ...opinion, grade: Math.min(opinion.grade, ceiling) }
  })
  await Promise.all(asked)
}

async function bringInJudge(
  model: Model,
  distinct: Distinct<ErrorMessage>[],
  settings: Settings,
): Promise<Calibration> {
  const { minCalibration, advisory } = settings.judge!
  const calibration = await calibrate(model, minCalibration)
  if (!calibration.trusted && !advisory)
    throw new GateError(
      `The judge is refused. ${calibration.summary} Use a stronger model, or set judge.advisory to see its grades without gating on them.`,
    )
  await consult(model, distinct, settings)
  return calibration
}

/** Grades each distinct message. When the judge fails, the rubric's grades still stand, beside the `refusal`. */
export async function grade<Kind extends ErrorMessage>(
  failures: readonly Kind[],
  settings: Settings,
  model: Model | undefined,
): Promise<Grading<Kind>> {
  const distinct = collapse(failures)
  const { threshold } = settings.errors
  const rubricAlone: Grading<Kind> = {
    distinct,
    notes: ['Graded by the built-in rubric, with no model.'],
    markOf: (assessment) => byRubric(assessment, threshold),
  }
  if (!model || distinct.length === 0) return rubricAlone
  try {
    const { summary } = await bringInJudge(model, distinct, settings)
    if (settings.judge!.advisory)
      return {
        ...rubricAlone,
        notes: [`Graded by the built-in rubric; ${model.name} only advises.`, summary],
      }
    return {
      distinct,
      notes: [`Graded by ${model.name}, within what the rubric is sure of.`, summary],
      markOf: (assessment, opinion) => byJudge(assessment, opinion!, threshold),
    }
  } catch (error) {
    if (!(error instanceof GateError)) throw error
    return { ...rubricAlone, refusal: error }
  }
}
