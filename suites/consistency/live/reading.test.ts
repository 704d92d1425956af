import fc from 'fast-check'
import { expect, test } from 'vitest'
import { aligned } from './reading.ts'

const result = { status: 'ok', data: { text: 'hi', n: 1 } }

test.for([
  ['an envelope', { ok: true, result }, result],
  ['no envelope', result.data, result],
  ['another envelope', { ok: true, result: result.data }, result],
  ['an envelope with the same key', { data: result }, result],
  ['added properties', { ...result, took: 3 }, result],
  ['JSON amid words', `Here you are: ${JSON.stringify(result)} Bye.`, result],
  ['JSON in a string', { reply: JSON.stringify(result) }, result],
  ['a number as text', '12', 12],
  ['a wrapped list', { result: [1] }, [1]],
  ['quoted text', '"hi"', 'hi'],
  ['marks around text', '✅ *hi there*', 'hi there'],
  ["a fence that was the result's own", 'let a', '```js\nlet a\n```'],
  ['only the message', 'Saved.', { ok: true, message: 'Saved.' }],
])('reads past %s', ([, answer, expected]) => {
  expect(aligned(answer, expected)).toEqual(expected)
})

test.for([
  ['a value beside a shared message', { message: 'Saved', n: '1' }, { message: 'Saved', n: 1 }],
  ['a value inside an envelope', { result: { text: 'hi', n: 2 } }, result],
  ['a missing property', { text: 'hi' }, result],
  ['a longer number', 'Total: 1.5', '1'],
  ['text that goes on', 'a=b', 'a'],
  ['another list', { result: [2] }, [1]],
])('keeps the difference in %s', ([, answer, expected]) => {
  expect(aligned(answer, expected)).not.toEqual(expected)
})

test('any result is read back from its JSON, bare or in an envelope', () => {
  const key = fc.constantFrom('result', 'data', 'text', 'message', 'ok', 'status', 'id', 'constructor')
  const results = fc.object({ key, maxDepth: 2, values: [fc.string(), fc.integer(), fc.boolean()] })
  const property = fc.property(results, (generated) => {
    const json = JSON.stringify({ ...generated, n: 1 })
    const expected = JSON.parse(json)
    for (const answer of [json, expected, { success: true, output: expected }])
      expect(aligned(answer, expected)).toEqual(expected)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
