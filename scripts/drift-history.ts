/**
 * Replays changes that Discord, Slack and MCP really made through `skillgate lock` and the drift suite.
 *
 *   npm run build && npx jiti scripts/drift-history.ts CLONES [ID...]
 *
 * CLONES holds git clones named discord-api-spec and modelcontextprotocol. Packages come from npm.
 */
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { x } from 'tinyexec'
import type { Report } from '../harness/core/report.ts'
import type { Config } from '../harness/core/settings/index.ts'
import { packageFile, readData, writeText } from '../harness/system/files.ts'

/** Puts one version of a source into the project, and gives the `drift` settings that watch it. */
type Version = (project: string) => Promise<Config['drift']>

interface Event {
  id: string
  before: Version
  after: Version
  exitCode: 0 | 1
  /** Each must match a finding ("code: message") or a row of the table of changes ("verdict used item change"). */
  shows: RegExp[]
}

const [clones, ...only] = process.argv.slice(2)
if (!clones) throw new Error('Usage: npx jiti scripts/drift-history.ts CLONES [ID...]')

async function checkOut(repository: string, object: string, file: string): Promise<void> {
  const { stdout } = await x('git', ['-C', resolve(clones!, repository), 'show', object], {
    throwOnError: true,
  })
  await writeText(file, stdout)
}

/** The built-in source, or with `uses` the same document for a library that calls those operations. */
const discord =
  (commit: string, uses?: string): Version =>
  async (project) => {
    await checkOut('discord-api-spec', `${commit}:specs/openapi.json`, join(project, 'spec.json'))
    return uses
      ? { sources: { name: 'discord-api', openapi: 'spec.json', uses } }
      : builtIn('discord', 'discord-api', 'spec.json')
  }

const mcp =
  (revision: string): Version =>
  async (project) => {
    const file = `schema/${revision}/schema.json`
    await checkOut('modelcontextprotocol', `HEAD:${file}`, join(project, file))
    return builtIn('mcp', 'mcp', 'schema/{revision}/schema.json')
  }

const slack =
  (version: string): Version =>
  async () => ({
    sources: {
      name: 'slack-api',
      npm: `@slack/web-api@${version}`,
      methods: 'Methods',
      uses: 'files.upload',
    },
  })

/** With a fixture as Discord sent it before the change. */
const interactions =
  (version: string): Version =>
  async (project) => {
    const ping = { id: '1', application_id: '2', type: 1, token: 't', version: 1, app_permissions: '0' }
    await writeText(
      join(project, 'ping.json'),
      JSON.stringify({ ...ping, entitlements: [], authorizing_integration_owners: {} }),
    )
    const types = { npm: `discord-api-types@${version}`, entry: 'v10.d.ts', receives: 'APIPingInteraction' }
    return { sources: { name: 'interactions', ...types, fixtures: { APIPingInteraction: 'ping.json' } } }
  }

function builtIn(platform: 'discord' | 'mcp', name: string, location: string): Config['drift'] {
  return { sources: platform, locations: { [name]: location }, ignore: ['*-docs-*', 'discord-interactions'] }
}

const event = (id: string, before: Version, after: Version, exitCode: 0 | 1, ...shows: RegExp[]): Event => ({
  id,
  before,
  after,
  exitCode,
  shows,
})
const [guilds, pins, replies] = ['POST /guilds', '* /channels/{id}/pins*', 'POST /webhooks/{id}/{token}']

