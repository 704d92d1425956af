import { defineSuite } from '../../harness/core/suite.ts'

export const errorsSuite = defineSuite({
  name: 'errors',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
