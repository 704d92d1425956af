import { expect, it } from 'vitest'
import { changesIn } from './changes.ts'

const player = { ignore: (behaviour) => behaviour, showsOurFiles: () => false }

function codeOf(result, behaviour) {
  const kind = behaviour.outcome === 'failed' ? 'ok' : behaviour.outcome
  const text = typeof behaviour.answer === 'string' ? behaviour.answer : JSON.stringify(behaviour.answer)
  const played = {
    call: { skill: 'get', args: {} },
    outcome: { kind, text, value: behaviour.answer },
    behaviour,
  }
  const steps = [result, refused('The order is paid.')].map((one) => ({
    skill: 'get',
    args: {},
    result: one,
  }))
  return changesIn(player, { steps }, [played])[0]?.code
}

const ok = (answer, more = {}) => ({ outcome: 'ok', answer, ...more })
const refused = (answer) => ({ outcome: 'refused', answer })
const stored = (record) => ok(1, { files: { '{scratch}/a.json': { holds: record } } })

it.each([
  [undefined, ok({ error: 'No.' }), refused({ error: 'No.' })],
  [undefined, ok('{uuid:1}'), ok('1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4b{ignored}')],
  [undefined, ok({ $unordered: [1, 2] }), ok([2, 1])],
  [
    'new-field',
    ok({ $unordered: [{ a: 1 }, { a: 2 }] }),
    ok([
      { a: 2, b: 0 },
      { a: 1, b: 0 },
    ]),
  ],
  ['new-field', stored({ a: 1 }), stored({ a: 1, b: 2 })],
  ['behaviour-changed', ok(1), stored({ a: 1 })],
  ['behaviour-changed', stored({ a: 1 }), ok(1)],
  ['behaviour-changed', ok({ a: 1, b: 2 }), ok({ a: 1 })],
  ['behaviour-changed', refused('Too many.'), ok('Done.')],
  ['refusal-reworded', refused({ error: '数量太大' }), refused({ error: '数量不能超过 9' })],
  ['refusal-reworded', { outcome: 'threw', answer: 'Too many.' }, refused({ error: 'Too many.' })],
  [
    'behaviour-changed',
    refused({ error: 'No such order.', code: 404 }),
    refused({ error: 'No order.', code: 500 }),
  ],
  ['behaviour-changed', refused('No such order.'), refused('')],
  [
    'behaviour-changed',
    refused('No such order.'),
    refused("Cannot read properties of undefined (reading 'id')"),
  ],
  ['behaviour-changed', refused('It has 3 lines.'), refused('It has 4 lines.')],
  ['refusal-reworded', refused('See https://a.example/2.9/x'), refused('See https://a.example/2.10/x')],
  ['behaviour-changed', refused('Error in get: no order'), refused('Error in get: ')],
  ['behaviour-changed', refused('No such order.'), refused('The order is paid.')],
  ['behaviour-changed', refused('Invalid time value'), refused('Maximum call stack size exceeded')],
  ['refusal-reworded', refused('float division by zero'), refused('division by zero')],
  [
    'refusal-reworded',
    ok({ err: ['path.trim is not a function'] }),
    ok({ err: ['t.trim is not a function'] }),
  ],
  ['behaviour-changed', ok({ err: ['No such note.'] }), ok({ err: ['t.trim is not a function'] })],
  ['behaviour-changed', ok(1, { layout: 'one line' }), ok(1, { layout: 'indent 2' })],
  [undefined, ok(1), ok(1, { layout: 'indent 2' })],
  ['stopped-succeeding', ok(1), { outcome: 'timed-out', answer: 'No answer.' }],
])('%s: %j, then %j', (code, result, behaviour) => {
  expect(codeOf(result, behaviour)).toBe(code)
})
