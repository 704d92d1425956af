import { defineSuite } from '../../harness/core/suite.ts'

export const stateSuite = defineSuite({
  name: 'state',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
