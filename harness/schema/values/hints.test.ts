import { expect, test } from 'vitest'
import { inputsFor, objectWith } from '../../../tests/support/inputs.ts'

const firstValue = (name: string, description: string) =>
  inputsFor(objectWith({ [name]: { type: 'string', description } })).minimal()?.[name]

test('a JSON example in a description is taken whole', () => {
  expect(firstValue('members', 'A JSON array, like [{"label": "web"}]')).toBe('[{"label": "web"}]')
})

test('a path ends as its description demands', () => {
  expect(firstValue('file_path', 'The diagram (should end with .drawio.svg)')).toMatch(/\.drawio\.svg$/)
})

test("a path ends as the skill's description says, whatever the extension", () => {
  const skill = { description: 'Creates an empty notebook (.ipynb) file.' }
  expect(inputsFor(objectWith({ path: { type: 'string' } }), skill).minimal()?.path).toMatch(/\.ipynb$/)
})
