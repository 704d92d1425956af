import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { Variation } from './index.ts'

const places = (found) => found.map(({ path }) => path.join('.'))

test('sets aside only the places that a repeat changed', () => {
  const variation = new Variation()
  variation.learn({ items: [{ id: 1, n: 5 }] }, { items: [{ id: 2, n: 5 }] })
  expect(places(variation.between({ items: [{ id: 3, n: 5 }] }, { items: [{ id: 4, n: '5' }] }))).toEqual([
    'items.0.n',
  ])
})

test('still compares the words, and the figures that were sent, around an id in text', () => {
  const variation = new Variation()
  variation.learn('Event 17: lunch', 'Event 18: lunch')
  expect(variation.between('Event 19: tea for 2.5', 'Event 20: tea for 2.5', { n: 2.5 })).toEqual([])
  expect(variation.between('Event 19: tea for 2.5', 'Event 20: tea for 3', { n: 2.5 })).toHaveLength(1)
  expect(variation.between('Event 19: tea', 'Event 20: TEA')).toHaveLength(1)
})

test("passes a process's own ids and start time, but not ones that were sent", () => {
  const stamp = (ago) => ({ id: randomUUID(), at: new Date(Date.now() - ago).toISOString() })
  const [one, other] = [stamp(0), stamp(900)]
  expect(new Variation().between(one, other)).toEqual([])
  expect(places(new Variation().between(one, other, one))).toEqual(['id', 'at'])
})

test('takes property names and places from the user', () => {
  const value = (n) => ({ a: { host: n }, rows: [{ took: n }], took: n })
  expect(places(new Variation(['host', 'rows[].took']).between(value(1), value(2)))).toEqual(['took'])
})
