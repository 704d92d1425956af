import { defineSuite } from '../../harness/core/suite.ts'

export const driftSuite = defineSuite({
  name: 'drift',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
