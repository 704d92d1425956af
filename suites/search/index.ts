import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const searchSuite = defineSuite({
  name: 'search',
  codes,
  bySkill: true,
  unavailable({ library }) {
    if (!library.abilities.call) return 'the target has no handlers'
    return library.callable.length > 0 ? undefined : 'no skill may be called; name the safe ones with --allow'
  },
  preload: () => import('./run.ts'),
  run: async (context) => (await import('./run.ts')).run(context),
})
