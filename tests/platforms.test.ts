import { once } from 'node:events'
import { createServer } from 'node:net'
import { describe, expect, onTestFinished, test } from 'vitest'
import { fixture, project, skillgate } from './support/gate.ts'
import { app, gapsOf, gate } from './support/platforms.ts'

const target = fixture('platforms/library.ts')
const comparedOn = (report) =>
  Object.fromEntries(
    report.suites
      .find(({ name }) => name === 'consistency')
      .exhibits[0].rows.map(([name, count]) => [name, count]),
  )

/** The library, for apps that are written in the test. */
const files = {
  'lib.mjs': `export const call = (name, { text }) => (typeof text === 'string' ? { said: text } : { error: 'text is needed' })
    const parameters = { type: 'object', properties: { text: { type: 'string', maxLength: 200 } }, required: ['text'] }
    export default { skills: () => [{ name: 'echo', parameters, annotations: { readOnlyHint: true, openWorldHint: false } }], call }`,
}

test(
  'the reference library gives one result on all five platforms, and keeps their rules',
  { timeout: 900_000 },
  async () => {
    const cwd = project()
    const config = fixture('assistant/skillgate.config.ts')
    const flags = ['--suite', 'consistency,protocol', '--env', 'OTEL_SDK_DISABLED=true']
    const { exitCode, report } = await skillgate(
      ['run', '--config', config, ...flags, '--out', `${cwd}/reports`],
      { cwd },
    )
    expect(report.findings).toEqual([])
    expect(gapsOf(report)).not.toMatch(/discord/)
    for (const platform of ['web', 'cli', 'discord', 'slack', 'mcp'])
      expect(comparedOn(report)[platform]).toBeGreaterThan(10)
    expect(exitCode).toBe(0)
  },
)

test('split, deferred and escaped answers are read back whole', async () => {
  const platforms = {
    discord: { start: app('discord') },
    slack: { start: app('slack'), command: false, event: 'app_mention' },
    mcp: { command: app('mcp') },
  }
  const { exitCode, report } = await gate('consistency', {
    target,
    platforms,
    cases: { skill: 'echo', args: { text: '<b> & 😀 '.repeat(240) } },
  })
  expect(report.findings).toEqual([])
  expect(Math.min(...Object.values<number>(comparedOn(report)))).toBeGreaterThan(20)
  expect(exitCode).toBe(0)
})

test('an event has entities, which the app must undo', async () => {
  const slack = {
    start: app('slack'),
    command: false,
    event: 'app_mention',
    env: { DEFECT: 'entities-left' },
  }
  const { report } = await gate('consistency', { target, platforms: { slack } })
  expect(report.findings).toMatchObject([{ message: expect.stringContaining('entities are left in it') }])
})

test('a result that a chat cannot show as it is raises no alarm', async () => {
  const lib = `export const call = (name) => ({ nothing: '', pending: 'Processing your order...' })[name]
    const annotations = { readOnlyHint: true, openWorldHint: false }
    export default { skills: () => ['nothing', 'pending'].map((name) => ({ name, annotations, parameters: { type: 'object' } })), call }`
  const slack = `import { createServer } from 'node:http'
    import { text } from 'node:stream/consumers'
    import { call } from './lib.mjs'
    createServer(async (request, response) => {
      response.end(call(new URLSearchParams(await text(request)).get('command').slice(1)) || 'Done.')
    }).listen(process.env.PORT, '127.0.0.1')`
  const config = { target: 'lib.mjs', platforms: { slack: { start: ['node', 'slack.mjs'] } } }
  const { exitCode, report } = await gate('consistency', config, { 'lib.mjs': lib, 'slack.mjs': slack })
  expect([exitCode, report.findings]).toEqual([0, []])
})

