import { expect, test } from 'vitest'
import { skillWith } from '../../../tests/support/inputs.ts'
import { similarDescriptions } from './similar.ts'

test('what all descriptions end with makes none of them alike, and hides no twin', () => {
  const footer =
    'Error responses: 400 for a bad request, 404 if it was not found, 429 when there are too many.'
  const openings = { add: 'Add a page', move: 'Move a page', drop: 'Delete a page', trash: 'Delete a page' }
  const skills = Object.entries(openings).map(([name, opening]) =>
    skillWith({}, { name, description: `${opening}\n${footer}` }),
  )
  expect([...similarDescriptions(skills)]).toMatchObject([
    { message: expect.stringMatching(/^drop and trash are/) },
  ])
})
