import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const argumentsSuite = defineSuite({
  name: 'arguments',
  codes,
  bySkill: true,
  sharesSkills: true,
  unavailable({ library, cases }) {
    if (!library.abilities.call) return 'the target has no handlers'
    return library.callable.length > 0 || cases.length > 0
      ? undefined
      : 'no skill may be called; name the safe ones with --allow'
  },
  preload: () => import('./run.ts'),
  run: async (context) => (await import('./run.ts')).run(context),
  replay: async (context, finding) => (await import('./replay.ts')).replay(context, finding),
})
