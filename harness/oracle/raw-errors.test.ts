import { expect, test } from 'vitest'
import { findRawError, isAboutChosenName } from './raw-errors.ts'

test.each([
  ['Query failed: relation "public.e" does not exist', { target: 'e' }, true],
  ['Query failed: relation "orders" does not exist', { target: 'e' }, false],
  ['no such table: zq', { 表名: 'zq' }, true],
  ['no such column: zq', { columns: ['zq'] }, true],
  ['no such column: zq', { city: 'zq' }, false],
])('%s, given %j, is about a name that the caller chose: %s', (text, args, expected) =>
  expect(isAboutChosenName(findRawError(text)!, text, args)).toBe(expected),
)
