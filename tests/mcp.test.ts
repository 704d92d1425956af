import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { describe, expect, onTestFinished, test } from 'vitest'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'
import { bareServer } from './support/mcp.ts'

const server = ['--import', 'jiti/register', fixture('mcp/server.ts')]
const quick = ['--suite', 'contract,arguments', '--runs', '10']
const eras = ['v1', 'v2', 'stateless']

async function listen(era, env = {}) {
  const child = spawn(process.execPath, [...server, era, 'http'], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill())
  return String(await once(child.stdout, 'data')).trim()
}

function expectHealthy({ report, exitCode, output }) {
  expect(exitCode, output).toBe(0)
  expect(report.library).toEqual({ name: 'greeter', version: '1.2.3' })
  expect(report.skills[0].succeeded).toBeGreaterThan(20)
}

const gateBare = (parts, ...more) =>
  skillgate(['run', ...quick, ...more, '--', process.execPath, 'server.mjs'], {
    cwd: project({ 'server.mjs': bareServer(parts) }),
  })

test('a snapshot of a server that cannot be reset holds its reads, and none of its writes', async () => {
  const target = await listen('v2')
  const snapshot = (effect) => {
    const config = { target, allow: '*', disposable: new URL(target).host, effects: { greet: effect } }
    return skillgate(['snapshot', '--time-limit', '1s'], {
      cwd: project({ 'skillgate.config.json': config }),
    })
  }
  const [reading, writing] = [await snapshot('reads'), await snapshot('updates')]
  expect([reading.exitCode, reading.output]).toEqual([0, expect.stringContaining('added: greet')])
  expect(reading.output).toContain('A snapshot is recorded whole.')
  expect([writing.exitCode, writing.output]).toEqual([2, expect.stringContaining('cannot be reset')])
})

describe.each(eras)('a server on the official SDK, %s', (era) => {
  test('passes on stdio', async () =>
    expectHealthy(await skillgate(['run', ...quick, '--', process.execPath, ...server, era, 'stdio'])))
  test('passes over HTTP', async () => expectHealthy(await skillgate(['run', await listen(era), ...quick])))
})

test('a URL that takes no POST is exit 2, with the endpoint to give instead', async () => {
  const sse = createServer((_, response) => response.writeHead(405).end()).listen(0, '127.0.0.1')
  onTestFinished(() => void sse.close())
  await once(sse, 'listening')
  const { exitCode, output } = await skillgate(['run', `http://127.0.0.1:${sse.address().port}/sse`])
  expect([exitCode, output]).toEqual([2, expect.stringContaining('Streamable HTTP endpoint')])
})

describe('credentials', () => {
  test('a header is sent, and masked in the report', async () => {
    const ran = await skillgate([
      'run',
      await listen('v2', { TOKEN_USES: '9999' }),
      ...quick,
      '--header',
      'Authorization: Bearer token-number-1',
    ])
    expectHealthy(ran)
    expect(JSON.stringify(ran.report)).not.toContain('token-number-1')
  })

  test('the token command runs again when its token expires', async () => {
    const cwd = project({
      'skillgate.config.json': {
        target: await listen('v2', { TOKEN_USES: '40' }),
        auth: { command: ['sh', '-c', 'echo token-number-$$'] },
      },
    })
    expectHealthy(await skillgate(['run', ...quick], { cwd }))
  })

  test('a refused token is exit 2, with what the server said', async () => {
    const { exitCode, output } = await skillgate(['run', await listen('v2', { TOKEN_USES: '1' }), ...quick])
    expect(exitCode).toBe(2)
    expect(output).toMatch(/HTTP 401 The token has expired\..*--header/s)
  })

  test('a token that expires after the first calls is no pass', async () => {
    const url = await listen('v2', { TOKEN_USES: '25' })
    const { exitCode, output, report } = await skillgate([
      'run',
      url,
      ...quick,
      '--header',
      'Authorization: Bearer token-number-1',
    ])
    expect(report.skills.some(({ succeeded }) => succeeded > 0)).toBe(true)
    expect(output).toContain('The server turned calls away: HTTP 401')
    expect(exitCode).toBe(2)
  })
})

describe('paged lists', () => {
  test('are read to the end, through an empty cursor', async () => {
    const list = `return cursor === undefined ? { tools, nextCursor: '' } : { tools: [{ ...tools[0], name: 'rest', annotations: {} }] }`
    expect((await gateBare({ list })).report.skills.map(({ name }) => name)).toEqual(['work', 'rest'])
  })

  test.each([
    ['repeat', `return { tools: [], nextCursor: 'again' }`, 'repeats the cursor'],
    [
      'go on for ever',
      `return { tools: [], nextCursor: String(Number(cursor ?? 0) + 1) }`,
      'limit of 2000 pages',
    ],
  ])('that %s are refused', async (_, list, words) => {
    const { exitCode, output } = await gateBare({ list })
    expect(exitCode).toBe(2)
    expect(output).toContain(words)
  })
})

describe('stdout', () => {
  test.each([
    ['at the start', { before: `console.log('listening')` }, 'stdout-noise'],
    ['in one call', { call: `if (n === 9) console.log('big one'); return text('ok')` }, 'work stdout-noise'],
    ['with no line break', { call: `process.stdout.write('.'); return text('ok')` }, 'work stdout-noise'],
  ])('noise %s is one finding', async (_, parts, code) => {
    expect(codesOf((await gateBare(parts)).report)).toEqual([code])
  })

  test('a log on stderr is healthy', async () => {
    expect((await gateBare({ call: `console.error('working'); return text('ok')` })).exitCode).toBe(0)
  })

  test('a flood ends quickly, and is named', async () => {
    const { exitCode, output } = await gateBare({
      before: `for (;;) if (!process.stdout.write('spam\\n'.repeat(9999))) await new Promise((go) => process.stdout.once('drain', go))`,
    })
    expect(exitCode).toBe(2)
    expect(output).toContain('floods stdout')
  })

  test('a 200 MB answer names the limit', async () => {
    const { report } = await gateBare(
      { call: `return text(n === 9 ? 'x'.repeat(200e6) : 'ok')` },
      '--runs',
      '0',
    )
    expect(report.findings.find(({ code }) => code === 'oversized-result').observed).toContain(
      'limit of 32 MB',
    )
    expect(codesOf(report)).toEqual([])
  })
})

test('only isError marks a failure', async () => {
  const { report } = await gateBare({
    call: `return text(n > 8 ? JSON.stringify({ error: 'Too heavy.' }) : 'ok')`,
  })
  expect(codesOf(report)).toEqual(['work failure-as-success'])
})

test('a declared output schema needs structured content', async () => {
  const { report } = await gateBare({ before: `tools[0].outputSchema = { type: 'object' }` })
  expect(codesOf(report)).toEqual(['work output-schema-broken'])
})
