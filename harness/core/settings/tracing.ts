import { z } from 'zod'
import { duration, oneOrMany, scalar } from './values.ts'

export const tracingSettings = {
  tracing: z
    .strictObject({
      attributes: z
        .union([
          oneOrMany(z.string().min(1)).transform((names) =>
            Object.fromEntries(names.map((name) => [name, '*'])),
          ),
          z.record(z.string(), scalar),
        ])
        .optional()
        .describe(
          'What a skill\'s span must have, in place of the GenAI conventions: names, or names with values, where "{skill}" is the skill\'s name and "*" is any value.',
        ),
      exportTimeout: duration.default(7000).describe('How long a span may take to arrive.'),
    })
    .prefault({}),
}
