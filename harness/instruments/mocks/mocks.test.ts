import { expect, it } from 'vitest'
import { fixture, project } from '../../../tests/support/gate.ts'
import { startProbe } from '../../../tests/support/probe.ts'
import { loadMocks } from './index.ts'

const spec = `openapi: 3.0.3
servers:
  - url: https://{region}.pets.invalid/v1/
    variables: { region: { default: eu } }
paths:
  /pets/{pet-id}:
    get:
      responses:
        '404': { description: none }
        '200': { $ref: '#/components/responses/Pet' }
  /pets/mine:
    get:
      responses:
        '200': { content: { application/json: { examples: { one: { value: [Rex] } } } } }
  /pets:import:
    post:
      responses: { '204': { description: done } }
components:
  responses:
    Pet: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
  schemas:
    Pet:
      type: object
      properties:
        name: { type: string, example: Rex }
        age: { type: integer, minimum: 1, maximum: 20 }
        parent: { $ref: '#/components/schemas/Pet' }
`

it('answers from an OpenAPI file, saved with a byte-order mark and CRLF', async () => {
  const root = project({ 'pets.YAML': `\ufeff${spec.replaceAll('\n', '\r\n')}` })
  const { ask } = await startProbe('node', { upstreams: 'pets.YAML' }, root)
  const faked = await ask('get', 'https://eu.pets.invalid/v1/pets/7')
  expect(JSON.parse(faked.slice(4))).toMatchObject({
    name: 'Rex',
    age: expect.toSatisfy((age) => age >= 1 && age <= 20),
  })
  expect(await ask('get', 'https://eu.pets.invalid/v1/pets/7')).toBe(faked)
  expect(await ask('get', 'https://eu.pets.invalid/v1/pets/mine')).toBe('200 ["Rex"]')
  expect(await ask('fetch', 'https://eu.pets.invalid/v1/pets:import')).toBe('204 ')
  expect(await ask('fetch', 'https://eu.pets.invalid/v1/pets-other')).toMatch(/^501/)
})

it('answers from a Swagger 2 file at another URL, on loopback too', async () => {
  const paths = { '/ping': { get: { responses: { 200: { schema: { type: 'string', enum: ['pong'] } } } } } }
  const root = project({ 'api.json': { swagger: '2.0', host: 'api.invalid', paths } })
  const { ask } = await startProbe(
    'node',
    { upstreams: { openapi: 'api.json', url: 'http://localhost:4999' } },
    root,
  )
  expect(await ask('get', 'http://localhost:4999/ping')).toBe('200 "pong"')
})

it.each(['node', 'python'])(
  'takes handlers from a module, with no host or with a GraphQL link (%s)',
  async (runtime) => {
    const root = project({
      'mocks.ts': `import { graphql, http, HttpResponse } from 'msw'
      export const handlers = [
        http.post('*/anywhere', () => HttpResponse.text('here')),
        http.post(/broken$/, () => { throw new Error('typo') }),
        http.post('https://down.invalid/', () => HttpResponse.error()),
        graphql.link('https://graph.invalid/').query('Me', () => HttpResponse.json({ data: {} })),
      ]`,
    })
    const { ask, instruments } = await startProbe(runtime, { upstreams: ['mocks.ts'] }, root)
    const client = runtime === 'node' ? 'fetch' : 'urllib'
    expect(await ask(client, 'https://any.invalid/anywhere')).toBe('200 here')
    expect(await ask(client, 'https://down.invalid/')).toMatch(/^failed/)
    await ask(client, 'https://any.invalid/broken')
    expect(instruments.takeConnections()).toMatchObject([
      { host: 'any.invalid', unmocked: expect.stringContaining('typo') },
    ])
  },
)

