import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'
import { isRequested } from './requested.ts'

export const tracingSuite = defineSuite({
  name: 'tracing',
  codes,
  bySkill: true,
  unavailable({ settings, spansArrived, library, cases }) {
    if (!spansArrived && !isRequested(settings)) return 'no OpenTelemetry span has arrived from the library'
    return library.callable.length + cases.length > 0 ? undefined : 'no skill may be called'
  },
  run: async (context) => (await import('./run.ts')).run(context),
})
