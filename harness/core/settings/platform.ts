import { z } from 'zod'
import type { Convention, DiscordCommand, PlatformDefinition, SlackCommand } from '../platform.ts'
import { choice, command, duration, oneOrMany, scalar } from './values.ts'

export const builtInPlatforms = ['web', 'cli', 'discord', 'slack', 'mcp'] as const

function callback<Callback>(): z.ZodOptional<z.ZodType<Callback, Callback>> {
  return z.custom<Callback>((value) => typeof value === 'function', 'expected a function').optional()
}

type ConventionKeys<Message> = {
  [Key in keyof Convention<Message>]-?: ReturnType<typeof callback<NonNullable<Convention<Message>[Key]>>>
}

function convention<Message>(): ConventionKeys<Message> {
  return { encode: callback(), cannotCarry: callback(), decode: callback() }
}

const url = z.string().regex(/^https?:\/\/\S+$/i, 'expected an http or https URL')

const port = z.union([
  z.int().min(1).max(65_535),
  z.string().regex(/^(\d+|\{port:[\w-]+\})$/, 'expected a port or {port:NAME}'),
])

const child = {
  cwd: z.string().optional(),
  env: z
    .record(z.string(), scalar)
    .default({})
    .describe('More variables. "{SLACK_SIGNING_SECRET}" stands for the variable that skillgate supplies.'),
}

const readiness = z.union([
  z.strictObject({ url: url.describe('Ready once it answers a GET with a status below 400.') }),
  z.strictObject({ port: port.describe('Ready once it takes connections.') }),
  z.strictObject({ output: z.string().min(1).describe('Ready once it has printed this text.') }),
  z.strictObject({ command: command.describe('Ready once this command exits with 0.') }),
])

const skills = oneOrMany(z.string().min(1))
  .optional()
  .describe('Globs of the skills that it serves. By default, all.')

const app = {
  ...child,
  skills,
  start: command.optional().describe('Starts the app, which is given its port as PORT.'),
  url: url.optional().describe('Where requests go. Without "start", the app must be running already.'),
  ready: readiness.optional().describe('By default, the app is ready once its port takes connections.'),
}

const ownPort = (name: string): z.ZodDefault<typeof port> =>
  port.default(`{port:${name}}`).describe('The port of the default "url". By default, a free one.')

const apiPort = (name: string): z.ZodDefault<typeof port> =>
  port
    .default(`{port:${name}-api}`)
    .describe("The port of the stand-in for this service's API. By default, a free one.")

const headers = z.record(z.string(), z.string()).default({})

const chat = z.strictObject({
  command: z.string().default('ask').describe("The command, or the URL's {skill}, that takes a prompt."),
  field: z.string().default('message').describe('The option or JSON field that holds the prompt.'),
  apiPort: apiPort('model'),
})

const model = z
  .union([z.literal(true).transform(() => chat.parse({})), chat])
  .optional()
  .describe('A model picks the skill in this app, so OPENAI_BASE_URL points it at a scripted stand-in.')

const placeholder = z
  .string()
  .min(1)
  .optional()
  .describe('Text that marks a message as "working on it", so that the answer is still to come.')

const web = z.strictObject({
  ...app,
  ...convention<unknown>(),
  port: ownPort('web'),
  model,
  headers,
  routes: z
    .record(
      z.string(),
      z
        .string()
        .regex(/^(GET|POST|PUT|PATCH|DELETE) +\/\S*$/i, 'expected a route such as "GET /orders/{id}"'),
    )
    .default({})
    .describe('The method and path of each skill that is not a POST to "url".'),
  origins: oneOrMany(z.union([z.literal('*'), url]))
    .optional()
    .describe('The origins whose pages may call the app.'),
})

const cli = z.strictObject({
  ...child,
  skills,
  ...convention<string[]>(),
  model,
  command: command.optional().describe('The program. The skill is appended, unless {skill} stands for it.'),
})

const discord = z.strictObject({
  ...app,
  ...convention<DiscordCommand>(),
  port: ownPort('discord'),
  apiPort: apiPort('discord'),
  placeholder,
  model,
  privateKey: z
    .string()
    .regex(/^[\da-f]{64}$/i, 'expected an Ed25519 seed as 64 hexadecimal digits')
    .optional()
    .describe('A test key, for a running app that holds its public half.'),
})

