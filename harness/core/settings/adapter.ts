import { z } from 'zod'
import { choice, oneOrMany } from './values.ts'

export const mcpRevisions = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'] as const

const mcpClient = z.strictObject({
  revision: choice([...mcpRevisions])
    .optional()
    .describe('The one revision to ask for. By default the newest with a handshake, else the stateless one.'),
  elicitation: choice(['accept', 'decline', 'cancel'])
    .default('accept')
    .describe('What the user does when a tool asks for input.'),
  answers: z
    .record(z.string(), z.unknown())
    .default({})
    .describe(
      "What the user enters, by the field's name. Other fields get their default or a generated value.",
    ),
  sampling: z
    .string()
    .default('This is a sample answer.')
    .describe('What the model says when a tool asks it.'),
  roots: oneOrMany(z.string().min(1))
    .optional()
    .describe('The folders to offer as roots. By default {scratch}.'),
})

export const adapterSettings = {
  mcpClient: mcpClient.prefault({}).describe('How skillgate answers as an MCP client.'),
  python: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The interpreter or virtual environment of a Python library. By default the active or the nearest environment, else python3.',
    ),
  requiredBridges: oneOrMany(choice(['web', 'cli', 'discord', 'slack']))
    .default(['web', 'discord'])
    .describe('The platforms that every skill package must have a bridge for.'),
}
