import fc from 'fast-check'
import { expect, test } from 'vitest'
import { GateError } from '../../../harness/core/errors.ts'
import { damaged } from '../../../tests/support/damage.ts'
import { changesBetween } from '../api/changes.ts'
import { Conformance } from '../api/conformance.ts'
import { requestsTo } from '../api/requests.ts'
import { openApiSurface } from './openapi.ts'
import { schemaOf } from './surface.ts'
import { typesSurface } from './types/index.ts'

const surfaceOf = (files, source) => typesSurface(new Map(Object.entries(files)), source)
const faultsOf = (surface, item, value) =>
  new Conformance(schemaOf(surface, surface.items[item], 'receives'))
    .violations(value)
    .map(({ path, kind }) => `${path.join('.')} ${kind}`)

test('types are followed through imports, generics, namespaces and utility types', () => {
  const surface = surfaceOf(
    {
      'package.json': '{ "types": "dist/main.d.ts" }',
      'dist/main.d.ts': "export * from './events/index.js'",
      'dist/base.d.ts': `
        export declare enum Kind { Ping = 1, Command = 2 }
        export declare enum MessageFlags { Quiet = 1, Private = 64 }
        export interface Base<K extends Kind, Data = string> { kind: K; data?: Data; locale: string; flags?: MessageFlags }`,
      'dist/events/index.d.ts': `
        import type { Stream } from 'elsewhere'
        import * as B from '../base'
        interface Option { name: Option.Name; options?: readonly Option[]; file?: Stream; note: string | undefined }
        declare namespace Option { type Name = 'a' | 'b' }
        type Command = Omit<B.Base<B.Kind.Command, Option>, 'locale'> & Required<Pick<B.Base<B.Kind, Option>, 'data'>>
        export { Command as Event }`,
    },
    { receives: ['*'] },
  )
  expect(Object.keys(surface.items)).toEqual(['Event'])
  expect(
    faultsOf(surface, 'Event', {
      kind: 2,
      flags: 65,
      data: { name: 'a', file: 1, options: [{ name: 'b' }] },
    }),
  ).toEqual([])
  expect(faultsOf(surface, 'Event', { kind: 1 })).toEqual(['kind choice', 'data missing'])
  expect(faultsOf(surface, 'Event', { kind: 2, data: { name: 'a', options: [{ name: 'c' }] } })).toContain(
    'data.options.0.name choice',
  )
})

test('the members of a client class are methods, whose form fields are read by their types', () => {
  const client = (members) =>
    surfaceOf(
      {
        'index.d.ts': `
          type Method<Arguments> = (options: Arguments) => Promise<unknown>
          export declare class Client { readonly chat: { ${members} } }`,
      },
      { methods: 'Client' },
    )
  const before = client('post: Method<{ text: string; icon?: string }>; upload: Method<{}>; pin: Method<{}>')
  const after = client(
    'post: Method<{ text: string; blocks?: object[]; quiet?: boolean }>;\n/** @deprecated */\npin: Method<{}>',
  )
  expect(
    changesBetween(before, after).map(({ verdict, item, text }) => `${verdict} ${item}: ${text}`),
  ).toEqual([
    'breaking chat.post: "body.icon" was dropped.',
    'safe chat.post: "body.blocks" was added.',
    'safe chat.post: "body.quiet" was added.',
    'breaking chat.upload: It was removed.',
    'deprecated chat.pin: It was deprecated.',
  ])

  const headers = { 'content-type': 'application/x-www-form-urlencoded' }
  const sent = (url, body) =>
    requestsTo(['https://chat.invalid/api'], before, after, [{ method: 'POST', url, headers, body }])
  expect(sent('https://chat.invalid/api/chat.post', 'text=12&quiet=true&blocks=[{}]')).toMatchObject([
    { item: 'chat.post', value: { body: { text: '12', quiet: true, blocks: [{}] } }, violations: [] },
  ])
  expect(sent('https://chat.invalid/api/chat.post', 'quiet=1')[0].violations).toHaveLength(2)
  expect(sent('https://chat.invalid/apiary/chat.post', '')).toEqual([])
})

