import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

/** Serves `files` by path on loopback, as they are at each request. Under /api, it answers anything. */
async function serve(files) {
  const server = createServer((request, response) => {
    const body = request.url.startsWith('/api/') ? {} : files[request.url]
    response.writeHead(body === undefined ? 503 : 200, {
      'content-type': typeof body === 'string' ? 'text/html' : 'application/json',
    })
    response.end(typeof body === 'string' ? body : JSON.stringify(body ?? { error: 'down' }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

const string = { type: 'string' }
const object = (properties, required = []) => ({ type: 'object', properties, required })
const json = (schema) => ({ content: { 'application/json': { schema } } })
const idle = "export default { skills: () => [{ name: 'ping' }], call: () => 'pong' }"
const configured = (drift, files = {}, more = {}) =>
  project({ 'skills.mjs': idle, 'skillgate.config.json': { target: 'skills.mjs', drift, ...more }, ...files })
const drift = (cwd, ...flags) => skillgate(['run', '--suite', 'drift', ...flags], { cwd })
const suiteOf = (report) => report.suites.find(({ name }) => name === 'drift')
const rowsOf = (report) =>
  suiteOf(report).exhibits.flatMap(({ rows = [] }) => rows.map((row) => row.join(' ')))

const shop = (origin, isNew) => ({
  openapi: '3.1.0',
  servers: [{ url: `${origin}/api` }],
  paths: {
    [isNew ? '/orders/{order_id}' : '/orders/{id}']: {
      get: {
        deprecated: isNew,
        responses: { 200: json(object({ state: { enum: isNew ? ['open', 'lost'] : ['open'] } })) },
      },
    },
    '/orders': {
      get: { parameters: [{ name: 'limit', in: 'query', schema: { type: 'integer', maximum: 50 } }] },
      post: { requestBody: json({ $ref: '#/components/schemas/Order' }) },
    },
    ...(!isNew && { '/coupons': { get: {} }, '/refunds': { post: {} }, '/reviews': { get: {} } }),
  },
  components: {
    schemas: {
      Order: object(
        { item: string, currency: string, note: { ...string, maxLength: isNew ? 5 : 50 } },
        isNew ? ['item', 'currency'] : [],
      ),
    },
  },
})

const shopLibrary = (origin) => `
  const requests = {
    get_order: ['/orders/7'],
    list_orders: ['/orders?limit=20'],
    list_all_orders: ['/orders?limit=500'],
    list_coupons: ['/coupons'],
    list_secrets: ['/secrets/1'],
    quote_order: ['/orders', { method: 'POST', body: '{"item":"tea"}' }],
  }
  const annotations = { readOnlyHint: true, openWorldHint: false }
  export default {
    skills: () => Object.keys(requests).map((name) => ({ name, annotations, inputSchema: { type: 'object' } })),
    call: async (name) => (await fetch('${origin}/api' + requests[name][0], requests[name][1])).json(),
  }`

test('an API change fails only what the library uses, and its requests are held to the present spec', async () => {
  const files = {}
  const origin = await serve(files)
  const source = {
    name: 'shop',
    openapi: `${origin}/spec`,
    uses: { item: 'POST /refunds', skills: 'refund' },
  }
  const cwd = configured({ sources: source }, { 'skills.mjs': shopLibrary(origin) })
  files['/spec'] = shop(origin, false)
  expect((await skillgate(['lock'], { cwd })).exitCode).toBe(0)
  files['/spec'] = shop(origin, true)

  const { exitCode, report } = await drift(cwd)
  expect(exitCode).toBe(1)
  expect(codesOf(report)).toEqual([
    'list_all_orders request-off-spec',
    'list_coupons api-breaking-change',
    'quote_order api-breaking-change',
    'refund api-breaking-change',
  ])
  expect(codesOf(report, 'warning')).toEqual([
    'get_order api-deprecation',
    'list_secrets request-not-in-spec',
  ])
  expect(report.findings.map(({ message }) => message)).toEqual(
    expect.arrayContaining([
      'shop, POST /orders: "body.currency" is now required. It hits quote_order.',
      `shop, GET /orders: in the library's request, "query.limit" is 500 (maximum: 50).`,
    ]),
  )
  expect(rowsOf(report)).toEqual(
    expect.arrayContaining([
      'breaking no GET /reviews It was removed.',
      'breaking no POST /orders "body.item" is now required.',
      'breaking no POST /orders "body.note" no longer takes "aaaaaa" (maxLength: 5).',
      'safe yes GET /orders/{id} (received) "state" may now be "lost" (was enum: ["open"]).',
    ]),
  )

  await skillgate(['lock'], { cwd })
  const relocked = await drift(cwd)
  expect(codesOf(relocked.report)).toEqual([
    'list_all_orders request-off-spec',
    'quote_order request-off-spec',
  ])
  expect(suiteOf(relocked.report).reason).toContain('POST /refunds')
})

test('a source that is down is never a pass when named, blocks no other run, and keeps its record', async () => {
  const files = {}
  const origin = await serve(files)
  const cwd = configured(
    { sources: { name: 'shop', openapi: `${origin}/spec` } },
    { 'skills.mjs': shopLibrary(origin) },
  )
  const record = join(cwd, 'skillgate.lock.d/shop.json')
  files['/spec'] = shop(origin, false)
  await skillgate(['lock'], { cwd })
  const recorded = readFileSync(record, 'utf8')
  delete files['/spec']

  expect(await drift(cwd)).toMatchObject({
    exitCode: 2,
    output: expect.stringMatching(/could not check shop/i),
  })
  const offline = await drift(cwd, '--offline')
  expect([offline.exitCode, suiteOf(offline.report).gaps]).toEqual([
    0,
    [{ reason: expect.stringContaining('offline') }],
  ])
  const unnamed = await skillgate(['run', '--skip', '*'], { cwd })
  expect(suiteOf(unnamed.report)).toMatchObject({
    status: 'passed',
    gaps: [{ reason: expect.stringContaining('--suite drift') }],
  })

  expect((await skillgate(['lock', '--offline'], { cwd })).exitCode).toBe(0)
  expect(await skillgate(['lock'], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('HTTP 503'),
  })
  expect(readFileSync(record, 'utf8')).toBe(recorded)

  files['/spec'] = shop(origin, false)
  writeFileSync(record, '<<<<<<< HEAD')
  expect(await skillgate(['lock'], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('damaged'),
  })
  expect(readFileSync(record, 'utf8')).toBe('<<<<<<< HEAD')
})

test('a new revision is found by its folder, and each type is judged in its direction', async () => {
  const types = (required) => ({
    Ask: object({ id: string }, required),
    Reply: object({ id: string }, required),
  })
  const files = {
    '/list': [{ name: '2025-01-01' }, { name: 'draft' }],
    '/2025-01-01': { definitions: types([]) },
    '/2026-01-01': { $defs: types(['id']) },
  }
  const origin = await serve(files)
  const source = {
    name: 'rpc',
    jsonSchema: `${origin}/{revision}`,
    revisions: `${origin}/list`,
    sends: 'Reply',
    receives: 'Ask',
  }
  const cwd = configured({ sources: source })
  await skillgate(['lock'], { cwd })
  files['/list'].push({ name: '2026-01-01' })
  const { report } = await drift(cwd)
  expect(report.findings.map(({ message }) => message)).toEqual([
    'rpc, Reply: "id" is now required. The library uses it.',
  ])
})

test("a configured platform brings in its sources, and the simulator's payloads are held to them", async () => {
  const types = (more) => `
    export interface SlashCommand { command: string; text: string; ${more} }
    export interface EnvelopedEvent { type: 'event_callback'; event: { type: string } }`
  const cwd = configured(
    { locations: { 'slack-payloads': './bolt' }, ignore: ['slack-api', 'slack-docs-*'] },
    {
      'bolt/package.json': { name: 'bolt', version: '1.0.0', scripts: { prepack: 'exit 1' } },
      'bolt/index.d.ts': types(''),
    },
    { platforms: { slack: { start: ['node', 'skills.mjs'] } } },
  )
  expect((await skillgate(['lock', '--offline'], { cwd })).stdout).toContain('Locked slack-payloads')
  rmSync(join(cwd, 'skillgate.lock.d'), { recursive: true })
  expect(await drift(cwd)).toMatchObject({ exitCode: 2, output: expect.stringContaining('never locked') })
  await skillgate(['lock'], { cwd })
  expect((await drift(cwd)).exitCode).toBe(0)

  writeFileSync(join(cwd, 'bolt/index.d.ts'), types('region: string'))
  const { report } = await drift(cwd)
  expect(report.findings).toMatchObject([
    { code: 'payload-off-spec', message: expect.stringContaining('"region" is required') },
  ])
})

/** A page that is empty until its script has fetched the content. */
const shell =
  '<!doctype html><body><div id="app"></div><script>fetch(location.pathname + "/content").then((r) => r.text()).then((html) => { app.innerHTML = html })</script>'
const rules = ({ limit = 2000, seconds = 3 } = {}) => `
  <nav><a>Home</a></nav>
  <main><h1>Replies</h1><p>Last updated on March 3, 2026</p>
    <p>Answer within ${seconds} seconds. Later answers are dropped.</p>
    <h2>Limits</h2><table><tr><th>Field<th>Length<tr><td>content<td>${limit}</table>
    <details><summary>More</summary>Tokens last ${seconds * 5} minutes.</details>
  </main><footer>© 2026</footer>`
const restyled = `
  <header>New banner</header><aside><nav><a>Home</a><a>Pricing</a></nav></aside>
  <article style="text-transform: uppercase"><h1>Replies</h1><div>Updated 2027-01-02</div>
    <ul><li>Answer <b>within</b>   3 seconds.<li>Later answers are dropped.</ul><button>Copy</button>
    <h3>Limits</h3><table><tr><th>Field<th>Length<tr><td><p><code>content</code></p><td>2000</table>
    <p>More</p><p>Tokens last 15 minutes.</p>
  </article><footer>© 2027</footer>`

test('a page rendered by script: new rules are shown, and a new menu, date or layout is not', async () => {
  const news = (...entries) => `<main>${entries.map((entry) => `<p>${entry}</p>`).join('')}</main>`
  const files = { '/rules': shell, '/same': shell, '/news': news('Version 8 is out.', 'Version 7 is out.') }
  Object.assign(files, { '/rules/content': rules(), '/same/content': rules() })
  const origin = await serve(files)
  const sources = ['rules', 'same', 'news'].map((name) => ({
    name,
    page: `${origin}/${name}`,
    changelog: name === 'news',
  }))
  const cwd = configured({ sources })
  expect(await skillgate(['lock'], { cwd })).toMatchObject({ exitCode: 0, stderr: '' })

  Object.assign(files, {
    '/rules/content': rules({ limit: 1000, seconds: 2 }),
    '/same/content': restyled,
    '/news': news('Version 8 ends on 3 May 2027.', 'Version 8 is out.'),
  })
  const { exitCode, report } = await drift(cwd)
  expect(exitCode).toBe(0)
  expect(
    report.findings.map(({ place, diff }) => [place.trim(), ...diff.map(({ text }) => text)]).sort(),
  ).toEqual([
    ['news', '', 'Version 8 ends on 3 May 2027.'],
    ['rules Limits', 'content | 2000\nTokens last 15 minutes.', 'content | 1000\nTokens last 10 minutes.'],
    ['rules Replies', 'Answer within 3 seconds.', 'Answer within 2 seconds.'],
  ])

  delete files['/news']
  expect(await drift(cwd)).toMatchObject({ exitCode: 2, output: expect.stringContaining('HTTP 503') })
})
