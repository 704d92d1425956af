import { z } from 'zod'

export const contractSettings = {
  providers: z.array(z.string()).optional(),
}
