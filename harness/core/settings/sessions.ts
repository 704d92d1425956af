import { z } from 'zod'

export const sessionsSettings = {
  sessions: z
    .strictObject({
      durable: z.boolean().default(true).describe('Whether conversations are meant to outlive a restart.'),
      users: z
        .array(z.union([z.string(), z.number()]))
        .default([])
        .describe('Other values of the session field, for a library that refuses made-up ones.'),
    })
    .prefault({}),
}