const slack = z.strictObject({
  ...app,
  ...convention<SlackCommand>(),
  port: ownPort('slack'),
  apiPort: apiPort('slack'),
  placeholder,
  model,
  command: z
    .union([z.string().startsWith('/'), z.literal(false)])
    .default('/{skill}')
    .describe(
      'The slash command. Without {skill}, the text begins with the skill. With false, calls are events.',
    ),
  event: choice(['app_mention', 'message']).optional().describe('The event that the app answers, if any.'),
  eventsUrl: url.optional().describe('Where events go, if not to "url".'),
  signingSecret: z.string().min(1).optional().describe('The test secret of a running app.'),
})

const mcp = z.strictObject({
  ...app,
  port: ownPort('mcp'),
  headers,
  command: command.optional().describe('A server on stdio. For one on HTTP, give "start" or "url".'),
})

const custom = z
  .strictObject({
    ...app,
    ...convention<unknown>(),
    name: z
      .string()
      .regex(/^[\w-]+$/, 'expected letters, digits, "_" and "-"')
      .refine(
        (name) => !builtInPlatforms.some((taken) => taken === name),
        'a built-in platform has this name',
      ),
    encode: callback<Convention<unknown>['encode']>().unwrap(),
    deliver: callback<NonNullable<PlatformDefinition['deliver']>>(),
  })
  .transform((platform) => ({ ...platform, port: `{port:${platform.name}}` }))

/** An entry with neither an app nor an encoder would be passed over in silence. */
function isUsable(entry: { start?: unknown; url?: unknown; encode?: unknown }): boolean {
  return Boolean(entry.start ?? entry.url ?? entry.encode)
}
const needsApp = 'needs "start" or "url"'

const service = z.strictObject({ ...child, command, ready: readiness.optional() })

export const platformSettings = {
  platforms: z
    .strictObject({
      web: web.refine(isUsable, needsApp).optional(),
      cli: cli.refine((entry) => entry.command ?? entry.encode, 'needs "command"').optional(),
      discord: discord
        .refine(isUsable, needsApp)
        .refine(
          (entry) => entry.start ?? entry.privateKey ?? !entry.url,
          'a running app needs "privateKey", the test key whose public half it holds',
        )
        .optional(),
      slack: slack
        .refine((entry) => isUsable(entry) || entry.command !== '/{skill}', needsApp)
        .refine((entry) => entry.command || entry.event, 'needs "event" when "command" is false')
        .refine(
          (entry) => entry.start ?? entry.signingSecret ?? !entry.url,
          'a running app needs "signingSecret"',
        )
        .optional(),
      mcp: mcp
        .refine((entry) => entry.command ?? isUsable(entry), 'needs "command", "start" or "url"')
        .optional(),
    })
    .default({})
    .describe('The apps that serve the library, and the conventions of their bridges.'),
  customPlatforms: z
    .array(
      custom.refine(
        (entry) => entry.deliver ?? !(entry.start ?? entry.url),
        'needs "deliver" to reach its app',
      ),
    )
    .default([])
    .describe('Platforms from definePlatform.'),
  services: z
    .record(z.string(), service)
    .default({})
    .describe('Helper processes by name. They start in this order, before the library.'),
  consistency: z
    .strictObject({
      ignore: oneOrMany(z.string().min(1))
        .default([])
        .describe('Parts of results that may differ: a property name, or a place such as data.items[].host.'),
      calls: z.int().nonnegative().default(24).describe('Generated inputs for each skill on live platforms.'),
    })
    .prefault({}),
  protocol: z
    .strictObject({
      oversizedBytes: z
        .int()
        .positive()
        .max(256 * 2 ** 20)
        .default(16 * 2 ** 20)
        .describe('The size of a body that the web app must refuse.'),
      linger: duration.default(500).describe('How long to listen for messages that should not come.'),
    })
    .prefault({}),
}

export type WebSettings = z.output<typeof web>
export type CliSettings = z.output<typeof cli>
export type DiscordSettings = z.output<typeof discord>
export type SlackSettings = z.output<typeof slack>
export type McpSettings = z.output<typeof mcp>
export type CustomSettings = z.output<typeof custom>
export type AppSettings = Pick<WebSettings, keyof typeof app | 'port'>
export type ChatSettings = z.output<typeof chat>
export type Readiness = z.output<typeof readiness>
