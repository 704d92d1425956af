import { expect, test } from 'vitest'
import { inputsFor, objectWith, skillWith } from '../../../tests/support/inputs.ts'
import { withUnseenArguments } from './unseen.ts'

/** The fields that differ between two calls. `answer` gives nothing to refuse. */
async function changedFields(properties: object, base: object, answer = (_args): unknown => 'fine') {
  const skill = skillWith(objectWith(properties))
  const context = { library: { skill: () => skill }, inputs: () => inputsFor(skill.inputSchema) }
  const call = async ({ args }) => ({ kind: answer(args) ? 'ok' : 'refused', text: String(answer(args)) })
  const task = { skills: [skill.name], repeated: [base], transport: { call } }
  const unseen = await withUnseenArguments(context as never, task as never)
  if (!unseen) return []
  const [first, second] = [await unseen.play(), await unseen.play()].map(
    ([sample]) => sample!.call.args as object,
  )
  return Object.keys(base).filter((name) => first![name] !== second![name])
}

const [text, integer, date] = [{ type: 'string' }, { type: 'integer' }, { type: 'string', format: 'date' }]

test('text, numbers and dates all change', async () => {
  const base = { query: 'tea', height: 3, day: '2026-01-05' }
  expect(await changedFields({ query: text, height: integer, day: date }, base)).toEqual(Object.keys(base))
})

test('a number that may not go far changes by fractions', async () => {
  const answer = ({ latitude }) => latitude <= 90
  expect(await changedFields({ latitude: { type: 'number' } }, { latitude: 48 }, answer)).toEqual([
    'latitude',
  ])
})

test('a number that sets how much to make stays', async () => {
  const answer = ({ dice }) => '6 '.repeat(dice)
  expect(await changedFields({ dice: integer, height: integer }, { dice: 2, height: 3 }, answer)).toEqual([
    'height',
  ])
})

test('a name that must be known stays, so that new dates get as far as the cache', async () => {
  const base = { city: 'Paris', day: '2026-01-05' }
  expect(await changedFields({ city: text, day: date }, base, ({ city }) => city === 'Paris')).toEqual([
    'day',
  ])
})
