import { defineSuite } from '../../harness/core/suite.ts'

export const consistencySuite = defineSuite({
  name: 'consistency',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