const history = [
  event(
    'D1',
    discord('e016fa8', guilds),
    discord('6cfd6c0', guilds),
    1,
    /^api-breaking-change: .*POST \/guilds: It was removed/,
  ),
  event('D1-unused', discord('e016fa8'), discord('6cfd6c0'), 0, /^breaking no POST \/guilds It was removed/),
  event(
    'D1-return',
    discord('df66b34', guilds),
    discord('e016fa8', guilds),
    0,
    /^safe yes POST \/guilds It was added/,
  ),
  event(
    'D2',
    discord('8b2a139', pins),
    discord('50c0411', pins),
    0,
    ...['GET', 'PUT', 'DELETE'].map(
      (method) => new RegExp(`^api-deprecation: .*${method} /channels/.*/pins`),
    ),
  ),
  event(
    'D3',
    discord('fe94711', replies),
    discord('3d082b9', replies),
    0,
    /^safe yes POST \/webhooks.*"body.components" now takes.*maxItems: 10/,
  ),
  event(
    'D3-reversed',
    discord('3d082b9', replies),
    discord('fe94711', replies),
    1,
    /^api-breaking-change: .*"body.components" no longer takes.*maxItems: 10/,
  ),
  event(
    'D4',
    discord('1b537b3'),
    discord('237c1d4'),
    0,
    /^safe yes POST \/interactions.* now takes.*13/,
    /^safe .*type" may now be 6/,
  ),
  event(
    'D5',
    interactions('0.37.119'),
    interactions('0.37.120'),
    1,
    /^payload-off-spec: .*"attachment_size_limit" is required/,
  ),
  event(
    'S1',
    slack('7.19.0'),
    slack('8.0.0'),
    1,
    /^api-breaking-change: .*files\.upload: It was removed/,
    /^breaking no rtm\.start It was removed/,
    /^breaking no workflows\.stepCompleted It was removed/,
  ),
  event(
    'M1',
    mcp('2025-03-26'),
    mcp('2025-06-18'),
    0,
    /^breaking no JSONRPCBatchRequest It was removed/,
    /^safe yes ListToolsResult "tools\[\].outputSchema" was added/,
  ),
  event(
    'M2',
    mcp('2025-11-25'),
    mcp('2026-07-28'),
    1,
    /^api-breaking-change: .*InitializeRequest: It was removed/,
    ...['resultType', 'ttlMs', 'cacheScope'].map(
      (name) => new RegExp(`^api-breaking-change: .*"${name}" is now required`),
    ),
  ),
]

async function replay({ id, before, after, exitCode, shows }: Event): Promise<boolean> {
  const project = await mkdtemp(join(tmpdir(), 'skillgate-history-'))
  async function skillgate(
    version: Version,
    ...args: string[]
  ): Promise<{ exitCode?: number; stderr: string }> {
    await writeText(
      join(project, 'skillgate.config.json'),
      JSON.stringify({ target: 'skills.mjs', drift: await version(project) }),
    )
    return x(process.execPath, [packageFile('dist/harness/cli/bin.js'), ...args], {
      nodeOptions: { cwd: project },
    })
  }
  try {
    await writeText(
      join(project, 'skills.mjs'),
      "export default { skills: () => [{ name: 'ping' }], call: () => 'pong' }",
    )
    const locked = await skillgate(before, 'lock')
    if (locked.exitCode !== 0) throw new Error(`${id} could not be locked: ${locked.stderr}`)
    const run = await skillgate(after, 'run', '--suite', 'drift')
    const { findings, suites } = (await readData(join(project, 'reports/report.json'))) as Report
    const lines = [
      ...findings.map(({ code, message }) => `${code}: ${message}`),
      ...suites.flatMap(({ exhibits }) =>
        exhibits.flatMap((exhibit) =>
          exhibit.kind === 'table' ? exhibit.rows.map((row) => row.join(' ')) : [],
        ),
      ),
    ]
    const evidence = shows.map((pattern) => lines.find((line) => pattern.test(line)))
    const holds = run.exitCode === exitCode && !evidence.includes(undefined)
    console.log(
      `${holds ? 'as expected' : 'UNEXPECTED'}  ${id}: exit ${run.exitCode}, ${findings.length} findings`,
    )
    for (const line of holds ? evidence : lines) console.log(`    ${line}`)
    return holds
  } finally {
    await rm(project, { recursive: true })
  }
}

for (const each of history.filter(({ id }) => only.length === 0 || only.includes(id)))
  if (!(await replay(each))) process.exitCode = 1
