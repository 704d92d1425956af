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
  // The way to one skill's defect leads through the others, so only the whole search finds it again.
  replay: async (context) => (await import('./run.ts')).run({ ...context, skills: context.library.skills }),
})
