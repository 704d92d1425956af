import { expect, test } from 'vitest'
import { readDeclarations } from './declarations.ts'

const named = (name) => ({ type: 'function', name })
const namesIn = (tools) => readDeclarations(tools).map(({ name }) => name)

test("a provider's own tools are left out, and the functions of a namespace are skills", () => {
  const tools = [
    { type: 'web_search' },
    { type: 'web_search_20250305', name: 'web_search' },
    { googleSearch: {}, functionDeclarations: null },
    { type: 'custom', name: 'free_text', description: 'Takes any text.' },
    { type: 'custom', name: 'typed', input_schema: { type: 'object' } },
    { type: 'namespace', name: 'crm', tools: [named('find'), named('list')] },
    { type: 'namespace', name: 'shop', tools: [named('list')] },
  ]
  expect(namesIn(tools)).toEqual(['typed', 'find', 'crm.list', 'shop.list'])
})

test.each([{ type: 'function' }, { function: {} }, { description: 'Adds.' }, { parameters: {} }, {}])(
  'a declaration with no name is still refused: %j',
  (declaration) => expect(() => namesIn([declaration])).toThrow('has no name'),
)

test("Gemini's schema becomes JSON Schema, also as its Python SDK writes it", () => {
  const tags = {
    type: 'ARRAY',
    items: { type: 'STRING', enum: ['a'], nullable: true },
    max_items: '3',
    pattern: null,
  }
  const [skill] = readDeclarations([
    { name: 'a', parameters: { type: 'OBJECT', properties: { my_tags: tags } } },
  ])
  expect(skill!.inputSchema).toEqual({
    type: 'object',
    properties: {
      my_tags: { type: 'array', items: { type: ['string', 'null'], enum: ['a', null] }, maxItems: 3 },
    },
  })
})
