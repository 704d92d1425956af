import { z } from 'zod'

export const adapterSettings = {
  python: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The interpreter or virtual environment of a Python library. By default the active or the nearest environment, else python3.',
    ),
}
