import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const sessionsSuite = defineSuite({
  name: 'sessions',
  codes,
  unavailable({ cases, library }) {
    if (!cases.some(({ session }) => session))
      return `no case is a conversation: give one "session", the argument that tells users apart`
    return library.abilities.call ? undefined : 'the target has no handlers'
  },
  run: async (context) => (await import('./run.ts')).run(context),
})
