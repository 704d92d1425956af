import { mayWrite } from '../../harness/core/skill.ts'
import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const stateSuite = defineSuite({
  name: 'state',
  codes,
  unavailable: ({ library, settings }) =>
    library.callable.some(mayWrite) || settings.state.pairs.length > 0
      ? undefined
      : 'no skill that writes may be called; name one and a skill that reads it back with --allow',
  run: async (context) => (await import('./run.ts')).run(context),
})
