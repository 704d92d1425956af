import { defineSuite } from '../../harness/core/suite.ts'

export const selectionSuite = defineSuite({
  name: 'selection',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
