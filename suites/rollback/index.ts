import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const rollbackSuite = defineSuite({
  name: 'rollback',
  codes,
  onlyWhenNamed: true,
  unavailable: ({ settings }) =>
    settings.rollback
      ? undefined
      : 'the config has no "rollback": give it "deploy" and "revert" commands, or "from" and a git ref',
  run: async (context) => (await import('./run.ts')).runRollback(context),
})
