import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { reservePort } from '../harness/system/ports.ts'
import { x } from 'tinyexec'
import { describe, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { findK6 } from '../harness/system/k6.ts'
import { bin, codesOf, fixture, project, skillgate } from './support/gate.ts'
import { moduleOf } from './support/library.ts'

const notebook = fixture('load/notebook.ts')

/** Limits that a busy machine keeps too. The defaults are checked at full length by bench/load.ts. */
const lenient = { duration: '2s', users: 30, successRate: 0.99, p95: '9s' }

async function load(config: Record<string, unknown>, files = {}) {
  const whole = { target: notebook, allow: '*', ...config, load: { ...lenient, ...(config.load as object) } }
  const run = await skillgate(['run', '--suite', 'load'], {
    cwd: project({ 'skillgate.config.json': whole, ...files }),
  })
  return { ...run, suite: run.report.suites.find(({ name }) => name === 'load')! }
}

const oneSkill = (name: string, body: string, before = '') => ({
  'lib.mjs': `${before}
    export default {
      skills: () => [{ name: '${name}', description: 'A skill.', parameters: { type: 'object', properties: {} } }],
      async call() { ${body} },
    }`,
})

describe('a healthy library', () => {
  test('passes with a filling cache, a store, unique names and a delete, and every skill gets load', async () => {
    const { report, exitCode, suite } = await load({ env: { HISTORY: 2000 } })
    expect(report.findings).toEqual([])
    expect(exitCode).toBe(0)
    expect(Object.keys(suite.skills).sort()).toEqual([
      'add_note',
      'count_words',
      'delete_note',
      'get_note',
      'list_notes',
      'look_up',
    ])
    const charts = suite.exhibits.flatMap((exhibit) => (exhibit.kind === 'chart' ? exhibit.title : []))
    expect(charts).toEqual(expect.arrayContaining(['Throughput', 'Latency', 'Memory']))
  })

  test('gets no load on a skill that is not allowed, even from a case', async () => {
    const cases = [{ skill: 'add_note', args: { title: 'a', text: 'b' } }]
    const { suite } = await load({ allow: [], cases, env: { HISTORY: 10 }, load: { duration: '1s' } })
    expect(suite.skills).toHaveProperty('count_words')
    expect(suite.skills).not.toHaveProperty('add_note')
  })

  test('is only warned about when the load uses up its stock', async () => {
    const files = oneSkill(
      'reserve_seat',
      `return seats-- > 0 ? { seat: seats } : { error: 'Sold out.' }`,
      'let seats = 150',
    )
    const { report, exitCode } = await load({ target: 'lib.mjs', load: { duration: '1s' } }, files)
    expect(codesOf(report, 'warning')).toEqual(['reserve_seat used-up-by-load'])
    expect(exitCode).toBe(0)
  })

  test('is only warned about when a search is slowed by what the load wrote', async () => {
    const source = moduleOf(
      {
        add_row: { body: 'return { row: ++rows }', annotations: { readOnlyHint: false } },
        search_rows:
          'await new Promise((done) => setTimeout(done, rows > 60 ? 600 : 100)); return { found: 0 }',
      },
      'let rows = 0',
    )
    // With few writes the library hardly needs a core, so a busy machine cannot be blamed for the delay.
    const settings = {
      p95: '200ms',
      successRate: 0.9,
      maxWrites: 300,
      skills: { add_row: { p95: '9s', weight: 3 } },
    }
    const { report, output } = await load({ target: 'lib.mjs', load: settings }, { 'lib.mjs': source })
    expect(report.findings, output).toMatchObject([{ skill: 'search_rows', code: 'slowed-by-load-data' }])
  })

  test('gets a constant rate when asked, and too few calls are inconclusive', async () => {
    const { exitCode, suite } = await load({ skip: '!count_words', load: { rate: 50, successRate: 0.999 } })
    expect(suite.cases).toBeLessThanOrEqual(101)
    expect(suite.reason).toMatch(/too few to show a success rate of 99.9%/)
    expect(exitCode).toBe(2)
  })
})

describe('a planted defect fails its own gate', () => {
  test.each([
    ['leak', { skip: ['*_note', 'look_up'] }, 'count_words memory-leak', /keep 1,\d{3} bytes a call/],
    ['one-skill-refuses', { skip: ['*_note', 'look_up'] }, 'count_words low-success-rate', /where 99% must/],
    // Far over its limit, since a narrow miss on a busy machine is inconclusive.
    [
      'lock',
      { skip: '!list_notes', load: { p95: '10ms', users: 10 } },
      'list_notes high-latency',
      /its limit 10 ms/,
    ],
    ['pool', { load: { users: 100 } }, 'low-success-rate', /refused/],
    ['stall', { timeout: '1s', skip: '!count_words' }, 'count_words low-success-rate', /timed-out/],
    ['death', { load: { duration: '2m' } }, 'died-under-load', /died .* into the load/],
  ])('%s', async (FAULT, config, finding, message) => {
    const { report, exitCode } = await load({ ...config, env: { FAULT, HISTORY: 10 } })
    expect(codesOf(report)).toEqual([finding])
    expect(report.findings[0]?.message).toMatch(message)
    expect(exitCode).toBe(1)
  })

  // Whether it is an error or a warning depends on how many calls this machine makes in the time.
  test('a cache with no bound, which repeated arguments never fill', async () => {
    const { report } = await load({ skip: '!count_words', env: { FAULT: 'endless-cache' } })
    expect(report.findings).toMatchObject([
      { code: 'memory-leak', skill: 'count_words', place: 'new arguments' },
    ])
  })
})

test.each([
  [{ duration: 20 }, 'at least 1 second'],
  [{ successRate: 99.9 }, 'such as 0.999'],
  [{ skills: { count_word: { weight: 2 } } }, 'load.skills names "count_word"'],
  [{ isolation: { spike: 'slack' } }, 'load.isolation needs load on "slack"'],
  [{ k6: process.execPath }, 'k6 ('],
])('load: %j is refused with its cause', async (settings, cause) => {
  const { exitCode, output } = await load({ load: settings })
  expect(output).toContain(cause)
  expect(exitCode).toBe(2)
})

describe('live platforms', () => {
  /** An app whose `hold` ms of each call take turns in one queue, for every platform that it serves. */
  const app = `
    import { createServer } from 'node:http'
    let [queue, calls] = [Promise.resolve(), 0]
    createServer(async (request, response) => {
      await (queue = queue.then(() => new Promise((done) => setTimeout(done, Number(process.env.HOLD ?? 0)))))
      const refuses = request.url.startsWith('/' + process.env.REFUSES) && ++calls % 10 === 0
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(refuses ? { error: 'Busy.' } : { pong: true }))
    }).listen(process.env.PORT, '127.0.0.1')`
  const config = `
    const url = 'http://127.0.0.1:{port:app}'
    const platform = (name) => ({
      name,
      url: url + '/' + name,
      encode: (call) => call.skill,
      deliver: async (_, { url, signal }) => (await fetch(url, { signal })).json(),
    })
    export default {
      target: 'lib.mjs',
      allow: '*',
      services: { app: { command: ['node', 'app.mjs'], env: { PORT: '{port:app}' }, ready: { url } } },
      customPlatforms: [platform('chat'), platform('mail')],
      load: JSON.parse(process.env.LOAD),
    }`
  const run = (variable: string, settings: object) =>
    skillgate(['run', '--suite', 'load', '--env', variable], {
      cwd: project({
        ...oneSkill('ping', 'return { pong: true }'),
        'app.mjs': app,
        'skillgate.config.mjs': config,
      }),
      env: { LOAD: JSON.stringify({ ...lenient, ...settings }) },
    })

  test('a refusal inside an HTTP 200 is a failure of that platform', async () => {
    const { report } = await run('REFUSES=mail', { users: 20 })
    expect(report.findings).toMatchObject([{ code: 'low-success-rate', skill: 'ping', place: 'mail' }])
  })

  test('a spike on one that holds up another is found', async () => {
    const isolation = { spike: 'mail', users: 80, duration: '4s' }
    const { report } = await run('HOLD=30', {
      users: 10,
      duration: '1s',
      successRate: 0.5,
      p95: '1500ms',
      isolation,
    })
    expect(report.findings).toMatchObject([{ code: 'platform-not-isolated', place: 'chat' }])
  })

  test('a spike that the other does not feel is no finding', async () => {
    const isolation = { spike: 'mail', users: 30, duration: '1s' }
    const { report, exitCode } = await run('HOLD=0', {
      users: 10,
      duration: '1s',
      successRate: 0.5,
      isolation,
    })
    expect([report.findings, exitCode]).toEqual([[], 0])
  })
})

describe('export-load', () => {
  test('writes an archive whose two segments share the users and judge each skill', async () => {
    const { port } = await reservePort()
    const config = { target: notebook, env: { FAULT: 'one-skill-refuses' }, load: { ...lenient, users: 10 } }
    const cwd = project({ 'skillgate.config.json': config })
    const { exitCode } = await skillgate(['export-load', '--image', 'skills:1', '--port', String(port)], {
      cwd,
    })
    expect(exitCode).toBe(0)

    const { spec } = parse(readFileSync(join(cwd, 'reports/load/testrun.yaml'), 'utf8'))
    expect(spec).toMatchObject({ parallelism: 2, script: { configMap: { file: 'archive.tar' } } })
    const command: string[] = spec.runner.initContainers[0].command
    const front = x(process.execPath, [bin, ...command.slice(command.indexOf('skillgate') + 1)], {
      nodeOptions: { cwd },
    })
    onTestFinished(async () => void (front.kill('SIGTERM'), await front))

    const options = ['--quiet', '--no-usage-report', '--address=', '--execution-segment-sequence=0,1/2,1']
    const segments = await Promise.all(
      ['0:1/2', '1/2:1'].map((segment) =>
        x(findK6()!, [
          'run',
          ...options,
          `--execution-segment=${segment}`,
          join(cwd, 'reports/load/archive.tar'),
        ]),
      ),
    )
    for (const { stdout, exitCode } of segments) {
      expect(stdout).toMatch(/^5 users/m)
      expect(stdout).toContain('FAILED skill_succeeded{skill:count_words}')
      expect(stdout).toContain('ok     skill_succeeded{skill:look_up}')
      expect(exitCode).toBe(99)
    }
  })

  test('keeps a secret of the command line out of the manifest', async () => {
    const { exitCode, output } = await skillgate([
      'export-load',
      notebook,
      '--image',
      'a',
      '--env',
      'API_TOKEN=0123456789abcdef',
    ])
    expect(output).toContain('holds API_TOKEN')
    expect(exitCode).toBe(2)
  })
})
