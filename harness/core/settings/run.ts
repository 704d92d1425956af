import { z } from 'zod'
import { isObject } from '../json.ts'
import type { Suite } from '../suite.ts'
import { caseSchema } from './cases.ts'
import { choice, command, duration, oneOrMany, scalar } from './values.ts'

export const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob)

const names = oneOrMany(z.string())
/** Alone, "!wipe" could mean every other skill or none. */
const admissions = names.refine(
  (globs) => globs.length === 0 || globs.some((glob) => !isExclusion(glob)),
  'a glob that starts with "!" only takes skills out of the others: add one, such as "*", or use "skip"',
)

export const defaultAcceptedFile = 'skillgate.accepted.json'

export const runSettings = {
  $schema: z.string().optional(),
  target: z
    .union([
      z.string().min(1),
      z.strictObject({ command, cwd: z.string().optional(), url: z.string().optional() }),
    ])
    .optional()
    .describe(
      'A module, a folder, a declarations file, the URL of an MCP server, or a command that speaks MCP: on stdio, or at its "url".',
    ),
  suites: oneOrMany(z.string().trim().toLowerCase())
    .refine((named) => named.length > 0, 'expected at least one suite')
    .optional()
    .describe('Run only these suites.'),
  all: z.boolean().default(false).describe('Run every suite that the config makes possible.'),
  customSuites: z
    .array(
      z.custom<Suite>(
        (value) => isObject(value) && typeof value.run === 'function',
        'expected a suite from defineSuite',
      ),
    )
    .default([]),
  allow: admissions.default([]).describe('Globs of more skills that may be called.'),
  readOnly: admissions
    .default([])
    .describe(
      'Globs of skills that change nothing, though they do not say so. They may be called, with ids from existing data.',
    ),
  skip: names.default([]).describe('Globs of skills that are never called. Wins over allow and cases.'),
  require: names.default([]).describe('Globs of skills that must succeed at least once.'),
  allowHosts: names.default([]).describe('Outside hosts that the library may reach.'),
  hostBudget: z
    .int()
    .nonnegative()
    .default(0)
    .describe('Generated calls for each skill that reaches an allowed host.'),
  allowRemote: z
    .boolean()
    .default(false)
    .describe('Send generated calls and load to a target on another machine.'),
  headers: z.record(z.string(), z.string()).default({}).describe('Sent to a URL target.'),
  auth: z
    .strictObject({ command })
    .optional()
    .describe('Prints a bearer token. Runs again when the token expires.'),
  env: z
    .union([z.record(z.string(), scalar.optional()), z.array(z.string())])
    .default({})
    .describe('Variables for the library: an object, or a list of NAME=VALUE and of NAMEs to pass on.'),
  seed: z.int().optional().describe('The same seed gives the same inputs.'),
  runs: z
    .int()
    .nonnegative()
    .max(1_000_000)
    .default(100)
    .describe('Random inputs for each skill, on top of the systematic ones.'),
  timeout: duration.default(10_000).describe('Deadline of one call, unless the skill declares its own.'),
  timeLimit: duration.optional().describe('A cap on the whole run. What it cuts is reported as not checked.'),
  workers: z
    .int()
    .min(1)
    .max(64)
    .optional()
    .describe('Instances of the library side by side. By default, up to one for each core.'),
  changed: z
    .string()
    .min(1)
    .optional()
    .describe('A git revision. Only the skills that the changes since then can touch are fuzzed.'),
  startTimeout: duration.default(30_000).describe('How long the library may take to start.'),
  cases: oneOrMany(z.union([z.string(), caseSchema]))
    .default([])
    .describe('Cases, and YAML or JSON files of them.'),
  strict: z.boolean().default(false).describe('Warnings fail the gate too.'),
  severity: z
    .array(
      z.strictObject({
        code: z.string().default('*'),
        skill: z.string().optional(),
        level: choice(['error', 'warning', 'off']),
      }),
    )
    .default([])
    .describe('Changes the severity of findings by globs of code and skill. The last rule that fits wins.'),
  accepted: z.string().default(defaultAcceptedFile).describe('The file that `skillgate accept` writes.'),
  out: z.string().min(1).default('reports').describe('The folder for reports.'),
  trace: z.boolean().default(false).describe('Write every call to trace.jsonl in that folder.'),
  shard: z
    .string()
    .regex(/^[1-9]\d*\/[1-9]\d*$/, 'expected INDEX/COUNT, such as 1/4')
    .optional(),
  chromium: z.string().optional().describe('The browser to use, when it is not on PATH.'),
}
