import { defineSuite } from '../../harness/core/suite.ts'

export const argumentsSuite = defineSuite({
  name: 'arguments',
  codes: {},
  unavailable: () => 'it is not built yet',
  run() {},
})
