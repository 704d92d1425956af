import { z } from 'zod'
import { choice, duration, oneOrMany } from './values.ts'

const share = z.number().min(0).max(1, 'expected a share from 0 to 1, such as 0.9')

const judge = z.strictObject({
  model: z.string('expected the name of a model, as in --judge MODEL').min(1),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'expected a URL such as http://127.0.0.1:8080/v1' })
    .optional()
    .describe('An OpenAI-compatible endpoint. The default is OPENAI_BASE_URL, or else OpenAI.'),
  cache: z
    .union([z.string().min(1), z.literal(false)])
    .default('skillgate.judge.json')
    .describe('The file that keeps answers. Commit it, and CI is repeatable and free.'),
  tokenBudget: z.int().positive().default(1_000_000).describe('The most tokens that one run may spend.'),
  maxOutputTokens: z.int().positive().default(2000).describe('The longest answer, reasoning included.'),
  concurrency: z.int().min(1).max(64).default(4).describe('Requests at once.'),
  timeout: duration.default(120_000).describe('Deadline of one request.'),
  retries: z.int().min(0).max(10).default(4).describe('After a 429, a server error or a lost connection.'),
  toolCalls: choice(['native', 'prompt'])
    .default('native')
    .describe('With "prompt", skills are listed in the prompt, for a model that has no tool calling.'),
  samples: z.int().min(1).max(15).default(3).describe('Grades to take of a message near the threshold.'),
  minCalibration: share.default(0.85).describe('The share of known messages that a judge must get right.'),
  advisory: z.boolean().default(false).describe("Show the judge's grades, but let the rubric alone gate."),
})

const errors = z.strictObject({
  threshold: z.int().min(1).max(5).default(4).describe('The lowest grade that passes.'),
  faults: z
    .record(z.string(), choice(['service', '429', '401', 'exception']))
    .default({})
    .describe("What each of the adapter's faults stands for, where its name does not say."),
  repairs: z
    .int()
    .nonnegative()
    .default(20)
    .describe('Distinct messages of each kind on which a model is tried as the agent.'),
})

export const promptSchema = z
  .strictObject({
    prompt: z.string().trim().min(1),
    skill: z
      .string()
      .trim()
      .nullable()
      .optional()
      .describe('The skill to pick; "none" or null for no skill.'),
    none: z.literal(true).optional(),
    args: z.record(z.string(), z.unknown()).optional().describe('Arguments that the call must hold.'),
  })
  .refine(
    ({ skill, none }) => (skill === undefined) === (none === true),
    'expected either skill: NAME or skill: none',
  )

const selection = z.strictObject({
  prompts: oneOrMany(z.union([z.string(), promptSchema]))
    .default([])
    .describe('Prompts, and YAML, JSON or JSON Lines files of them.'),
  repeats: z.int().min(1).max(100).default(3).describe('How often each prompt is asked.'),
  threshold: share.default(0.9).describe('The lowest share of right calls that passes.'),
  system: z.string().optional().describe("Your agent's system prompt."),
  temperature: z.number().min(0).max(2).optional().describe("The default is the endpoint's."),
})

export const modelSettings = {
  judge: judge.optional().describe('The model that grades messages and picks skills.'),
  errors: errors.prefault({}),
  selection: selection.prefault({}),
}

export type JudgeSettings = z.output<typeof judge>
