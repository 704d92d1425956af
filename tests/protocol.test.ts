import { existsSync } from 'node:fs'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { describe, expect, test } from 'vitest'
import { codes } from '../suites/protocol/codes.ts'
import { fixture, project } from './support/gate.ts'
import { app, gapsOf, gate, jiti } from './support/platforms.ts'

const target = fixture('platforms/library.ts')
const slowCase = { skill: 'echo', args: { text: 'slowly' } }
const token = { authorization: 'Bearer not-a-real-token' }

const entries = {
  web: { start: app('web') },
  cors: { start: app('web'), origins: 'https://app.example' },
  cli: { command: app('cli') },
  discord: { start: app('discord') },
  slack: { start: app('slack'), event: 'app_mention' },
  stdio: { command: app('mcp') },
  http: { start: app('mcp'), headers: token },
}
const platformOf = { cors: 'web', stdio: 'mcp', http: 'mcp' }

/** One run, in which each app has the one defect that is given for it. */
function play(defects: Record<string, string | undefined>, config = {}) {
  const platforms = Object.entries(defects).map(([entry, DEFECT]) => [
    platformOf[entry] ?? entry,
    { ...entries[entry], env: DEFECT && { DEFECT } },
  ])
  const chromium = 'cors' in defects ? undefined : 'no-such-browser'
  return gate('protocol', { target, chromium, platforms: Object.fromEntries(platforms), ...config })
}

const codeOfDefect = {
  'failure-exits-0': 'cli-exit-code-wrong',
  'success-exits-1': 'cli-exit-code-wrong',
  'error-on-stdout': 'cli-stream-wrong',
  'result-on-stderr': 'cli-stream-wrong',
  'log-on-stdout': 'cli-stream-wrong',
  'follow-up-pings': 'discord-echo-pings',
  'embed-too-long': 'discord-message-too-long',
  'origin-by-prefix': 'web-origin-unchecked',
  'bad-arguments-throw': 'mcp-error-kind-wrong',
  'unknown-tool-succeeds': 'mcp-error-kind-wrong',
}
const expectedOf = (defects) => Object.values<string>(defects).map((defect) => codeOfDefect[defect] ?? defect)

/** An answer that never comes is waited for this long, and three seconds more. */
const impatient = { timeout: '2s' }

const runs: [Record<string, string>, object?][] = [
  [
    {
      discord: 'discord-ping-unanswered',
      slack: 'slack-challenge-unanswered',
      web: 'web-content-type-wrong',
      cli: 'failure-exits-0',
    },
  ],
  [
    {
      discord: 'discord-signature-unchecked',
      slack: 'slack-signature-unchecked',
      web: 'web-bad-body-mishandled',
      cli: 'success-exits-1',
    },
  ],
  [
    {
      discord: 'discord-response-invalid',
      slack: 'slack-replay-accepted',
      web: 'web-body-unlimited',
      cli: 'error-on-stdout',
    },
  ],
  [
    {
      discord: 'discord-deferral-as-message',
      slack: 'slack-ack-failed',
      web: 'web-error-shows-stack',
      cli: 'result-on-stderr',
    },
  ],
  [
    {
      discord: 'discord-message-too-long',
      slack: 'slack-event-runs-twice',
      cors: 'web-origin-blocked',
      stdio: 'bad-arguments-throw',
    },
  ],
  [
    {
      discord: 'discord-echo-pings',
      slack: 'slack-echo-unescaped',
      cors: 'web-origin-unchecked',
      stdio: 'unknown-tool-succeeds',
    },
  ],
  [
    {
      discord: 'discord-caller-missed',
      slack: 'slack-response-url-overused',
      cors: 'origin-by-prefix',
      stdio: 'mcp-malformed-message-fatal',
    },
  ],
  [
    {
      discord: 'embed-too-long',
      slack: 'slack-message-too-long',
      web: 'web-echo-unescaped',
      cli: 'log-on-stdout',
    },
  ],
  [
    { discord: 'discord-command-invalid', web: 'web-refusal-as-failure', stdio: 'mcp-outlives-input' },
    { env: { DEFECT: 'discord-command-invalid' } },
  ],
  [{ discord: 'discord-response-late', http: 'mcp-origin-unchecked' }, { cases: slowCase }],
  [{ slack: 'slack-ack-late', http: 'mcp-token-unchecked' }, { cases: slowCase }],
  [{ discord: 'discord-follow-up-missing', http: 'mcp-malformed-message-fatal' }, impatient],
  [{ slack: 'slack-retry-dropped', stdio: 'mcp-stdout-not-protocol' }, impatient],
  [{ slack: 'slack-answer-missing', discord: 'follow-up-pings' }, impatient],
  [{ slack: 'slack-response-url-kept' }, impatient],
]

describe('protocol', () => {
  test('passes apps that keep every rule, with a slow skill and long answers', async () => {
    const healthy = { cors: undefined, cli: undefined, discord: undefined, slack: undefined, http: undefined }
    const { exitCode, report } = await play(healthy, { cases: slowCase })
    expect(report.findings).toEqual([])
    expect(gapsOf(report)).toBe('')
    expect(exitCode).toBe(0)
  })

  test('finds the defect of each broken app, and nothing else', { timeout: 900_000 }, async () => {
    // Most of a run is spent waiting on a platform's clock, so runs overlap, the longest first.
    await pLimit(5).map(runs.toReversed(), async ([defects, config]) => {
      const { report } = await play(defects, config)
      const found = [...report.problems, ...report.findings.map(({ code }) => code)]
      expect.soft(found.sort(), JSON.stringify(defects)).toEqual(expectedOf(defects).sort())
    })
  })

  test.for(['v1', 'v2', 'stateless'])(
    'raises no error on a server from the official SDK (%s)',
    async (era) => {
      const server = [jiti, fixture('mcp/server.ts'), era]
      const { exitCode, report } = await gate('protocol', { target: { command: [...server, 'stdio'] } })
      expect(report.suites.find(({ name }) => name === 'protocol').cases).toBeGreaterThanOrEqual(5)
      expect(exitCode).toBe(0)
    },
  )

  test('sends no call to a skill that is not allowed', async () => {
    const CALL_LOG = join(project(), 'calls')
    const { report } = await play(
      { web: undefined, cli: undefined, discord: undefined, slack: undefined },
      { skip: 'echo', env: { CALL_LOG } },
    )
    expect(report.findings).toEqual([])
    expect(existsSync(CALL_LOG)).toBe(false)
    expect(gapsOf(report)).toContain('no skill may be called')
  })

  test('has a broken app for every code', () => {
    // mcp-client.test.ts and chat-apps.test.ts have these.
    const elsewhere = [
      'mcp-declining-unhandled',
      'mcp-era-broken',
      'mcp-header-parameter-invalid',
      'slack-message-invalid',
      'discord-message-invalid',
    ]
    expect(new Set([...runs.flatMap(([defects]) => expectedOf(defects)), ...elsewhere])).toEqual(
      new Set(Object.keys(codes)),
    )
  })
})
