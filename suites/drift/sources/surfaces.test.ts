import { expect, test } from 'vitest'
import { changesBetween } from '../api/changes.ts'
import { Conformance } from '../api/conformance.ts'
import { requestsTo } from '../api/requests.ts'
import { typesSurface } from './npm.ts'
import { openApiSurface } from './openapi.ts'

const surfaceOf = (files, source) => typesSurface(new Map(Object.entries(files)), source)
const faultsOf = (surface, item, value) =>
  new Conformance(surface, surface.items[item].receives)
    .breaches(value)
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
    { item: 'chat.post', value: { body: { text: '12', quiet: true, blocks: [{}] } }, breaches: [] },
  ])
  expect(sent('https://chat.invalid/api/chat.post', 'quiet=1')[0].breaches).toHaveLength(2)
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
  expect(before.definitions.Pet).toEqual({
    ...pet,
    properties: { ...pet.properties, id: { type: 'integer' } },
    required: [],
  })
  expect(changesBetween(before, after)).toEqual([])
})

test('what is no API is refused with its cause', () => {
  const schema = { $ref: 'other.yaml#/Pet' }
  const split = { paths: { '/pets': { get: { responses: { 200: { schema } } } } } }
  expect(() => openApiSurface(split, 'spec')).toThrow(/other\.yaml.*bundle it/)
  expect(() => openApiSurface('<html>Sign in</html>', 'spec')).toThrow(/not an OpenAPI document/)
  expect(() => surfaceOf({ 'package.json': '{}' }, {})).toThrow(/no type declarations at index\.d\.ts/)
})
