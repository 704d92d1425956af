import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const requestsSuite = defineSuite({
  name: 'requests',
  codes,
  unavailable({ library, named, settings, requestsSeen, cases }) {
    if (cases.some(({ steps }) => steps.some(({ expect }) => expect?.requests))) return undefined
    if (library.callable.length === 0) return 'no skill may get generated calls; name some with --allow'
    return requestsSeen || (named && settings.suites)
      ? undefined
      : 'no skill was seen to make an HTTP request'
  },
  run: async (context) => (await import('./run.ts')).runRequests(context),
})
