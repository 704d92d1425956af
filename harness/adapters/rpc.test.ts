import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tooDeepAnswer } from './limits.ts'
import { McpClient } from './mcp/client.ts'
import { outcomeOfToolReply } from './mcp/results.ts'
import { LinePeer, replyOf } from './rpc.ts'

const seeded = { seed: 1, numRuns: 300 }
const json = fc.jsonValue({ stringUnit: 'grapheme' }).map((value) => JSON.parse(JSON.stringify(value)))

function connect() {
  const input = new PassThrough()
  return { input, peer: new LinePeer(input, new PassThrough().resume()) }
}

test('each answer reaches its request, however the stream is cut and whatever is printed between', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.record({
          result: json,
          noise: fc.constantFrom('', ' ', '\n', '\ufeff', 'ready\n', 'no break', '{"level":30}\n', '{oops\n'),
          idFirst: fc.boolean(),
          end: fc.constantFrom('\n', '\r\n'),
        }),
        { minLength: 1 },
      ),
      fc.integer({ min: 1, max: 40 }),
      async (answers, chunkSize) => {
        const { input, peer } = connect()
        const replies = Promise.all(answers.map(() => peer.request('work')))
        const lines = answers.map(({ result, noise, idFirst, end }, at) => {
          const id = at + 1
          return (
            noise +
            JSON.stringify(idFirst ? { id, jsonrpc: '2.0', result } : { jsonrpc: '2.0', id, result }) +
            end
          )
        })
        const bytes = Buffer.from(lines.toReversed().join(''))
        for (let at = 0; at < bytes.length; at += chunkSize) input.write(bytes.subarray(at, at + chunkSize))
        expect(await replies).toEqual(answers.map(({ result }) => ({ kind: 'result', result })))
      },
    ),
    seeded,
  ))

test('any response has an outcome, and one with an error is never a success', () => {
  const odd = fc.oneof(json, fc.constant({ toString: 1, valueOf: 1 }))
  const error = fc.oneof(odd, fc.record({ code: odd, message: odd, data: odd }, { requiredKeys: [] }))
  const result = fc.oneof(odd, fc.record({ content: fc.array(odd), structuredContent: odd, isError: odd }))
  fc.assert(
    fc.property(error, result, (refusal, answer) => {
      expect(outcomeOfToolReply(replyOf({ result: answer })).text).toBeTypeOf('string')
      if (refusal !== null) expect(outcomeOfToolReply(replyOf({ error: refusal })).kind).not.toBe('ok')
    }),
    seeded,
  )
})

test('an answer too deep to walk names the limit', async () => {
  const structuredContent = JSON.parse('['.repeat(100_000) + ']'.repeat(100_000))
  const client = new McpClient({ request: async () => replyOf({ result: { structuredContent } }) })
  expect(await client.request('tools/call')).toBe(tooDeepAnswer)
})
