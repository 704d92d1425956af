import { z } from 'zod'
import type { Invariant } from '../invariant.ts'
import { choice, command, duration, oneOrMany } from './values.ts'

const invariant = z.strictObject({
  name: z.string().min(1),
  skill: oneOrMany(z.string()).optional(),
  on: choice(['success', 'any']).optional(),
  check: z.custom<Invariant['check']>((value) => typeof value === 'function', 'expected a function'),
})

export const regressionSettings = {
  snapshots: z
    .string()
    .min(1)
    .default('skillgate.snapshots')
    .describe('The folder that `skillgate snapshot` writes and `regression` replays.'),
  against: z.string().min(1).optional().describe('A git ref whose behaviour `regression` compares with.'),
  regression: z
    .strictObject({
      ignore: oneOrMany(z.string().min(1))
        .default([])
        .describe(
          'Parts that are not compared: a property name, a place such as items[].score, or a /pattern/.',
        ),
      holdStill: z.boolean().default(true).describe("Hold the library's clock and random numbers still."),
      build: command
        .optional()
        .describe('With "against": builds the old version in its temporary work tree.'),
      buildTimeout: duration.default(600_000).describe('How long that may take.'),
    })
    .prefault({}),
  invariants: z.array(invariant).default([]).describe('Functions of a call and its answer that must hold.'),
}
