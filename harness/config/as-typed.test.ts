import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from '../../tests/support/gate.ts'
import { readDataConfig } from './as-typed.ts'

const env = { A: '007', B: '1.10', C: '1234567890123456789' }
const read = (name, text) => readDataConfig(join(project({ [name]: text }), name))

test("a variable in YAML is the text as typed, and a case's number stays a number", async () => {
  const text = [
    '\ufeffenv: &shared { A: 007, B: 1.10, C: 1234567890123456789 }',
    'services: [{ env: { <<: *shared, D: True } }]',
    'cases: [{ args: { env: { A: 1.10 } } }]',
  ].join('\r\n')
  expect(await read('c.yaml', text)).toEqual({
    env,
    services: [{ env: { ...env, D: 'True' } }],
    cases: [{ args: { env: { A: 1.1 } } }],
  })
})

test('so is one in JSON', async () => {
  expect(await read('c.json', '{\n\t"env": {"A":"007","B":1.10,"C":1234567890123456789}}')).toEqual({ env })
})
