import { z } from 'zod'
import { choice, oneOrMany } from './values.ts'

export const adapterSettings = {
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