test('a stock Bolt app is driven with config alone', async () => {
  const bolt = `
    import { App } from '@slack/bolt'
    import { call } from './lib.mjs'
    const app = new App({ token: process.env.SLACK_BOT_TOKEN, signingSecret: process.env.SLACK_SIGNING_SECRET })
    app.command('/echo', async ({ command, ack, respond }) => {
      await ack()
      await respond(JSON.stringify(call('echo', JSON.parse(command.text))))
    })
    app.message('echo', async ({ message, say }) => {
      await say({ blocks: [{ type: 'section', text: { type: 'mrkdwn', text: 'Hey there <@' + message.user + '>!' } }], text: 'Hey there!' })
    })
    await app.start({ port: process.env.PORT || 3000, host: '127.0.0.1' })`
  const config = { target: 'lib.mjs', platforms: { slack: { start: ['node', 'app.mjs'], event: 'message' } } }
  const { report } = await gate('consistency,protocol', config, { ...files, 'app.mjs': bolt })
  expect(comparedOn(report).slack).toBeGreaterThan(20)
  // Bolt leaves both to the app.
  expect(report.findings.map(({ code }) => code).sort()).toEqual([
    'slack-echo-unescaped',
    'slack-event-runs-twice',
  ])
})

test("the stand-in model makes an app call the skill under test, through each of OpenAI's APIs", async () => {
  const chat = `
    import { createServer } from 'node:http'
    import { json } from 'node:stream/consumers'
    import OpenAI from 'openai'
    import { call } from './lib.mjs'
    const openai = new OpenAI()
    const run = ({ name, arguments: text }) => JSON.stringify(call(name, JSON.parse(text.replace('=', ''))))
    async function complete(content, stream) {
      const ask = async (messages) => (await (stream ? openai.chat.completions.stream({ model: 'm', messages }).finalChatCompletion() : openai.chat.completions.create({ model: 'm', messages }))).choices[0].message
      const first = await ask([{ role: 'user', content }])
      const [{ id, function: called }] = first.tool_calls
      return (await ask([{ role: 'user', content }, first, { role: 'tool', tool_call_id: id, content: run(called) }])).content
    }
    async function respond(content, stream) {
      const ask = (input) => (stream ? openai.responses.stream({ model: 'm', input }).finalResponse() : openai.responses.create({ model: 'm', input }))
      const [called] = (await ask(content)).output
      return (await ask([{ type: 'function_call_output', call_id: called.call_id, output: run(called) }])).output[0].content[0].text
    }
    createServer(async (request, response) => {
      const { message } = await json(request)
      const replies = new Set(await Promise.all([complete, respond].flatMap((api) => [api(message, false), api(message, true)])))
      response.writeHead(replies.size === 1 ? 200 : 500, { 'content-type': 'application/json' }).end(JSON.stringify({ said_by_model: [...replies][0] }))
    }).listen(process.env.PORT, '127.0.0.1')`
  const config = { target: 'lib.mjs', platforms: { web: { start: ['node', 'chat.mjs'], model: true } } }
  const { report } = await gate('consistency', config, { ...files, 'chat.mjs': chat })
  expect(report.findings).toMatchObject([
    { code: 'result-differs', input: { text: expect.stringContaining('=') } },
  ])
})

test('a web service with routes and a declarations file is a target', async () => {
  const service = `
    import { createServer } from 'node:http'
    createServer(({ method, url }, response) => {
      const known = method === 'GET' && url === '/orders/a%2F1?fields=id&fields=stage'
      response.writeHead(known ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(known ? { stage: 'sent' } : { detail: url }))
    }).listen(process.env.PORT, '127.0.0.1')`
  const { exitCode, report } = await gate(
    'arguments',
    {
      target: 'tools.json',
      platforms: { web: { start: ['node', 'service.mjs'], routes: { get_order: 'GET /orders/{id}' } } },
      cases: [
        {
          skill: 'get_order',
          args: { id: 'a/1', fields: ['id', 'stage'] },
          expect: { result: { stage: 'sent' } },
        },
        { skill: 'get_order', args: { id: 'b' }, expect: 'refused' },
      ],
    },
    { 'service.mjs': service, 'tools.json': [{ name: 'get_order', parameters: { type: 'object' } }] },
  )
  expect(report.skills[0].succeeded).toBeGreaterThan(0)
  expect(exitCode).toBe(0)
})

