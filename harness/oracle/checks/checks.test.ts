import { expect, test } from 'vitest'
import { inputsFor, objectWith, skillWith } from '../../../tests/support/inputs.ts'
import { diagnose } from './index.ts'
import { subjectOf, testCaseOf } from './subject.ts'

const text = { type: 'string' }

function diagnosis(properties: object, args: object, outcome: object) {
  const schema = objectWith(properties)
  const context = { inputs: () => inputsFor(schema), knowledge: { wasSent: () => false } }
  const subject = subjectOf(context as never, skillWith(schema, { name: 'save_labels', annotations: {} }))
  return diagnose(testCaseOf(args, '', subject), outcome as never, subject)
}

test('a field that was sent is not blamed while another is blank', () => {
  const refusal = { kind: 'refused', text: 'New label name is required' }
  const codeFor = (new_name: string) =>
    diagnosis({ name: text, new_name: text }, { name: 'j', new_name }, refusal)?.code
  expect([codeFor(''), codeFor('k')]).toEqual([undefined, 'wrongly-missing'])
})

test.each([
  ['Done: 0 created, 1 failed. Could not create "Sample"', true],
  ['Could not create "Sample"', false],
])('a batch that answers %s may mean it as a success: %s', (answer, mayBeMeant) => {
  const labels = { type: 'array', items: objectWith({ name: text }) }
  const outcome = { kind: 'ok', text: answer, value: answer, disguised: true }
  expect(diagnosis({ labels }, { labels: [{ name: 'Sample' }] }, outcome)).toMatchObject({
    code: 'failure-as-success',
    mayBeMeant,
  })
})
