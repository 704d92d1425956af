import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withValueAt } from '../core/json.ts'
import { isStepOf, playCase } from './index.ts'

const seeded = { seed: 1, numRuns: 300 }

async function playAfter(value, args) {
  const steps = [
    { skill: 'first', args: {}, as: 'made' },
    { skill: 'second', args },
  ]
  const played = await playCase({ steps }, async () => ({ kind: 'ok', text: '', value }))
  return { played, steps }
}

test('a reference yields the value at its path: as it is alone, and as text within text', () => {
  const path = fc.array(fc.oneof(fc.stringMatching(/^[a-z_$-]{1,6}$/), fc.constant(0)), { maxLength: 4 })
  return fc.assert(
    fc.asyncProperty(path, fc.jsonValue(), fc.boolean(), async (steps, value, brackets) => {
      const reference = `{{made${steps.map((step) => (step === 0 && brackets ? '[0]' : `.${step}`)).join('')}}}`
      const ran = await playAfter(withValueAt(undefined, steps, value), [reference, `is ${reference}`])
      const { call } = ran.played[1]
      expect(call.args).toEqual([value, `is ${typeof value === 'string' ? value : JSON.stringify(value)}`])
      expect(isStepOf(ran, call)).toBe(true)
    }),
    seeded,
  )
})

test('text that names no earlier step is sent as it is', () => {
  const text = fc.string({ unit: fc.constantFrom('{{', '}}', '{', '.', '[0]', 'other', ' ', '$&') })
  return fc.assert(
    fc.asyncProperty(text, async (args) => {
      expect((await playAfter({ id: 1 }, args)).played[1].call.args).toBe(args)
    }),
    seeded,
  )
})

test('a call with one more field, however deep, is not the case', () => {
  const written = { steps: [{ skill: 'wipe', args: { where: { id: 1 } } }] }
  expect(isStepOf(written, { skill: 'wipe', args: { where: { id: 1 } } })).toBe(true)
  expect(isStepOf(written, { skill: 'wipe', args: { where: { id: 1, all: true } } })).toBe(false)
})

test.each(['{{made.name}}', '{{made.constructor}}', 'a {{made.id.x}}'])('%s stops the case', async (args) => {
  const { played } = await playAfter({ id: 1 }, args)
  expect(played.map(({ unmet }) => unmet)).toEqual([expect.stringContaining('no result holds')])
})

test('only a call that playing the case made is one of its later steps', async () => {
  const { played, steps } = await playAfter({ id: 7 }, { id: '{{made.id}}' })
  expect(played.map(({ call }) => isStepOf({ steps }, call))).toEqual([true, true])
  for (const id of [1, 7, '{{made.id}}'])
    expect(isStepOf({ steps }, { skill: 'second', args: { id } })).toBe(false)
  expect(isStepOf({ steps }, { ...played[1].call, skill: 'third' })).toBe(false)
})

test('a step that is played without the steps before it is not the case', async () => {
  const { steps } = await playAfter({}, { all: true })
  const [alone] = await playCase({ steps: steps.slice(1) }, async () => ({ kind: 'ok', text: '', value: '' }))
  expect(isStepOf({ steps }, alone.call)).toBe(false)
})
