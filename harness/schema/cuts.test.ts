import { expect, test } from 'vitest'
import { createInputs } from './index.ts'

function cutsOf(properties) {
  const skill = {
    name: 'work',
    description: '',
    annotations: {},
    examples: [],
    inputSchema: { type: 'object', properties },
  }
  const inputs = createInputs(skill as never, { seed: 1, scratch: '/scratch' })
  inputs.valid()
  inputs.invalid()
  return inputs.cuts()
}
const numbered = (count) => Array.from({ length: count }, (_, at) => `v${at}`)

test('a limit that leaves inputs out is named, and only then', () => {
  expect(cutsOf({ text: { type: 'string' }, kind: { enum: numbered(100) } })).toEqual([])
  expect(cutsOf({ kind: { enum: numbered(101) } })).toEqual(['the values of an enum past 100'])
  expect(cutsOf(Object.fromEntries(numbered(30).map((name) => [name, { type: 'string' }])))).toEqual([
    'valid inputs past about 600',
  ])
})