test('Swagger 2 and OpenAPI 3 spell one operation alike, and prose is no change', () => {
  const pet = {
    type: 'object',
    properties: { id: { type: 'integer', readOnly: true }, description: { type: 'string' } },
    required: ['id'],
  }
  const two = {
    paths: {
      '/pets': {
        post: {
          parameters: [
            { name: 'dry', in: 'query', type: 'boolean' },
            { name: 'pet', in: 'body', required: true, schema: { $ref: '#/definitions/Pet' } },
          ],
        },
      },
    },
    definitions: { Pet: { ...pet, description: 'A pet.' } },
  }
  const three = {
    paths: {
      '/pets': {
        parameters: [{ name: 'dry', in: 'query', schema: { type: 'boolean' } }],
        post: { requestBody: { required: true, content: { 'application/json': { schema: pet } } } },
      },
    },
  }
  const [before, after] = [two, three].map((document) => openApiSurface(document, 'spec'))
  expect(before.definitions.Pet).toEqual(pet)
  expect(changesBetween(before, after)).toEqual([])
})

test('what is no API is refused with its cause', () => {
  const schema = { $ref: 'other.yaml#/Pet' }
  const split = { paths: { '/pets': { get: { responses: { 200: { schema } } } } } }
  expect(() => openApiSurface(split, 'spec')).toThrow(/other\.yaml.*bundle it/)
  expect(() => openApiSurface('<html>Sign in</html>', 'spec')).toThrow(/not an OpenAPI document/)
  expect(() => surfaceOf({ 'package.json': '{}' }, {})).toThrow(/no type declarations at index\.d\.ts/)
})

const json = (schema) => ({ content: { 'application/json': { schema } } })
const shop = (properties, required = Object.keys(properties)) => ({
  servers: [{ url: '/v1' }],
  paths: {
    '/orders/{id}': {
      parameters: [{ name: 'dry', in: 'query', required: true, schema: { type: 'boolean' } }],
      put: {
        parameters: [
          { name: 'dry', in: 'query', schema: { type: 'boolean' } },
          { name: 'paging', in: 'query', required: true, schema: { type: 'object' } },
        ],
        requestBody: json({ $ref: '#/components/schemas/Order' }),
        responses: { 200: json({ $ref: '#/components/schemas/Order' }) },
      },
    },
  },
  components: { schemas: { Order: { type: 'object', properties, required } } },
})
const read = (document) => openApiSurface(document, 'https://shop.invalid/docs/openapi.json')
const breaksBetween = (before, after) =>
  changesBetween(read(before), read(after))
    .filter(({ verdict }) => verdict === 'breaking')
    .map(({ side, text }) => `${side}: ${text}`)
const id = { type: 'integer', readOnly: true }
const order = shop({ id, item: { type: 'string', pattern: '^a', maxLength: 5 } })
const put = {
  method: 'PUT',
  url: 'https://shop.invalid/v1/orders/7?page=2',
  headers: {},
  body: '{"item":"a"}',
}

test('a request is found under a relative server, and may lack what OpenAPI lets it lack', () => {
  const api = read(order)
  expect(requestsTo(api.servers, api, api, [put])).toMatchObject([
    { item: 'PUT /orders/{id}', violations: [] },
  ])
})

test('a read-only property is required in answers alone', () => {
  expect(breaksBetween(shop({ id }), shop({ id }, []))).toEqual(['receives: "id" may now be missing.'])
  expect(breaksBetween(shop({ id }, []), shop({ id }))).toEqual([])
})

test('a new value in an answer does not hide that it may now be null', () => {
  const state = (...values) => ({ type: 'string', enum: values })
  const after = shop({ state: { anyOf: [state('open', 'lost'), { type: 'null' }] } })
  expect(breaksBetween(shop({ state: state('open') }), after)).toEqual([
    'receives: "state" may now be null (was type: string).',
  ])
})

test('a damaged document is refused with its cause, or is compared with no crash', () => {
  const intact = read(order)
  fc.assert(
    fc.property(damaged(order), (document) => {
      let api
      try {
        api = read(document)
      } catch (error) {
        if (error instanceof GateError) return
        throw error
      }
      changesBetween(intact, api)
      requestsTo(api.servers, intact, api, [put])
      expect(changesBetween(api, JSON.parse(JSON.stringify(api)))).toEqual([])
    }),
    { seed: 1, numRuns: 300 },
  )
})

test.each([
  [{ pattern: '(' }, 'no regular expression'],
  [{ allOf: [{ $ref: '#/components/schemas/Order/properties/item' }] }, 'circle'],
])('a request is left unchecked by the schema %j', (item, reason) => {
  const api = read(shop({ item }))
  expect(requestsTo(api.servers, api, api, [put])).toMatchObject([
    { status: 'unchecked', reason: expect.stringContaining(reason) },
  ])
})

test('a type that JSON Schema does not have refuses no request', () => {
  const api = read(shop({ item: { type: 'String' } }))
  expect(requestsTo(api.servers, api, api, [put])).toMatchObject([{ violations: [] }])
})
