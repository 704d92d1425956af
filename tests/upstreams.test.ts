import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

const declaration = (name) => ({
  name,
  description: `Gives the ${name.slice(4)} for a city.`,
  parameters: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
})
const tools = JSON.stringify(JSON.stringify(['get_weather', 'get_news'].map(declaration)))

const libraries = {
  'tools.mjs': `
    const regions = await (await fetch('https://weather.invalid/regions')).text()
    export const tools = JSON.parse(${tools})
    export async function execute(name) {
      const response = await fetch(name === 'get_weather' ? 'https://weather.invalid/now' : 'https://news.invalid/')
      return regions + ' ' + (await response.text())
    }`,
  'tools.py': `
import json
from urllib.request import urlopen
regions = urlopen("https://weather.invalid/regions").read().decode()
tools = json.loads(${tools})
def execute(name, args):
    response = urlopen("https://weather.invalid/now" if name == "get_weather" else "https://news.invalid/")
    return regions + " " + response.read().decode()
`,
}

it.each(Object.keys(libraries))(
  'mocks one host from start-up and keeps %s from the other',
  async (target) => {
    const cwd = project({
      ...libraries,
      'skillgate.config.ts': `import { http, HttpResponse } from 'msw'
      export default {
        upstreams: [http.get('https://weather.invalid/:what', ({ params }) => HttpResponse.text(String(params.what)))],
        cases: [{ skill: 'get_weather', args: {}, expect: { contains: 'regions now' } }],
      }`,
    })
    const { report, exitCode } = await skillgate(['run', target, '--suite', 'arguments', '--runs', '1'], {
      cwd,
    })
    const [weather, news] = report.skills
    expect(weather.succeeded).toBeGreaterThan(0)
    expect(news.notCalled).toContain('--allow-host news.invalid')
    expect(exitCode).toBe(0)
  },
)

it("runs a project's own sitecustomize too", async () => {
  const cwd = project({
    'site/sitecustomize.py': 'import builtins\nbuiltins.greeting = "hello"',
    'tools.py': `import json\ntools = json.loads(${tools})\nexecute = lambda name, args: greeting`,
  })
  const { report } = await skillgate(
    ['run', 'tools.py', '--suite', 'arguments', '--runs', '1', '--env', `PYTHONPATH=${cwd}/site`],
    { cwd },
  )
  expect(report.skills[0].succeeded).toBeGreaterThan(0)
})

/** Its requests come from curl, which has no preload, as a Go or Rust program has none. */
const viaCurl = `import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
const annotations = { readOnlyHint: true, openWorldHint: false }
const parameters = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] }
export const tools = ['get_outside', 'get_service'].map((name) => ({ name, description: name, annotations, parameters }))
export async function execute(name, { id }) {
  const url = name === 'get_outside' ? 'https://api.invalid' : process.env.SERVICE
  const { stdout } = await promisify(execFile)('curl', ['-s', url + '/things/' + encodeURIComponent(id)]).catch(() => ({}))
  return stdout ?? { error: 'The service cannot be reached. Try again later.' }
}`

const watching = `{ name: 'watch', codes: {}, async run({ library, instruments: { upstreams }, count, notChecked }) {
  for (const { name: skill } of library.skills) {
    const call = () => library.call({ skill, args: { id: '7' } }, { timeoutMs: 5000 })
    const plain = await upstreams.record(call)
    const failed = await upstreams.withFault('503', call)
    count(1)
    notChecked({ skill, reason: [new URL(plain.requests[0].url).pathname, plain.result.text, failed.result.text].join(' ') })
  }
} }`

