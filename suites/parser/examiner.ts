import type { Outcome } from '../../harness/core/call.ts'
import { readAnswer, type Answer } from './answers.ts'
import type { Context } from './codes.ts'
import { judge, type Grade } from './judge.ts'
import { requestFor, type Parser } from './parsers.ts'
import type { Sample } from './samples.ts'

export interface Result<Tried extends Sample = Sample> {
  sample: Tried
  outcome: Outcome
  answer: Answer
  grade: Grade
}

/** Sends the samples to the parser, and grades each answer. */
export async function examine<Tried extends Sample>(
  { library }: Context,
  { member, layout, dialect }: Parser,
  samples: Tried[],
): Promise<Result<Tried>[]> {
  const outcomes = await library.sendEach(
    samples.map(({ text, subject }) => requestFor(member, text, subject.name)),
  )
  return outcomes.flatMap((outcome, index) => {
    const sample = samples[index]
    if (!sample) return []
    const answer = readAnswer(outcome, layout, sample.subject.name)
    return { sample, outcome, answer, grade: judge(sample, answer, dialect) }
  })
}
