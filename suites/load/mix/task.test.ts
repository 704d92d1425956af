import { expect, test } from 'vitest'
import { Classifier } from '../../../harness/oracle/classifier.ts'
import { sendTimed } from './task.ts'

test.each([
  ['Error: the connection pool is exhausted', false],
  ['3 notes', true],
])('under load, a call that answers %j as a success has succeeded: %s', async (text, expected) => {
  const skill = { name: 'count_notes', description: 'Counts the notes.', annotations: {}, examples: [] }
  const call = async () => new Classifier().classify({ kind: 'ok', text, value: text }, skill as never)
  expect((await sendTimed({ call } as never, { skill: skill.name, args: {} })).succeeded).toBe(expected)
})
