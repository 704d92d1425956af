import { z } from 'zod'
import { command, oneOrMany } from './values.ts'

export const containmentSettings = {
  disposable: oneOrMany(z.string().trim().min(1))
    .default([])
    .describe(
      'A host:port, socket or path that generated writes may change for real. "*" is the whole machine.',
    ),
  workspace: z
    .strictObject({
      from: z.string().min(1).optional().describe('A folder that is copied into each fresh {scratch}.'),
      setup: command.optional().describe('A command that then runs in {scratch}.'),
    })
    .optional(),
  pin: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .default({})
    .describe('By glob of skill, then of field: the value of every generated call, or null to leave it out.'),
}
