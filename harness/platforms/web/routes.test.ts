import fc from 'fast-check'
import { expect, test } from 'vitest'
import { objectWith, skillWith } from '../../../tests/support/inputs.ts'
import { Route } from './routes.ts'

const text = { type: 'string' }
const skill = skillWith(objectWith({ id: text, note: text, n: { type: 'integer' }, tags: { type: 'array' } }))
const route = new Route('DELETE /orders/{id}')

test.for(
  [{}, { id: '' }, { id: '..' }, { id: null }, [], { id: 1 }, { id: 'a', n: '1' }, { id: 'a', tags: [] }].map(
    (args) => ({ args }),
  ),
)('a URL cannot carry $args', ({ args }) => {
  expect(route.cannotCarry(args, skill)).toBeDefined()
})

test('a URL carries text that no one would read as a number', () => {
  expect(route.cannotCarry({ id: '1', n: 'many', tags: ['a'] }, skill)).toBeUndefined()
})

test('what is carried reaches its own route, and is read back as it was', () => {
  const awkward = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'./%2e?#&=+ \\') }),
  )
  const property = fc.property(awkward, awkward, (id, note) => {
    fc.pre(route.cannotCarry({ id, note }, skill) === undefined)
    const { pathname, searchParams } = new URL(route.request('http://localhost', { id, note }).url!)
    expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'orders', id])
    expect([...searchParams]).toEqual([['note', note]])
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
