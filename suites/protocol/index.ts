import { defineSuite } from '../../harness/core/suite.ts'

export const protocolSuite = defineSuite({
  name: 'protocol',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
