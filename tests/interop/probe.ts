import { expect } from 'vitest'
import { opened } from '../support/opened.ts'

/** How a good call, invalid arguments, a deliberate exception and a crash end. */
export async function probe(root: string, target: string, config = {}) {
  return opened(
    root,
    target,
    async (library) => {
      const calls = [4, 'four', 0, 1].map((n) => ({ skill: 'halve', args: { n } }))
      const [good, invalid, deliberate, crash] = await library.callEach(calls)
      expect(good).toMatchObject({ kind: 'ok', value: { half: 2 } })
      expect(library.skill('halve')?.inputSchema).toMatchObject({
        properties: { n: { description: 'A number.' } },
      })
      expect(invalid?.kind).toBe('refused')
      const names = library.skills.map(({ name }) => name)
      return {
        names,
        abilities: library.abilities,
        skill: library.skill('halve'),
        good,
        invalid,
        deliberate,
        crash,
      }
    },
    config,
  )
}