test('services start in order, each once the one before it is ready', async () => {
  const node = (source) => ['node', '-e', source]
  const append = (name) => `fs.appendFileSync('{scratch}/log', '${name}')`
  const services = {
    a: {
      command: node(
        `setTimeout(() => { ${append('a')}; console.log('up') }, 200); setInterval(() => {}, 1e3)`,
      ),
      ready: { output: 'up' },
    },
    b: {
      command: node(
        `setTimeout(() => { ${append('b')}; net.createServer().listen({port:b}, '127.0.0.1') }, 200)`,
      ),
      ready: { port: '{port:b}' },
    },
    c: {
      command: node(`setTimeout(() => ${append('c')}, 200)`),
      ready: { command: ['grep', '-q', 'c', '{scratch}/log'] },
    },
  }
  const lib = `import fs from 'node:fs'
    const log = fs.readFileSync(process.env.LOG, 'utf8')
    export default { skills: () => [{ name: 'log' }], call: () => log }`
  const config = {
    target: 'lib.mjs',
    env: { LOG: '{scratch}/log' },
    services,
    cases: { skill: 'log', expect: { matches: '^abc$' } },
  }
  expect((await gate('arguments', config, { 'lib.mjs': lib })).exitCode).toBe(0)
})

describe('an app that cannot be tested is a clear error', () => {
  const limiting = [
    'node',
    '-e',
    `http.createServer((_, answer) => answer.writeHead(429).end()).listen(process.env.PORT, '127.0.0.1')`,
  ]
  const deaf = ['node', '-e', `net.createServer(() => {}).listen(process.env.PORT, '127.0.0.1')`]

  const apps = [
    [
      'exits',
      'consistency',
      { web: { start: ['node', '-e', 'console.error("no database"); process.exit(3)'] } },
      /The web app exited with code 3:\s+no database/,
    ],
    [
      'is not installed',
      'protocol',
      { cli: { command: ['no-such-program'] } },
      /"no-such-program" was not found/,
    ],
    ['never answers a call', 'consistency', { web: { start: deaf } }, /The web app never answered a call/],
    ['limits the rate', 'consistency', { web: { start: limiting } }, /The web app answers HTTP 429/],
    ['never answers a PING', 'protocol', { discord: { start: deaf } }, /The discord app gave no answer/],
    [
      'has another key',
      'protocol',
      { slack: { start: app('slack'), env: { SLACK_SIGNING_SECRET: 'another' } } },
      /refuses a true signature/,
    ],
    ['has no key', 'protocol', { discord: { url: 'http://127.0.0.1:{port:discord}' } }, /needs "privateKey"/],
  ] as const

  // Two of these only wait for deadlines, so all run at once.
  test('when it exits, is not installed, never answers or turns skillgate away', async () => {
    const check = async ([problem, suite, platforms, message]) => {
      const { exitCode, output } = await gate(suite, { target: 'lib.mjs', timeout: '2s', platforms }, files)
      expect.soft([exitCode, output], problem).toEqual([2, expect.stringMatching(message)])
    }
    await Promise.all(apps.map(check))
  })

  test('when it never listens', async () => {
    const web = { start: ['node', '-e', 'setInterval(() => {}, 1e3)'] }
    const { exitCode, output } = await gate(
      'arguments',
      { target: 'tools.json', startTimeout: '500ms', platforms: { web } },
      { 'tools.json': [{ name: 'echo' }] },
    )
    expect(output).toMatch(/The web app is not ready: skillgate waited 500ms .* to take connections/)
    expect(exitCode).toBe(2)
  })

  test('when its port is in use', async () => {
    const squatter = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
    onTestFinished(() => void squatter.close())
    await once(squatter, 'listening')
    const { port } = squatter.address() as { port: number }
    const { exitCode, output } = await gate(
      'consistency',
      { target: 'lib.mjs', platforms: { web: { start: deaf, port } } },
      files,
    )
    expect(output).toContain(`port ${port} is already in use`)
    expect(exitCode).toBe(2)
  })
})
