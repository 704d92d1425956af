import { expect, test } from 'vitest'
import type { Cell } from '../traffic/tally.ts'
import { overrunsOf, hasEnoughCalls } from './thresholds.ts'
import { successThreshold } from './success.ts'

const cell = (skill: string, calls: number, failed: number, platform?: string, successRate = 0.999) =>
  ({ skill, platform, counts: { calls, failed }, limits: { successRate } }) as Cell

const blamed = (...cells: Cell[]) =>
  overrunsOf(successThreshold, cells).map(({ skill, place }) => `${skill ?? 'all'} ${place ?? 'anywhere'}`)

test('the limit itself passes, and one failure more does not', () => {
  expect(blamed(cell('a', 10_000, 10))).toEqual([])
  expect(blamed(cell('a', 10_000, 11))).toEqual(['a anywhere'])
})

test('one failure in a rarely called skill does not fail a library that keeps the limit', () => {
  expect(blamed(cell('a', 50_000, 0), cell('b', 200, 1))).toEqual([])
})

test('a failing skill cannot hide behind busier ones', () => {
  expect(blamed(cell('a', 90_000, 0), cell('b', 90_000, 0), cell('c', 4000, 20))).toEqual(['c anywhere'])
})

test('what most skills share is one defect, and what two of many have is two', () => {
  expect(blamed(cell('a', 9000, 45), cell('b', 9000, 40), cell('c', 300, 0))).toEqual(['all anywhere'])
  const healthy = ['c', 'd', 'e'].map((name) => cell(name, 9000, 0))
  expect(blamed(cell('a', 9000, 45), cell('b', 9000, 400), ...healthy)).toEqual(['a anywhere', 'b anywhere'])
})

test('failures on one platform name it', () => {
  const on = (platform: string, failed: number) =>
    ['a', 'b'].map((name) => cell(name, 5000, failed, platform))
  expect(blamed(...on('web', 0), ...on('slack', 100))).toEqual(['all slack'])
})

test("a skill's own limit takes the place of the general one", () => {
  expect(blamed(cell('a', 10_000, 0), cell('b', 10_000, 50, undefined, 0.99))).toEqual([])
})

test('few calls show nothing, unless they plainly fail', () => {
  expect(hasEnoughCalls(successThreshold, [cell('a', 999, 0)])).toBe(false)
  expect(hasEnoughCalls(successThreshold, [cell('a', 1000, 0)])).toBe(true)
  expect(blamed(cell('a', 300, 1))).toEqual([])
  expect(blamed(cell('a', 300, 30))).toEqual(['a anywhere'])
})

test('a limit of 100% allows no failure', () => {
  expect(blamed(cell('a', 50, 1, undefined, 1))).toEqual(['a anywhere'])
})
