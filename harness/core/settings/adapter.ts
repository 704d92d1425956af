import { z } from 'zod'

export const adapterSettings = {
  python: z.string().optional(),
}
