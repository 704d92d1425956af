import { expect, test } from 'vitest'
import { readLines } from '../../../harness/system/lines.ts'
import { fixture } from '../../../tests/support/gate.ts'
import { failureOf } from '../message-file.ts'
import { assess } from './index.ts'

test('the rubric agrees with 90% of the held-out labels, and calls no good message an error', async () => {
  const entries = (await readLines(fixture('errors/held-out.jsonl'))).map(({ text }) => JSON.parse(text))
  const graded = entries.map((entry) => ({ ...entry, ...assess(failureOf(entry, entry.message)) }))
  expect(graded.length).toBeGreaterThanOrEqual(100)
  expect(
    graded.filter(({ label, grade }) => (label === 'good') === grade >= 4).length / graded.length,
  ).toBeGreaterThan(0.9)
  expect(graded.filter(({ label, shortcomings }) => label === 'good' && shortcomings[0]?.sure)).toEqual([])
})
