import { expect, test } from 'vitest'
import { z } from 'zod'
import { objectWith } from '../../../tests/support/inputs.ts'
import { changesBetween } from './changes.ts'
import { majorRise } from './versions.ts'

const text = (more = {}) => ({ type: 'string', ...more })
const skill = (properties) => ({
  name: 'probe',
  description: '',
  annotations: {},
  inputSchema: objectWith(properties, { required: [] }),
})
const changes = (before, after) =>
  changesBetween(skill(before), skill(after)).map(({ code, place }) => `${code} ${place}`)

test.each([
  ['an address', text({ format: 'email' }), z.email(), 'input-maybe-narrowed'],
  ['a moment', text({ format: 'date-time' }), z.iso.datetime(), 'input-maybe-narrowed'],
  ['base64', text({ contentEncoding: 'base64' }), z.base64(), 'input-maybe-narrowed'],
  ['a UUID', text({ format: 'uuid' }), z.uuid(), 'input-narrowed'],
  ['free text', text(), z.base64(), 'input-narrowed'],
  ['a shorter address', text({ format: 'email' }), z.email().max(20), 'input-narrowed'],
  ['a lost offset', z.toJSONSchema(z.iso.datetime({ offset: true })), z.iso.datetime(), 'input-narrowed'],
])("zod 4's pattern over %s", (_name, before, after, code) => {
  expect(changes({ a: before }, { a: z.toJSONSchema(after) })).toEqual([`${code} a`])
})

test('a changed default is shown, and one that is only now written out is not', () => {
  expect(
    changes(
      { mode: text({ default: 'dry' }), sort: text(), tag: text({ default: null }) },
      { mode: text({ default: 'live' }), sort: text({ default: 'asc' }), tag: text({ default: 'a' }) },
    ),
  ).toEqual(['default-changed mode'])
})

test("a list's items have a description too, and a new field of a known name rewords nothing", () => {
  const list = (description) => ({ type: 'array', items: text({ description }) })
  const name = text({ description: "The order's name." })
  const buyer = objectWith({ name: text({ description: "The buyer's name." }) })
  expect(changes({ name, tags: list('A tag.') }, { name, buyer, tags: list('A password.') })).toEqual([
    'description-changed tags[]',
  ])
})

test('a new year is no new major version', () => {
  expect(majorRise({ version: '2026.12.1' }, { version: '2027.1.4' })).toBeUndefined()
  expect(majorRise({ version: '0.6.2' }, { version: '2025.1.14' })).toBeUndefined()
  expect(majorRise({ version: 'v1' }, { version: '2.0.0-rc.1' })).toBe('from v1 to 2.0.0-rc.1')
})
