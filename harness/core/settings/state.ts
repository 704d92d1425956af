import { z } from 'zod'

export const stateSettings = {
  state: z.strictObject({}).prefault({}),
}
