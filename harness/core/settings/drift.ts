import { z } from 'zod'

export const driftSettings = {
  lock: z.string().default('skillgate.lock.json'),
  offline: z.boolean().default(false),
}
