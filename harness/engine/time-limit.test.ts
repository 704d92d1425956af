import { expect, test } from 'vitest'
import { shareOf } from './time-limit.ts'

test('a suite leaves time for those after it, and is stopped only past its part', () => {
  const { dueAt, stopAt } = shareOf({ name: 'arguments' }, [{ name: 'search' }], 1100, 100, 0)
  expect([dueAt, stopAt]).toEqual([720, 850])
})

test('a rollback drill is never stopped', () => {
  expect(shareOf({ name: 'rollback' }, [], 1000, 0, 0).stopAt).toBe(Infinity)
})
