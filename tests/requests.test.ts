import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

const token = 'hd-7Qx2Lm9Vb4Tz8Kd1'

function gate(config, args = ['--suite', 'requests']) {
  const { env, ...rest } = config
  const written = {
    target: fixture('requests/helpdesk.mjs'),
    allow: ['*'],
    env: { HELPDESK_TOKEN: token, ...env },
    ...rest,
  }
  return skillgate(['run', ...args], { cwd: project({ 'skillgate.config.json': written }) })
}

it('names each planted wrong request, with no mock given', async () => {
  const { report, exitCode, cwd } = await gate({ env: { PLANTED: '1' } })
  expect(codesOf(report)).toEqual([
    'add_note unescaped-in-request',
    'add_tags argument-not-sent',
    'close_tickets argument-not-sent',
    'create_ticket argument-not-sent',
    'get_agent unescaped-in-request',
    'get_attachment credential-to-other-host',
    'get_comment wrong-value-sent',
    'get_draft read-sends-write',
    'get_ticket id-not-sent',
    'get_weather credential-to-other-host',
    'list_agents argument-not-sent',
    'list_groups wrong-value-sent',
    'list_macros wrong-value-sent',
    'list_tags wrong-value-sent',
    'list_tickets argument-not-sent',
    'search_agents wrong-value-sent',
    'search_articles unescaped-in-request',
  ])
  expect(codesOf(report, 'warning')).toEqual([
    'delete_ticket write-sends-only-reads',
    'find_tickets read-sends-write',
    'get_account credential-not-sent',
    'nearby_offices argument-not-sent',
    'update_contact argument-not-sent',
    'update_ticket argument-not-sent',
  ])
  expect(exitCode).toBe(1)
  expect(readFileSync(join(cwd, 'reports/report.json'), 'utf8')).not.toContain(token)
})

it('passes their healthy twins and look-alikes', async () => {
  const { report, exitCode } = await gate({})
  expect(codesOf(report)).toEqual([])
  expect(codesOf(report, 'warning')).toEqual(['find_tickets read-sends-write'])
  expect(exitCode).toBe(0)
})

const upstreams = [fixture('requests/helpdesk.yaml')]
const tickets = 'list_tickets,get_ticket,create_ticket,delete_ticket'

it('holds requests to an OpenAPI file', async () => {
  const { report } = await gate({ upstreams, env: { PLANTED: '1', SKILLS: `${tickets},add_note,list_tags` } })
  expect(codesOf(report)).toEqual(
    expect.arrayContaining([
      'add_note request-breaks-openapi',
      'create_ticket argument-not-sent',
      'delete_ticket write-sends-only-reads',
      'list_tags request-breaks-openapi',
      'list_tickets argument-not-sent',
    ]),
  )
})

it('runs by itself, and blames a wrapper neither for what its mock ignores nor for what it passes on', async () => {
  const { report } = await gate({ upstreams, timeout: '500ms', env: { SKILLS: tickets } }, ['--runs', '5'])
  const found = report.findings.filter(({ suite }) => suite !== 'errors' && suite !== 'contract')
  expect(found.filter(({ severity, code }) => severity === 'error' && code !== 'raw-error')).toEqual([])
  expect(found.map(({ code }) => code)).not.toContain('argument-ignored')
  expect(codesOf(report, 'warning')).toEqual(
    expect.arrayContaining(['list_tickets invalid-accepted', 'list_tickets request-breaks-openapi']),
  )
  expect(report.suites.find(({ name }) => name === 'requests').cases).toBeGreaterThan(0)
})

it('checks the requests that cases expect', async () => {
  const list = { skill: 'list_tickets', args: { status: 'open', page: 2 } }
  const create = { skill: 'create_ticket', args: { title: 'a', description: 'b' } }
  const cases = [
    { name: 'line', ...list, expect: { requests: 'get /v1/tickets?page=2' } },
    {
      name: 'parts',
      ...list,
      expect: { requests: { url: 'https://*/tickets', query: { page: 2, sort: null } } },
    },
    { name: 'header', ...list, expect: { requests: { headers: { 'Content-Type': 'application/json' } } } },
    { name: 'body', ...create, expect: { requests: { method: 'post', body: { title: 'a' } } } },
    { name: 'wrong query', ...list, expect: { requests: 'GET /v1/tickets?status=open' } },
    { name: 'wrong body', ...create, expect: { requests: { body: { description: 'b' } } } },
    { name: 'wrong count', ...list, expect: { requests: ['GET /v1/tickets', 'GET /v1/tickets'] } },
    { name: 'wrong to send', ...list, expect: { requests: [] } },
  ]
  const { report } = await gate({ cases, allow: [], env: { PLANTED: '1', SKILLS: tickets } })
  expect(report.findings.map(({ code, place }) => `${code} ${place}`).sort()).toEqual(
    cases
      .slice(4)
      .map(({ name }) => `unexpected-request ${name}`)
      .sort(),
  )
  expect(report.problems).toEqual([])
})
