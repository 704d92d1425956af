import { defineSuite } from '../../harness/core/suite.ts'

export const parserSuite = defineSuite({
  name: 'parser',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
