import { gzipSync } from 'node:zlib'
import { PbfWriter } from 'pbf'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openTraceReceiver } from './receiver.ts'

async function open() {
  const heard = { arrived: vi.fn(), spans: vi.fn(), unreadable: vi.fn() }
  const receiver = await openTraceReceiver(heard.arrived)
  onTestFinished(receiver.close)
  receiver.subscribe(heard)
  const post = async (path, body, headers = {}) =>
    (await fetch(receiver.environment.OTEL_EXPORTER_OTLP_ENDPOINT + path, { method: 'POST', body, headers }))
      .status
  return { ...heard, post }
}

/** A message from pairs of a field number and text, bytes, a whole number or a time. */
function encode(...fields) {
  const writer = new PbfWriter()
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.writeVarintField(number, value)
    else if (typeof value === 'bigint') writer.writeFixed64Field(number, Number(value))
    else writer.writeBytesField(number, Buffer.from(value))
  }
  return writer.finish()
}

const attribute = encode([1, '次数'], [2, encode([3, -3])])
const span = encode(
  [2, [0xab]],
  [5, '查询'],
  [7, 1_000_000n],
  [8, 3_000_000n],
  [99, 'a later field'],
  [9, attribute],
  [15, encode([3, 2])],
)
const exported = encode([1, encode([2, encode([2, span])])])

test('reads compressed protobuf, past fields that it does not know', async () => {
  const { post, spans } = await open()
  expect(await post('/v1/traces', gzipSync(exported), { 'content-encoding': 'gzip' })).toBe(200)
  expect(spans.mock.calls).toMatchObject([
    [[{ spanId: 'ab', name: '查询', endMs: 3, attributes: { 次数: -3 }, status: 'error' }]],
  ])
})

test('says so when an export cannot be read', async () => {
  const { post, unreadable } = await open()
  expect(await post('/v1/traces', exported.slice(0, -4))).toBe(400)
  expect(await post('/v1/traces', '{"resourceSpans":7}', { 'content-type': 'application/json' })).toBe(400)
  expect(unreadable.mock.calls).toEqual([
    [expect.stringContaining('cut short')],
    [expect.stringContaining('resourceSpans')],
  ])
})

test('metrics are no sign of tracing', async () => {
  const { post, arrived } = await open()
  expect(await post('/v1/metrics', 'anything')).toBe(200)
  expect(arrived).not.toHaveBeenCalled()
})
