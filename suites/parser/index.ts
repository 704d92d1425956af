import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const parserSuite = defineSuite({
  name: 'parser',
  codes,
  unavailable: ({ library: { abilities } }) =>
    abilities.parse || abilities.parseArguments
      ? undefined
      : 'the adapter has no parse() or parseArguments(); for a lone function, use "skillgate fuzz FILE#export"',
  run: async (context) => (await import('./run.ts')).run(context),
})
