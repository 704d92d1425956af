import { z } from 'zod'
import { choice, duration, oneOrMany } from './values.ts'

const durationOfProfile = { quick: 30_000, release: 600_000 }

const users = z.int().positive().max(5000)
const successRate = z.number().gt(0).max(1, 'expected a share from 0 to 1, such as 0.999')

const memory = z.strictObject({
  growth: z
    .number()
    .positive()
    .max(1, 'expected a share from 0 to 1, such as 0.05')
    .default(0.05)
    .describe('The share by which a leak may grow the memory after warm-up.'),
  bytesPerCall: z
    .number()
    .positive()
    .default(512)
    .describe('A leak of this many bytes a call fails, however large the process is.'),
})

const skillLimits = z.strictObject({
  weight: z.number().nonnegative().optional().describe('Its share of the mix. 0 leaves it out.'),
  successRate: successRate.optional(),
  p95: duration.optional(),
  stores: z.number().nonnegative().optional().describe('Bytes that one call is meant to keep in memory.'),
})

export const loadSettings = {
  load: z
    .strictObject({
      profile: choice(['quick', 'release']).default('quick').describe('quick is 30 s, release 10 minutes.'),
      duration: duration
        .refine((ms) => ms >= 1000, 'expected at least 1 second, with its unit, such as "30s"')
        .optional()
        .describe("Takes the place of the profile's length."),
      users: users.default(100).describe('Virtual users, each with no think time.'),
      rate: z.int().positive().max(100_000).optional().describe('Start this many calls a second instead.'),
      successRate: successRate.default(0.999).describe('The share of calls that must succeed as skills.'),
      p95: duration.default(2000).describe('The time within which 95% of calls must be answered.'),
      memory: memory.prefault({}),
      skills: z.record(z.string(), skillLimits).default({}).describe('Weights and limits by skill name.'),
      maxWrites: z
        .int()
        .positive()
        .default(6000)
        .describe('Calls to each writing skill, while the mix has something else to send.'),
      platforms: oneOrMany(z.string())
        .optional()
        .describe('The platforms to drive. By default all but cli; with none, the target itself.'),
      isolation: z
        .strictObject({
          spike: z.string().describe('The platform that gets the spike.'),
          users: users.default(300),
          duration: duration.default(10_000),
        })
        .optional()
        .describe('After the run, spike one platform. The others must keep their p95.'),
      k6: z.string().optional().describe('The k6 program, when it is not on PATH.'),
    })
    .transform((load) => ({ ...load, duration: load.duration ?? durationOfProfile[load.profile] }))
    .prefault({}),
}

export type LoadSettings = z.output<typeof loadSettings.load>
