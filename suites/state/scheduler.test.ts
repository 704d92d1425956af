import { expect, it } from 'vitest'
import { Scheduler } from './scheduler.ts'

it('lets the next job run only while one pauses', async () => {
  const scheduler = new Scheduler()
  const events = []
  const job = (name, pauses) => async () => {
    events.push(`${name} begins`)
    await new Promise(setImmediate)
    if (pauses) await scheduler.pause(0)
    events.push(`${name} ends`)
  }
  await scheduler.runAll([job('a', true), job('b', false), job('c', false)])
  expect(events).toEqual(['a begins', 'b begins', 'b ends', 'c begins', 'c ends', 'a ends'])
})

it('looks again for as long as there is progress, and gives up when there is none', async () => {
  const missing = [3, 2, 1, 1, 0]
  expect(await new Scheduler().eventually(async () => missing.shift(), Number, 25)).toBe(1)
})
