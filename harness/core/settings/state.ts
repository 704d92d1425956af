import { z } from 'zod'
import { effects } from '../skill.ts'
import { duration } from './values.ts'

const side = z.union([
  z.string().transform((skill) => ({ skill, args: undefined })),
  z.strictObject({ skill: z.string(), args: z.record(z.string(), z.unknown()).optional() }),
])

const pair = z.strictObject({
  write: side.describe('The writing skill, or it and its arguments with "{marker}" where text goes.'),
  read: side.describe(
    'The reading skill, or it and its arguments, which may be "{write.NAME}" and "{result.NAME}".',
  ),
})

export const stateSettings = {
  effects: z
    .record(z.string(), z.enum(effects))
    .default({})
    .describe('What a skill does, by its name, where "skillgate inspect" shows a wrong guess.'),
  state: z
    .strictObject({
      pairs: z.array(pair).default([]).describe('Write-and-read pairs that are not found by themselves.'),
      timeLimit: duration.default(300_000).describe('After this long the suite begins no further check.'),
    })
    .prefault({}),
}
