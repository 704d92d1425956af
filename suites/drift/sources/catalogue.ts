import { isUrl } from '../../../harness/system/target.ts'
import { didYouMean } from '../../../harness/evidence/did-you-mean.ts'
import { GateError } from '../../../harness/core/errors.ts'
import type { BuiltIn, PageSource, Source, Use } from '../../../harness/core/settings/drift.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { matchesAny } from '../glob.ts'

const github = 'https://raw.githubusercontent.com'
const mcpRepository = 'modelcontextprotocol/modelcontextprotocol'

function pages(platform: string, base: string, changelog: string, paths: string[]): PageSource[] {
  const nameOf = (path: string): string => `${platform}-docs-${path.split('/').at(-1)!.toLowerCase()}`
  return [
    ...paths.map((path) => ({ name: nameOf(path), page: `${base}/${path}` })),
    { name: nameOf('changelog'), page: `${base}/${changelog}`, changelog: true },
  ]
}

const replyFields = ['content', 'flags', 'allowed_mentions']
const commandFields = ['name', 'description', 'type', 'options']
const use = (item: string, prefix: string, fields: string[]): Use => ({
  item,
  fields: fields.map((field) => `${prefix}${field}`),
})

const builtIns: Record<BuiltIn, Source[]> = {
  discord: [
    {
      name: 'discord-api',
      openapi: `${github}/discord/discord-api-spec/main/specs/openapi.json`,
      uses: [
        use('POST /interactions/{id}/{token}/callback', 'body.', [
          'type',
          ...replyFields.map((field) => `data.${field}`),
        ]),
        use('POST /webhooks/{id}/{token}', 'body.', replyFields),
        use('PATCH /webhooks/{id}/{token}/messages/@original', 'body.', replyFields),
        use('PUT /applications/{id}/commands', 'body[].', commandFields),
      ],
    },
    // Discord's own spec leaves out the interactions that it sends.
    {
      name: 'discord-interactions',
      npm: 'discord-api-types@latest',
      entry: 'v10.d.ts',
      receives: ['APIPingInteraction', 'APIChatInputApplicationCommandInteraction'],
      uses: [
        use('*', '', [
          'id',
          'application_id',
          'type',
          'token',
          'data.name',
          'data.options',
          'member.user.id',
          'user.id',
        ]),
      ],
    },
    ...pages('discord', 'https://docs.discord.com/developers', 'change-log', [
      'interactions/overview',
      'interactions/receiving-and-responding',
      'interactions/application-commands',
      'resources/webhook',
      'resources/message',
    ]),
  ],
  // Slack's published spec has not changed since 2020, so its SDKs stand in for it.
  slack: [
    {
      name: 'slack-api',
      npm: '@slack/web-api@latest',
      methods: 'Methods',
      baseUrl: 'https://slack.com/api',
      uses: [use('chat.postMessage', 'body.', ['channel', 'text', 'thread_ts']), { item: 'auth.test' }],
    },
    { name: 'slack-payloads', npm: '@slack/bolt@latest', receives: ['SlashCommand', 'EnvelopedEvent'] },
    ...pages('slack', 'https://docs.slack.dev', 'changelog', [
      'interactivity/implementing-slash-commands',
      'interactivity/handling-user-interaction',
      'apis/events-api',
      'authentication/verifying-requests-from-slack',
      'messaging/formatting-message-text',
      'reference/methods/chat.postMessage',
    ]),
  ],
  mcp: [
    {
      name: 'mcp',
      jsonSchema: `${github}/${mcpRepository}/main/schema/{revision}/schema.json`,
      revisions: `https://api.github.com/repos/${mcpRepository}/contents/schema`,
      sends: ['*Result'],
      receives: ['*Request', '*Notification'],
      // From 2026-07-28 on, server/discover stands in the place of initialize.
      uses: ['Initialize', 'Discover', 'ListTools', 'CallTool'].map((method) => ({ item: `${method}Re*` })),
    },
  ],
  openai: [
    {
      name: 'openai',
      openapi: `${github}/openai/openai-openapi/main/openapi.yaml`,
      only: ['POST /chat/completions', 'POST /responses', 'POST /embeddings'],
      uses: [
        use('POST /chat/completions', '', [
          'body.tools[].type',
          'body.tools[].function',
          'choices[].message.tool_calls',
        ]),
        use('POST /responses', 'body.tools[].', ['name', 'description', 'parameters', 'strict']),
      ],
    },
  ],
  anthropic: [
    {
      name: 'anthropic',
      npm: '@anthropic-ai/sdk@latest',
      entry: 'resources/messages/messages.d.ts',
      sends: ['Tool', 'ToolResultBlockParam'],
      receives: ['ToolUseBlock'],
    },
  ],
}

export interface Watched<Of extends Source = Source> {
  source: Of
  /** `platform` is a built-in source that the user did not name. */
  origin: 'user' | 'built-in' | 'platform'
}

/** The sources that the config names, and the built-in ones of the chat platforms that it sets up. */
export function sourcesOf({ settings, platforms }: Pick<SuiteContext, 'settings' | 'platforms'>): Watched[] {
  const { sources, locations, ignore } = settings.drift
  const known = Object.values(builtIns).flatMap((group) => group.map(({ name }) => name))
  for (const name of Object.keys(locations))
    if (!known.includes(name))
      throw new GateError(
        `"drift.locations" names "${name}", which is no built-in source.${didYouMean(name, known)}`,
      )

  const expand = (name: BuiltIn, origin: Watched['origin']): Watched[] =>
    builtIns[name].map((source) => ({ source: relocated(source, locations[source.name]), origin }))
  const implied = (['discord', 'slack'] as const).filter(
    (name) => platforms.configured.includes(name) && !sources.includes(name),
  )
  const watched = [
    ...[...new Set(sources)].flatMap((source): Watched[] =>
      typeof source === 'string' ? expand(source, 'built-in') : [{ source, origin: 'user' }],
    ),
    ...implied.flatMap((name) => expand(name, 'platform')),
  ].filter(({ source }) => !matchesAny(ignore, source.name))
  const twice = watched.map(({ source }) => source.name).find((name, at, names) => names.indexOf(name) < at)
  if (twice) throw new GateError(`Two sources in "drift.sources" are named "${twice}". Rename one.`)
  return watched
}

/** Whether it can be read with no network. To npm, a path opens with a dot, a slash or "file:", or names a tarball. */
export function isLocal({ source }: Watched): boolean {
  if ('page' in source) return false
  if ('npm' in source)
    return !isUrl(source.npm) && /^(?:[./]|~\/|file:)|^[^:@]*\.(?:tgz|tar(?:\.gz)?)$/.test(source.npm)
  return !('openapi' in source ? [source.openapi] : [source.jsonSchema, source.revisions ?? '']).some(isUrl)
}

function relocated(source: Source, location: string | undefined): Source {
  if (location === undefined) return source
  if ('page' in source) return { ...source, page: location }
  if ('npm' in source) return { ...source, npm: location }
  if ('openapi' in source) return { ...source, openapi: location }
  return {
    ...source,
    jsonSchema: location,
    revisions: isUrl(location) ? source.revisions : undefined,
  }
}
