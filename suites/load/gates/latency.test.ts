import { expect, test } from 'vitest'
import { contentionBetween, readCpuTimes } from '../traffic/contention.ts'
import { mayBeStarved } from './latency.ts'

const start = { idle: 0, busy: 0, ours: 0, waited: 0 }

test.each([
  ['other programs hold most of a full machine', { idle: 0, busy: 1000, ours: 300, waited: 300 }, 0.7],
  ['the library needs no core', { idle: 0, busy: 1000, ours: 300, waited: 0 }, 0],
  ['the load test fills it alone', { idle: 0, busy: 1000, ours: 1000, waited: 300 }, 0],
  ['other programs leave room', { idle: 400, busy: 600, ours: 100, waited: 300 }, 0],
])('contention when %s', (_, after, share) => {
  expect(contentionBetween(start, after)).toBe(share)
})

test.runIf(process.platform === 'linux')('our own time is counted', async () => {
  const { user } = process.cpuUsage()
  expect((await readCpuTimes([]))!.ours).toBeGreaterThan(user / 1000 - 50)
})

test('contention excuses only a delay that it could have caused', () => {
  expect([mayBeStarved(0.7, 3, false), mayBeStarved(0.7, 20, true)]).toEqual([true, true])
  expect([mayBeStarved(0.7, 20, false), mayBeStarved(0.1, 1.1, false)]).toEqual([false, false])
})
