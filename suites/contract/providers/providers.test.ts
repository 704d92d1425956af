import { expect, test } from 'vitest'
import type { ProviderName } from '../../../harness/core/settings/contract.ts'
import { objectWith, skillWith } from '../../../tests/support/inputs.ts'
import { audienceOf, nameRejections, requestRejections, schemaRejections } from './index.ts'

const text = { type: 'string' }
const closed = (properties: object, rest = {}) =>
  objectWith(properties, { additionalProperties: false, ...rest })
const nested = (depth: number) => Array.from({ length: depth }).reduce((inner) => closed({ inner }), text)
const choices = (count: number, width = 1) => ({
  enum: Array.from({ length: count }, (_, at) => `${at}`.padEnd(width, 'x')),
})

const objections = (provider: ProviderName, schema: unknown) =>
  schemaRejections(skillWith(schema), audienceOf([provider])).map(
    ({ severity, message }) => `${severity}: ${message}`,
  )

test.each<[ProviderName, string, unknown, unknown]>([
  ['openai-strict', 'additionalProperties', objectWith({ a: text }), closed({ a: text })],
  [
    'openai-strict',
    'not in "required"',
    closed({ a: text }, { required: [] }),
    closed({ a: { type: ['string', 'null'] } }),
  ],
  [
    'openai-strict',
    '"oneOf"',
    closed({ a: { oneOf: [text] } }),
    closed({ a: { anyOf: [text] }, oneOf: text }),
  ],
  [
    'openai-strict',
    'format "uri"',
    closed({ a: { ...text, format: 'uri' } }),
    closed({ a: { ...text, format: 'uuid' } }),
  ],
  ['openai-strict', '10 levels', nested(11), nested(10)],
  ['openai-strict', '1,000 enum values', closed({ a: choices(1001) }), closed({ a: choices(1000) })],
  ['openai-strict', '15,000 characters', closed({ a: choices(251, 60) }), closed({ a: choices(250, 61) })],
  [
    'anthropic-strict',
    '"minimum"',
    closed({ a: { minimum: 1 } }),
    closed({ minimum: text }, { required: [] }),
  ],
  [
    'anthropic-strict',
    '"minItems"',
    closed({ a: { items: text, minItems: 2 } }),
    closed({ a: { items: text, minItems: 1 } }),
  ],
  [
    'anthropic-strict',
    'lookaround',
    closed({ a: { pattern: '(?!a)' } }),
    closed({ a: { pattern: '(?:a)\\\\b[(?=]' } }),
  ],
  [
    'anthropic-strict',
    'recursive',
    closed({ a: { $ref: '#' } }),
    closed({ a: text, b: { $ref: '#/properties/a' } }),
  ],
  ['gemini', '"additionalProperties"', closed({ a: text }), objectWith({ additionalProperties: text })],
  ['openai-strict', 'no "type"', closed({ a: { description: 'Any.' } }), closed({ a: { enum: ['a'] } })],
  [
    'anthropic',
    'name "filter.id."',
    objectWith({ 'filter[id]': text }),
    objectWith({ 'a.b': objectWith({ $top: text }) }),
  ],
  [
    'gemini',
    'without "items"',
    objectWith({ a: { type: 'array' } }),
    objectWith({ a: { type: 'array', items: text } }),
  ],
  ['anthropic-strict', '"oneOf"', closed({ a: { oneOf: [text] } }), closed({ a: { anyOf: [text] } })],
  ['anthropic-strict', '"not"', closed({ a: { ...text, not: { const: '' } } }), closed({ not: text })],
  [
    'anthropic-strict',
    'beside "type"',
    closed({ a: { ...text, anyOf: [text] } }),
    closed({ a: { anyOf: [text] } }),
  ],
  ['anthropic-strict', 'enum of objects', closed({ a: { enum: [[1]] } }), closed({ a: { enum: [1, null] } })],
  [
    'anthropic-strict',
    'inside "allOf"',
    closed({ a: text, b: { allOf: [{ $ref: '#/properties/a' }] } }),
    closed({ a: { allOf: [text] } }),
  ],
  ['gemini', 'enum', objectWith({ a: { enum: [1] } }), objectWith({ a: { enum: ['1'] } })],
  ['gemini', 'name "a-b"', objectWith({ 'a-b': text }), objectWith({ a_b: text })],
])('%s refuses %s', (provider, words, refused, accepted) => {
  expect(objections(provider, refused)).toEqual([expect.stringMatching(new RegExp(`^error: .*${words}`))])
  expect(objections(provider, accepted)).toEqual([])
})

test('a labelled schema may reach Gemini by the route that takes more', () => {
  const schema = closed({}, { $schema: 'http://json-schema.org/draft-07/schema#' })
  expect(objections('gemini', schema)).toEqual([expect.stringMatching(/^warning: /)])
})

test.each<[ProviderName, string, string]>([
  ['openai', 'a'.repeat(65), 'a'.repeat(64)],
  ['anthropic', 'a'.repeat(129), 'a'.repeat(128)],
  ['gemini', '1a', 'a.b:c'],
])('%s limits names', (provider, refused, accepted) => {
  expect(nameRejections(refused, audienceOf([provider]))).toHaveLength(1)
  expect(nameRejections(accepted, audienceOf([provider]))).toEqual([])
})

test.each([
  ['20 strict skills', 21, closed({})],
  ['24 optional', 13, closed({ a: text, b: text }, { required: [] })],
  ['16 parameters with a union', 17, closed({ a: { type: ['string', 'null'] } })],
])("Anthropic's strict budget of %s is summed over the request", (words, count, schema) => {
  const over = (length: number) =>
    requestRejections(Array(length).fill(skillWith(schema)), audienceOf(['anthropic-strict']))
  expect(over(count)).toMatchObject([{ severity: 'error', message: expect.stringContaining(words) }])
  expect(over(count - 1)).toEqual([])
})

test("declarations that say strict count against Anthropic's budget, and the others do not", () => {
  const skills = (length, strict) =>
    Array(length).fill(skillWith(closed({}), { declaration: { input_schema: {}, strict } }))
  const over = (length) =>
    requestRejections([...skills(length, true), ...skills(5, false)], audienceOf(undefined))
  expect(over(21)).toMatchObject([{ severity: 'warning', message: expect.stringContaining('20 strict') }])
  expect(over(20)).toEqual([])
})

test('a root without properties is a doubt, since some clients fill them in', () => {
  expect(objections('openai', { type: 'object' })).toEqual([
    expect.stringMatching(/^warning: .*"properties"/),
  ])
  expect(objections('openai', objectWith({}))).toEqual([])
})
