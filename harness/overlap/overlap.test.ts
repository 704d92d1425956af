import { setImmediate as pause } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { describeWrongAnswer, overlapReads, readAlone } from './index.ts'

const context = {
  count() {},
  instruments: { upstreams: { record: async (work) => ({ result: await work() }) } },
}
const orders = [
  { id: 1, name: '张伟', total: 128.5, items: 2 },
  { id: 2, name: 'Kim Lee', total: 2300, items: 3 },
  { id: 3, name: '王芳', total: 76, items: 8 },
]

/** `answer` gets the order asked for, and what the calls under way share. */
async function severityOf(answer) {
  const shared = { latest: orders[0], previous: orders[0], underWay: 0, calls: 0 }
  const transport = {
    async call({ args }) {
      Object.assign(shared, { previous: shared.latest, latest: orders[args], underWay: shared.underWay + 1 })
      await pause()
      const value = answer(orders[args], { ...shared, calls: shared.calls++ })
      shared.underWay--
      return { kind: value.error ? 'refused' : 'ok', text: JSON.stringify(value), value } as const
    },
  }
  const reads = await readAlone(
    transport,
    [0, 1, 2].map((args) => ({ skill: 'get', args })),
  )
  const wrong = await overlapReads(context as never, transport, reads)
  return wrong && (describeWrongAnswer(wrong, '').severity ?? 'error')
}

test.for<[string, (own, shared) => unknown, string?]>([
  ["another's record", (_, { latest }) => latest, 'error'],
  ["one field of another's", (own, { latest, calls }) => ({ ...own, name: latest.name, calls }), 'error'],
  ["another's name in a sentence", ({ id }, { latest }) => `订单 ${id}：${latest.name}`, 'error'],
  ["another's small number and nothing else", (_, { latest }) => latest.items, 'error'],
  ['how many calls are under way', (own, { underWay }) => ({ ...own, underWay }), 'warning'],
  ['its own record', (own) => own],
  ['a counter and a random id', (own, { calls }) => ({ ...own, calls, request: crypto.randomUUID() })],
  ['what was looked at before', (own, { previous }) => ({ ...own, seen: previous.name })],
  ['a refusal while it is busy', (own, { underWay }) => (underWay > 1 ? { error: 'Busy.' } : own)],
])('an overlapped read that answers with %s', async ([, answer, severity]) => {
  expect(await severityOf(answer)).toBe(severity)
})
