// A Python library in Chinese. PLANTED switches its defects on, and without it each has a healthy twin.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

function copy(more = {}) {
  const cwd = project()
  cpSync(fixture('office-zh'), cwd, { recursive: true })
  edit(cwd, 'skillgate.config.yaml', (config) => stringify({ ...parse(config), ...more }))
  return cwd
}

function edit(cwd, name, change) {
  writeFileSync(join(cwd, name), change(readFileSync(join(cwd, name), 'utf8')))
}

function gate(suites, planted, more = {}) {
  const flags = ['--seed', '1', '--runs', '10', '--env', `PLANTED=${planted.join()}`]
  return skillgate(['run', ...flags, ...suites.flatMap((suite) => ['--suite', suite])], { cwd: copy(more) })
}

const all = (report) => [...codesOf(report), ...codesOf(report, 'warning').map((code) => `${code} (warning)`)]
const findingOf = (report, code) => report.findings.find((finding) => finding.code === code)

test('the healthy library ships with no finding, and its spans bring the tracing suite on', async () => {
  const { exitCode, report } = await gate([], [])
  expect([exitCode, all(report)]).toEqual([0, []])
  expect(report.suites.filter(({ status }) => status === 'passed').map(({ name }) => name)).toEqual(
    expect.arrayContaining(['arguments', 'parser', 'state', 'sessions', 'consistency', 'tracing']),
  )
})

test('finds what is wrong with conversations, and a write that a restart undoes', async () => {
  const planted = ['conversation-leak', 'conversation-lost', 'turn-counts-twice', 'conversation-disturbed']
  const { report } = await gate(['sessions', 'state'], [...planted, 'write-not-saved'])
  expect(all(report)).toEqual([
    'book_room conversation-leak',
    'create_meeting write-not-kept',
    'order_lunch conversation-disturbed',
    'request_leave conversation-lost',
    'claim_expense turn-not-idempotent (warning)',
  ])
})

test('a conversation need not outlive a restart when the config says so, but must go as it expects', async () => {
  const say = (message) => ({ skill: 'request_leave', args: { user_id: 'kim', message } })
  const cases = [
    { session: 'user_id', steps: [say('探亲'), say('周五')] },
    { session: 'user_id', ...say('你好'), skill: 'book_room', expect: { contains: '再见' } },
  ]
  const more = { cases, sessions: { durable: false } }
  const { report } = await gate(['sessions'], ['conversation-lost'], more)
  expect(all(report)).toEqual(['book_room conversation-failed'])
})

test('finds what is wrong with spans', async () => {
  const planted = [
    'missing-span',
    'span-left-open',
    'failure-not-traced',
    'failure-unexplained',
    'secret-in-span',
    'span-attribute',
    'trace-not-continued',
    'trace-not-propagated',
    'success-traced-as-failure',
  ]
  const { report, output } = await gate(['tracing'], planted, { tracing: { exportTimeout: '2s' } })
  expect(all(report)).toEqual([
    'delete_meeting failure-unexplained',
    'draft_agenda missing-span',
    'get_order failure-not-traced',
    'get_order secret-in-span',
    'list_orders secret-in-span',
    'list_orders span-left-open',
    'draft_invitation span-attribute (warning)',
    'get_order trace-not-continued (warning)',
    'list_meetings success-traced-as-failure (warning)',
    'list_orders missing-span (warning)',
    'list_orders trace-not-propagated (warning)',
  ])
  expect(findingOf(report, 'failure-not-traced').observed).toContain('execute_tool get_order')
  expect(output + JSON.stringify(report)).not.toContain('7f3a9c1e5b2d8046')
})

test('finds wrong answers and crashes with no case', async () => {
  const planted = [
    'crossed-answer',
    'option-dropped',
    'message-too-long',
    'unknown-id',
    'unconfirmed',
    'parser-crash',
  ]
  const { report } = await gate(['arguments', 'parser', 'state', 'consistency'], planted)
  expect(codesOf(report)).toEqual([
    'delete_meeting unconfirmed-change',
    'draft_agenda outcome-differs',
    'draft_invitation result-differs',
    'get_meeting raw-error',
    'get_order crossed-answer',
    'parser-crashed',
  ])
})

test('finds a crossed answer under load, and none in the reads beside it', async () => {
  const more = {
    load: { duration: '2s', users: 16, p95: '20s' },
    platforms: {},
    skip: ['*_meeting*', 'list_orders'],
  }
  const { report } = await gate(['load'], ['crossed-answer'], more)
  expect(codesOf(report)).toEqual(['get_order crossed-under-load'])
})

test('drift reads a local spec file offline', async () => {
  const cwd = copy()
  const drift = () => skillgate(['run', '--suite', 'drift', '--offline'], { cwd })
  await skillgate(['lock', '--offline'], { cwd })
  expect((await drift()).exitCode).toBe(0)
  edit(cwd, 'orders.openapi.yaml', (spec) => spec.replace('name: key', 'name: token'))
  const { exitCode, report } = await drift()
  expect([exitCode, JSON.stringify(report.findings)]).toEqual([1, expect.stringContaining('token')])
})

test('finds a revert during which calls fail', async () => {
  // The app keeps running, as behind a load balancer, so only the revert itself can make calls fail.
  const more = {
    skip: ['*_meeting*', '*_order*', 'draft_agenda'],
    cases: [],
    services: {
      web: { command: ['python3', 'app.py'], env: { PORT: '{port:web}' }, ready: { port: '{port:web}' } },
    },
    platforms: { web: { url: 'http://127.0.0.1:{port:web}/skills/{skill}' } },
  }
  const [healthy, planted] = await Promise.all(
    [[], ['revert-drops-calls']].map((defects) => gate(['rollback'], defects, more)),
  )
  expect([healthy.exitCode, codesOf(planted.report)]).toEqual([0, ['revert-drops-calls']])
})
