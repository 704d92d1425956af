// What the reference library promises beyond what the gate checks.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fc from 'fast-check'
import { reservePort } from '../harness/system/ports.ts'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Calendar } from '../fixtures/assistant/calendar/client.ts'
import { InputError } from '../fixtures/assistant/errors.ts'
import { execute } from '../fixtures/assistant/executor.ts'
import { parseArguments } from '../fixtures/assistant/parser/index.ts'
import { Registry } from '../fixtures/assistant/registry.ts'
import { calendarSkills } from '../fixtures/assistant/skills/calendar.ts'
import { summarizeMinutes } from '../fixtures/assistant/skills/minutes.ts'
import { getOrderStatus, getOrderStatusCanary } from '../fixtures/assistant/skills/orders.ts'
import { recordMeeting } from '../fixtures/assistant/skills/record-meeting.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'
import { jiti } from './support/platforms.ts'

const meeting = { title: 'Review', start_time: '2030-05-17T09:30:00Z', duration_minutes: 30 }

async function startCalendar(DATA_DIR = '') {
  const { port } = await reservePort()
  const service = spawn(jiti, [fixture('assistant/calendar/service.ts')], {
    env: { ...process.env, PORT: String(port), DATA_DIR },
  })
  onTestFinished(() => void service.kill())
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/health`), { timeout: 120_000 })
  const calendar = new Calendar(`http://127.0.0.1:${port}`)
  const registry = new Registry()
  registry.register(summarizeMinutes, ...calendarSkills(calendar), recordMeeting(registry))
  return { service, calendar, call: (name: string, args: unknown) => execute(registry, name, args) }
}

test('the flow does not book again when it is repeated after a later step failed', async () => {
  const { calendar, call } = await startCalendar()
  const send = calendar.send.bind(calendar)
  const down = vi
    .spyOn(calendar, 'send')
    .mockImplementation(async (method, ...rest) =>
      method === 'PATCH' ? new Response(null, { status: 503 }) : send(method, ...rest),
    )
  const args = { ...meeting, notes: 'Action: write it up' }
  expect(await call('record_meeting', args)).toMatchObject({
    kind: 'service',
    error: expect.stringContaining('booked as evt_'),
  })
  down.mockRestore()
  expect(await call('record_meeting', args)).toMatchObject({ data: { actions: ['write it up'] } })
  expect((await calendar.list(10)).events).toMatchObject([args])
})

test('events under DATA_DIR outlive the service', async () => {
  const folder = project()
  const first = await startCalendar(folder)
  const [kept, dropped] = await Promise.all([first.calendar.create(meeting), first.calendar.create(meeting)])
  await first.calendar.remove(dropped.event_id)
  first.service.kill()
  await once(first.service, 'exit')
  expect((await (await startCalendar(folder)).calendar.list(10, '2030-05-17')).events).toEqual([kept])
})

test.each([
  [0, undefined],
  [1, 'Posten'],
])('a canary with a share of %d', async (share, carrier) => {
  const registry = new Registry()
  registry.register(getOrderStatus)
  registry.canary(getOrderStatusCanary, share)
  expect(await execute(registry, 'get_order_status', { order_id: 'ORD-1001' })).toEqual({
    status: 'ok',
    data: { order_id: 'ORD-1001', stage: 'shipped', carrier },
  })
})

test('a skill that outlasts its timeout is a service failure, with its fallback', async () => {
  const registry = new Registry()
  registry.register({ ...getOrderStatus, timeoutMs: 1, run: () => new Promise(() => {}) })
  expect(await execute(registry, 'get_order_status', { order_id: 'ORD-1001' })).toMatchObject({
    kind: 'service',
    error: expect.stringMatching(/took too long.*link in their receipt/),
  })
})

test('the parser reads any JSON object exactly, and refuses every part of one', () => {
  const objects = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }))
  const property = fc.property(objects, fc.nat(), (object, cut) => {
    const json = JSON.stringify(object)
    expect(JSON.stringify(parseArguments(json))).toBe(json)
    expect(() => parseArguments(json.slice(0, cut % json.length))).toThrow(InputError)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('the broken library fails the gate for each of its defects', async () => {
  const { exitCode, report } = await skillgate([
    'run',
    '--config',
    fixture('broken/skillgate.config.ts'),
    '--out',
    'reports',
  ])
  expect([exitCode, codesOf(report)]).toEqual([
    1,
    expect.arrayContaining([
      'add_note lost-write',
      'search_products raw-error',
      'split_bill corrupt-result',
      'truncation-accepted',
    ]),
  ])
})
