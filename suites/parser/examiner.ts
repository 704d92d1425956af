import type { Outcome } from '../../harness/core/call.ts'
import { sendInChunks } from '../../harness/system/chunks.ts'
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

/** Sends the samples to the parser, grades each answer, and gives the results that `keeps` wants. */
export async function examine<Tried extends Sample>(
  { library }: Context,
  { member, layout, dialect }: Parser,
  samples: Iterable<Tried>,
  keeps: (result: Result<Tried>) => boolean,
): Promise<Result<Tried>[]> {
  const kept: Result<Tried>[] = []
  await sendInChunks<Tried, Outcome>(samples, {
    send: (chunk) =>
      library.sendEach(chunk.map(({ text, subject }) => requestFor(member, text, subject.name))),
    judge(sample, outcome) {
      const answer = readAnswer(outcome, layout, sample.subject.name, sample.text)
      const result = { sample, outcome, answer, grade: judge(sample, answer, dialect) }
      if (keeps(result)) kept.push(result)
    },
  })
  return kept
}
