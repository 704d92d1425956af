import type { Model } from '../../../harness/core/model.ts'
import { percent } from '../../../harness/evidence/percent.ts'
import { knownMessages } from './known-messages.ts'
import { askJudge } from './verdict.ts'

/** The labels stand for the default threshold, whatever this run's is. */
const lowestGood = 4

export interface Calibration {
  trusted: boolean
  /** The score, as a sentence. */
  summary: string
}

/** Tries the judge on messages that are known to be good or bad. No answer counts as a wrong one. */
export async function calibrate(model: Model, needed: number): Promise<Calibration> {
  const { good, bad } = knownMessages
  const verdicts = await Promise.all([...good, ...bad].map((failure) => askJudge(model, failure)))
  const passed = verdicts
    .slice(0, good.length)
    .filter((verdict) => verdict && verdict.grade >= lowestGood).length
  const failed = verdicts.slice(good.length).filter((verdict) => verdict && verdict.grade < lowestGood).length
  const score = (passed + failed) / verdicts.length
  return {
    trusted: score >= needed,
    summary:
      `${model.name} scored ${percent(score)} in calibration, where ${percent(needed)} is needed: ` +
      `it passed ${passed} of ${good.length} good messages and failed ${failed} of ${bad.length} bad ones.`,
  }
}
