import { z } from 'zod'
import { messageOf } from '../errors.ts'
import { valueAt } from '../json.ts'
import { expectedRequest } from './upstream.ts'
import { choice, oneOrMany } from './values.ts'

const outcome = choice(['ok', 'refused'])

const pattern = z.string().superRefine((source, context) => {
  try {
    RegExp(source)
  } catch (error) {
    context.addIssue(messageOf(error))
  }
})

const expectation = z.strictObject({
  outcome: outcome.default('ok'),
  contains: oneOrMany(z.string()).optional().describe('Text that the answer must hold.'),
  matches: pattern.optional().describe('A regular expression that the answer must match.'),
  result: z.unknown().optional().describe('Data that the result must hold. Other properties are ignored.'),
  requests: oneOrMany(expectedRequest)
    .optional()
    .describe('Requests that the call must make, in this order. An empty list allows none.'),
})

const step = z.strictObject({
  skill: z.string(),
  args: z.unknown().default({}).describe('"{{NAME.path}}" stands for part of the result of an earlier step.'),
  expect: z
    .union([outcome, expectation])
    .transform((value): Expectation => (typeof value === 'string' ? { outcome: value } : value))
    .optional(),
  as: z.string().optional().describe('The NAME by which later steps refer to this result.'),
})

const about = {
  name: z.string().optional(),
  weight: z.number().positive().optional().describe('Its share of the load test, where the default is 1.'),
  session: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('Makes the case a conversation: the argument that tells one from another, such as "user_id".'),
}

export const caseSchema = z
  .union([step.extend(about), z.strictObject({ ...about, steps: z.array(step).min(1) })])
  .transform((written): Case => {
    if ('steps' in written) return written
    const { name, weight, session, ...only } = written
    return { name, weight, session, steps: [only] }
  })
  .superRefine(({ session, steps }, context) => {
    if (
      session &&
      !steps.some(({ args }) => /^(?:string|number)$/.test(typeof valueAt(args, session.split('.'))))
    )
      context.addIssue({
        code: 'custom',
        path: ['session'],
        message: `no step has text or a number in an argument named "${session}"`,
      })
  })

export type Expectation = z.output<typeof expectation>
export type Step = z.output<typeof step>

/** One of the user's cases. A single call is a case of one step. */
export interface Case {
  name?: string
  weight?: number
  session?: string
  steps: Step[]
}
