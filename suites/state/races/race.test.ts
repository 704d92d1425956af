import { expect, it, vi } from 'vitest'
import { affordsLargeBurst } from './race.ts'

it('gives large bursts to six slow writers and to every quick one, and names the rest', () => {
  const library = { quickestMs: ({ name }) => (name === 'quick' ? 1 : 40) }
  const context = { library, slowlyRaced: new Set(), notChecked: vi.fn() }
  const refused = [...'abcdefga', 'quick'].filter((name) => !affordsLargeBurst(context, { skill: { name } }))
  expect(refused).toEqual(['g'])
  expect(context.notChecked.mock.calls).toEqual([[{ skill: 'g', reason: expect.stringContaining('not 16') }]])
})