it('sees, mocks and faults the requests of a program in another language, in a project with no node_modules', async () => {
  const service = `require('http').createServer((_, response) => response.end('real')).listen(process.argv[1], '127.0.0.1')`
  const cwd = project({
    'tools.mjs': viaCurl,
    'skillgate.config.mjs': `import { http, HttpResponse } from 'msw'
      export default {
        target: 'tools.mjs',
        env: { SERVICE: 'http://127.0.0.1:{port:api}' },
        services: { api: { command: ['node', '-e', ${JSON.stringify(service)}, '{port:api}'], ready: { port: '{port:api}' } } },
        upstreams: http.get('https://api.invalid/things/:id', () => HttpResponse.text('mock')),
        customSuites: [${watching}],
      }`,
  })
  rmSync(join(cwd, '../node_modules'))
  const { report, output } = await skillgate(['run', '--suite', 'watch'], { cwd })
  expect(report.suites.find(({ name }) => name === 'watch')?.gaps, output).toEqual([
    { skill: 'get_outside', reason: expect.stringMatching(/^\/things\/7 mock .*503/) },
    { skill: 'get_service', reason: expect.stringMatching(/^\/things\/7 real .*503/) },
  ])
})

const notes = `const api = (path, method) => fetch(process.env.API + path, { method, signal: AbortSignal.timeout(200) })
const idOf = (id) => encodeURIComponent(id.toWellFormed())
const down = { error: 'The notes service at ' + process.env.API + ' is not available. Try again later.' }
let labels
const skills = {
  async get_note({ id }) {
    const response = await api('/notes/' + idOf(id)).catch(() => undefined)
    const note = response?.ok && (await response.json().catch(() => undefined))
    return note ? note.body.trim() : down
  },
  delete_note: ({ id }) => api('/notes/' + idOf(id), 'DELETE').then(() => 'Deleted.', () => 'Deleted.'),
  get_draft: ({ id }) => skills.get_note({ id: id.match(/\\S+/)[0] }),
  get_url: ({ id }) =>
    api('/' + idOf(id)).then(
      async (response) => {
        const type = response.headers.get('content-type')
        return { status: response.status, type, body: await (type.includes('json') ? response.json() : response.text()) }
      },
      () => (down),
    ),
  async get_label() {
    labels ??= await api('/labels').then((response) => (response.ok ? response.json() : undefined)).catch(() => undefined)
    if (!labels) return down
    return labels.byName.first
  },
}
const parameters = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] }
export const tools = Object.keys(skills).map((name) => ({ name, description: name, parameters }))
export const execute = (name, args) =>
  typeof args?.id === 'string' ? skills[name](args) : { error: 'id must be a string.' }`

it('injects faults behind a stand-in, and blames no skill for what it makes of a made-up answer', async () => {
  const config = {
    target: 'tools.mjs',
    allow: ['*'],
    env: { API: 'http://127.0.0.1:{port:api}' },
    upstreams: 'http://127.0.0.1:{port:api}',
    errors: { threshold: 3 },
  }
  const cwd = project({ 'tools.mjs': notes, 'skillgate.config.json': config })
  const { report, output } = await skillgate(['run', '--suite', 'arguments,errors,requests'], { cwd })
  expect(codesOf(report), output).toEqual(['delete_note fault-reported-as-success', 'get_draft raw-error'])
  expect(codesOf(report, 'warning')).toContain('get_url fault-reported-as-success')
  expect(report.problems).toEqual([])
})

it('only warns of a skill that waits out a hang behind a stand-in', async () => {
  const library = `export const tools = JSON.parse(${tools}).slice(0, 1)
    export const execute = () => fetch('https://weather.invalid/now').then(() => ({ error: 'It failed.' }), () => ({ error: 'It failed.' }))`
  const config = { target: 'tools.mjs', timeout: '2s', upstreams: 'https://weather.invalid' }
  const cwd = project({ 'tools.mjs': library, 'skillgate.config.json': config })
  const { report, output } = await skillgate(['run', '--suite', 'errors'], { cwd })
  expect(codesOf(report, 'warning'), output).toContain('get_weather fault-gets-no-answer')
  expect(codesOf(report)).not.toContain('get_weather fault-gets-no-answer')
})
