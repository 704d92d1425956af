import { z } from 'zod'
import { oneOrMany } from './values.ts'

export const parserSettings = {
  corpus: oneOrMany(z.string()).default([]).describe("Files of your own samples of a model's text."),
  callTemplate: z
    .string()
    .refine(
      (template) => template.split('{arguments}').length === 2,
      'expected one {arguments} in it, as in "CALL {name} WITH {arguments}"',
    )
    .optional()
    .describe('How a call is written, for a parser whose envelope is not recognised.'),
}
