import { expect, test } from 'vitest'
import { skillWith } from '../../tests/support/inputs.ts'
import { isEmptyResult } from './classifier.ts'
import { disguisedFailure } from './disguised-failures.ts'
import { RefusalForms } from './refusal-forms.ts'
import { readResult } from './refusals.ts'

const success = (result) => ({ kind: 'ok', ...readResult(result) }) as const
const long = 'word '.repeat(2000)
const unset = Object.fromEntries([...'abcde'].map((key) => [key, null]))

test.each([
  ['an object that repeats a long input', { error: true, message: `No timer ${long}` }, 'sure'],
  ['a sentence that repeats a long input', `Error: no timer ${long}`, 'sure'],
  ['a document that opens with an error', `Error: disk full\n${long}`, undefined],
  ['a refusal among unset properties', { success: false, error: 'Bad session', ...unset }, 'sure'],
  ['"Failed to" with an operation', 'Failed to fetch the page', 'sure'],
  ['"Failed to" with a reason', 'Failed to brew: no water', 'sure'],
  ['"Failed to" in prose', 'Failed to impress, two stars', 'perhaps'],
])('%s', (_, result, certainty) => {
  expect(disguisedFailure(success(result))).toBe(certainty)
})

test('an empty list of what was not found does not make a success hollow', () => {
  expect(isEmptyResult(success({ deleted: ['a'], not_found: [] }))).toBe(false)
  expect(isEmptyResult(success('Task 7 could not be found.'))).toBe(true)
})

test('with no success to compare it with, a report that has the word "missing" teaches no form of refusal', () => {
  const learntFrom = (result) => {
    const forms = new RefusalForms()
    const violation = { path: ['labels', 0, 'name'], keyword: 'required', expected: 'name', schema: {} }
    forms.learn(skillWith({}), [{ args: { labels: [{}] }, violation, outcome: success(result) }], [])
    return forms.matches(success(result))
  }
  expect(learntFrom({ audit: { summary: 'Missing 10 base labels.', verdicts: [{ label: '' }] } })).toBe(false)
  expect(learntFrom({ note: 'Missing the name of a label.' })).toBe(true)
})
