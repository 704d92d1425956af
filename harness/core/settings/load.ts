import { z } from 'zod'
import { duration } from './values.ts'

export const loadSettings = {
  load: z.strictObject({ duration: duration.optional(), profile: z.string().optional() }).prefault({}),
}
