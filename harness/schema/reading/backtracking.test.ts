import { expect, test } from 'vitest'
import { z } from 'zod'
import { longestQuickText } from './backtracking.ts'

test.each([
  '^(a+)+$',
  '^(a|a)*$',
  '^(\\w+\\s?)*$',
  `^${'a?'.repeat(30)}${'a'.repeat(30)}$`,
  '^(?:a{1,9}){1,9}$',
])('%s is never run without a deadline', (source) => {
  expect(longestQuickText(source)).toBe(0)
})

test('a search that is quadratic is run without one only on short text', () => {
  expect(longestQuickText('\\s+$')).toBe(1000)
  expect(longestQuickText('^[(|]+$')).toBe(1_000_000)
})

test.each([z.iso.date(), z.iso.datetime(), z.uuid()])(
  "zod's usual patterns need none for the values that they take",
  (schema) => {
    expect(longestQuickText(z.toJSONSchema(schema).pattern)).toBeGreaterThanOrEqual(40)
  },
)
