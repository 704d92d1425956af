import { expect, test, vi } from 'vitest'
import { outcomeOfResult } from '../../../harness/oracle/refusals.ts'
import { PlatformComparer } from './comparer.ts'

const long = 'word '.repeat(500).trim()
const answered = (text) => [{ call: { skill: 'echo', args: {} }, outcome: outcomeOfResult(text) }]

test.each([
  ['shortened is not checked', `${long.slice(0, 1999)}…`, undefined, 1],
  ['whole but changed is a difference', long.replace('word', 'ward'), 'result', 0],
])('a long answer that is %s', (_, text, kind, gaps) => {
  const context = { settings: { consistency: { ignore: [] } }, notChecked: vi.fn() }
  const comparer = new PlatformComparer(context, new Map([['discord', { messageLimit: 2000 }]]))
  expect(comparer.find('discord', answered(long), answered(text))?.kind).toBe(kind)
  expect(context.notChecked).toHaveBeenCalledTimes(gaps)
})
