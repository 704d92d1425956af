import { defineSuite } from '../../harness/core/suite.ts'

export const contractSuite = defineSuite({
  name: 'contract',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
