import type { Suite } from '../harness/core/suite.ts'
import { argumentsSuite } from './arguments/index.ts'
import { consistencySuite } from './consistency/index.ts'
import { contractSuite } from './contract/index.ts'
import { driftSuite } from './drift/index.ts'
import { errorsSuite } from './errors/index.ts'
import { loadSuite } from './load/index.ts'
import { parserSuite } from './parser/index.ts'
import { protocolSuite } from './protocol/index.ts'
import { requestsSuite } from './requests/index.ts'
import { regressionSuite } from './regression/index.ts'
import { rollbackSuite } from './rollback/index.ts'
import { searchSuite } from './search/index.ts'
import { selectionSuite } from './selection/index.ts'
import { sessionsSuite } from './sessions/index.ts'
import { stateSuite } from './state/index.ts'
import { tracingSuite } from './tracing/index.ts'

/** In the order in which they run. */
export const builtInSuites: readonly Suite[] = [
  contractSuite,
  argumentsSuite,
  parserSuite,
  stateSuite,
  searchSuite,
  sessionsSuite,
  consistencySuite,
  protocolSuite,
  errorsSuite,
  requestsSuite,
  tracingSuite,
  selectionSuite,
  loadSuite,
  regressionSuite(async (context) =>
    (await import('./parser/snapshot-requests.ts')).snapshotRequests(context),
  ),
  driftSuite,
  rollbackSuite,
]