it.each([
  ['missing.yaml', undefined, /missing\.yaml does not exist/],
  ['a.json', { name: 'x' }, /not an OpenAPI document/],
  ['a.json', { servers: [{ url: '/v1' }], paths: { '/': { get: {} } } }, /no absolute server URL/],
  ['a.json', { paths: { '/': { $ref: '#/paths/~1' } } }, /refers to #\/paths\/~1/],
  ['a.mjs', 'export const other = 1', /must export a list of msw handlers/],
  ['a.mjs', 'throw new Error("boom")', /do not load: boom/],
])('says what is wrong with %s holding %j', async (name, content, message) => {
  const root = project(content ? { [name]: content } : {})
  await expect(startProbe('node', { upstreams: name }, root)).rejects.toThrow(message)
})

async function mocksOf(upstreams, root) {
  const mocks = await loadMocks({ upstreams, root, seed: 1 }, (text) => text)
  async function ask(method, url, data) {
    const body = JSON.stringify(data) ?? ''
    const request = { method, url, headers: { 'content-type': 'application/json' }, body }
    const response = await mocks.answer(request, Buffer.from(body))
    return response && { status: response.status, body: await response.json().catch(() => undefined) }
  }
  return { ask, reset: mocks.reset }
}

it('links the records of an OpenAPI file, remembers what was created, and refuses what breaks it', async () => {
  const { ask, reset } = await mocksOf([fixture('requests/helpdesk.yaml')], '.')
  const tickets = 'https://api.helpdesk.invalid/v1/tickets'
  const listed = async () => (await ask('GET', tickets)).body.items
  const seeded = await listed()
  expect(new Set(seeded.map(({ id }) => id)).size).toBe(3)
  expect((await ask('GET', `${tickets}/${seeded[1].id}`)).body).toEqual(seeded[1])

  const { status, body: made } = await ask('POST', tickets, { title: 'Printer' })
  expect([status, made.title]).toEqual([201, 'Printer'])
  expect((await ask('GET', `${tickets}/${made.id}`)).body).toEqual(made)
  expect(await listed()).toEqual([...seeded, made])
  await ask('DELETE', `${tickets}/${made.id}`)
  expect((await ask('GET', `${tickets}/${made.id}`)).status).toBe(404)

  expect(await ask('POST', tickets, {})).toMatchObject({
    status: 400,
    body: { message: 'body.title is required.' },
  })
  expect((await ask('GET', `${tickets}?page=6`)).status).toBe(400)
  expect((await ask('GET', `${tickets}?page=5&status=open`)).status).toBe(200)
  await ask('POST', tickets, { title: 'Forgotten' })
  reset()
  expect(await listed()).toEqual(seeded)
})

it('names a broken reference in the schema of an answer', async () => {
  const root = project({
    'a.yaml': spec.replace("parent: { $ref: '#/components/schemas/Pet'", "parent: { $ref: '#/pet'"),
  })
  const { ask } = await mocksOf(['a.yaml'], root)
  await expect(ask('GET', 'https://eu.pets.invalid/v1/pets/7')).rejects.toThrow('refers to #/pet,')
})

it('replays the closest entry of a HAR file, and equal ones in turn', async () => {
  const entries = [
    ['/a?q=1', 1],
    ['/a?q=2', 2],
    ['/a?q=2', 3],
    ['/SKILLGATE-MASKED/b', 4],
  ].map(([path, answer]) => ({
    request: { method: 'GET', url: `https://h.invalid${path}` },
    response: { status: 200, content: { text: String(answer) } },
  }))
  const request = { method: 'GET', url: 'https://h.invalid/c', postData: null }
  entries.push({ request, response: { status: 200, content: { size: 90, text: null } } })
  const { ask } = await mocksOf(['a.HAR'], project({ 'a.HAR': { log: { entries } } }))
  const answers = []
  for (const path of ['/a?q=2&t=9', '/a?q=2', '/a?q=2', '/a?q=1', '/token/b', '/c'])
    answers.push((await ask('GET', `https://h.invalid${path}`))?.body)
  expect(answers).toEqual([2, 3, 3, 1, 4, undefined])
})
