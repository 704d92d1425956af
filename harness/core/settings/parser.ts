import { z } from 'zod'

export const parserSettings = {
  corpus: z.array(z.string()).default([]),
}
