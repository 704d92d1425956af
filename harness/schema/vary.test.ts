import { expect, test } from 'vitest'
import { inputsFor, objectWith, scratch } from '../../tests/support/inputs.ts'
import { vary } from './vary.ts'

test('a varied path stays in the scratch folder', () => {
  const inputs = inputsFor(objectWith({ base_dir: { type: 'string' }, file: { type: 'string' } }))
  const varied = vary(inputs, { base_dir: scratch, file: `${scratch}/a.txt` }, inputs.fields, 1)
  expect(varied).toEqual({ base_dir: scratch, file: `${scratch}/a-1.txt` })
})
