import { expect, test } from 'vitest'
import { outcomeOfResult } from '../../oracle/refusals.ts'
import { idsIn } from './templates.ts'

function idsOf(args: Record<string, unknown>, answer: unknown) {
  const write = { call: { skill: 'add_note', args }, marks: new Map(), before: [] }
  return idsIn({ ...write, outcome: outcomeOfResult(answer) }).map(({ value }) => value)
}

test('a folder in a path that the answer repeats is no id', () => {
  const path = '/tmp/skillgate-9zci0f/notes.txt'
  expect(idsOf({ path }, `Added note-4711 to ${path}`)).toEqual(['note-4711'])
})

test("a record's own id is preferred to one inside it", () => {
  expect(idsOf({}, { author: { id: 'kim' }, id: 'n1' })).toEqual(['n1'])
})

test('nor is a folder in a path that the library chose', () => {
  expect(idsOf({ title: 'Plan' }, 'File: /tmp/skillgate-l3Pwx2/tasks/task-7 - Plan.md')).toEqual(['task-7'])
})
