import { z } from 'zod'

export const modelSettings = {
  judge: z.strictObject({ model: z.string(), baseUrl: z.string().optional() }).optional(),
}
