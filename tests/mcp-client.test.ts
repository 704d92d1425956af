import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'
import { bareServer } from './support/mcp.ts'

const suites = ['--suite', 'arguments,protocol', '--runs', '1']
const gate = (source, ...flags) =>
  skillgate(['run', ...flags, '--', process.execPath, 'server.mjs'], {
    cwd: project({ 'server.mjs': source }),
  })

test('tools that need a whole client are checked, across a redirect and an expired session', async () => {
  const child = spawn(process.execPath, ['--import', 'jiti/register', fixture('mcp/asking.ts')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill())
  const url = String(await once(child.stdout, 'data')).trim()
  const { report, output } = await skillgate(['run', url, ...suites])
  expect(report.problems, output).toEqual([])
  expect(codesOf(report)).toEqual(['careless_confirm mcp-declining-unhandled', 'late_crash raw-error'])
  const idle = report.skills.filter(({ name, succeeded }) => succeeded === 0 && name !== 'late_crash')
  expect(idle).toMatchObject([
    { name: 'sign_in', notCalled: expect.stringContaining('open https://example.invalid/login.') },
  ])
})

test('each malformed message is one error, and its well-formed twin none', async () => {
  const before = `tools.push({ ...tools[0], name: 'listed', outputSchema: { type: 'array' }, annotations: {} })
    const notify = (level) => console.log(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message', params: { level, data: 1 } }))`
  const call = `notify(n === 3 ? 'warn' : 'warning')
    if (n === 9) return { content: '4' }
    if (n === 0) return { content: [{ type: 'json', json: {} }] }
    return { content: [{ type: 'text', text: 'ok' }, { type: 'resource_link', uri: 'a://b', name: 'b' }], extra: 1 }`
  const { report } = await gate(bareServer({ before, call }), '--suite', 'contract,arguments', '--runs', '60')
  const found = report.findings.filter(({ code }) => code === 'mcp-message-malformed')
  expect(found.map(({ skill, place, input }) => [place, skill, input]).sort()).toEqual([
    ['notifications/message level', undefined, undefined],
    ['tools/call content', 'work', { n: 9 }],
    ['tools/call content[].type', 'work', { n: 0 }],
    ['tools/list outputSchema.type', 'listed', undefined],
  ])
  expect(found.every(({ severity }) => severity === 'error')).toBe(true)
})

test('a server that is late to ask for roots is not blamed for waiting', async () => {
  const before = `process.stdin.on('data', (line) => /"roots"/.test(line) && setInterval(() => {}, 1000))`
  expect(codesOf((await gate(bareServer({ before }), '--suite', 'protocol')).report)).toEqual([])
})

test('a task that never ends is no hang, and is soon left alone', async () => {
  const before = `tools[0].execution = { taskSupport: 'required' }; tools[0].timeoutMs = 1000; let made = 0`
  const call = `if (++made > 70) process.exit(1)
    return { task: { taskId: 'one', status: 'working', createdAt: '', lastUpdatedAt: '', ttl: null } }`
  const source = bareServer({ before, call })
    .replace('2025-06-18', '2025-11-25')
    .replace('const methods = {', `$& 'tasks/result': () => new Promise(() => {}),`)
  const { report } = await gate(source, '--suite', 'arguments', '--runs', '200')
  expect(codesOf(report)).toEqual([])
  expect(report.skills[0].notCalled).toContain('its task did not end')
})

test('a revision that does not exist is an error', async () => {
  const { report } = await gate(bareServer().replace('2025-06-18', '1.0'), '--suite', 'contract')
  expect(codesOf(report)).toEqual(['mcp-message-malformed'])
})

test("a server of both eras is tried on both, and the SDK's rejection of a result is no refusal", async () => {
  const source = `import { McpServer } from '@modelcontextprotocol/server'
    import { serveStdio } from '@modelcontextprotocol/server/stdio'
    import { z } from 'zod'
    const about = { description: 'Shows one thing.', annotations: { readOnlyHint: true, openWorldHint: false } }
    const text = (text) => ({ content: [{ type: 'text', text }] })
    const marked = (name) => ({ ...about, inputSchema: z.object({ on: z.boolean().meta({ 'x-mcp-header': name }) }) })
    serveStdio(({ era }) => {
      const server = new McpServer({ name: 'both', version: '1.0.0' })
      const session = era === 'legacy' ? { user: 'Kim' } : undefined
      server.registerTool('whoami', about, () => text(session.user))
      server.registerTool('nothing', about, () => text(JSON.stringify(undefined)))
      server.registerTool('good_header', marked('On'), () => text('ok'))
      server.registerTool('bad_header', marked('On or off'), () => text('ok'))
      return server
    })`
  const { report } = await gate(source, ...suites)
  expect(codesOf(report)).toEqual(['nothing mcp-message-malformed', 'whoami mcp-era-broken'])
  expect(codesOf(report, 'warning').filter((code) => code.includes('mcp-header'))).toEqual([
    'bad_header mcp-header-parameter-invalid',
  ])
})
