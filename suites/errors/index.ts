import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const errorsSuite = defineSuite({
  name: 'errors',
  codes,
  bySkill: true,
  unavailable: ({ library }) =>
    library.callable.length === 0 ? 'no skill may get generated calls; name some with --allow' : undefined,
  preload: () => import('./run.ts'),
  run: async (context) => (await import('./run.ts')).runErrors(context),
  replay: async (context, finding) => (await import('./run.ts')).runErrors(context, finding),
})
