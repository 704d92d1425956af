import { defineSuite } from '../../harness/core/suite.ts'

export const rollbackSuite = defineSuite({
  name: 'rollback',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
