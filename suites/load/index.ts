import { defineSuite } from '../../harness/core/suite.ts'

export const loadSuite = defineSuite({
  name: 'load',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
