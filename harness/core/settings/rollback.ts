import { z } from 'zod'
import { command, duration } from './values.ts'

const written = z.strictObject({
  deploy: command.optional().describe('Puts the new version in place.'),
  revert: command.optional().describe('Puts the old version back.'),
  from: z
    .string()
    .min(1)
    .optional()
    .describe('In place of the commands: the git ref of the old version. The new one is the working tree.'),
  build: command.optional().describe('With "from": runs in the temporary work tree after each checkout.'),
  recoverWithin: duration
    .default(60_000)
    .describe('From the start of the revert until the old version answers.'),
  successRate: z
    .number()
    .min(0)
    .max(1, 'expected a share from 0 to 1, such as 0.95')
    .optional()
    .describe('The share of calls that must succeed while the revert is under way.'),
  deployTimeout: duration.default(600_000).describe('How long the deploy command, or a build, may take.'),
})

export const rollbackSettings = {
  rollback: written
    .transform(({ deploy, revert, from, build, ...limits }, context) => {
      if (deploy && revert && !from && !build) return { deploy, revert, ...limits }
      if (from && !deploy && !revert) return { from, build, ...limits }
      context.addIssue('expected either "deploy" and "revert", or "from" with an optional "build"')
      return z.NEVER
    })
    .optional(),
}

export type RollbackSettings = NonNullable<z.output<typeof rollbackSettings.rollback>>
