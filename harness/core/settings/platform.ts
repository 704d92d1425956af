import { z } from 'zod'

export const platformSettings = {
  platforms: z.record(z.string(), z.unknown()).default({}),
}
