import { existsSync, readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { defineSuite, type Suite } from '../../harness/core/suite.ts'
import { codes, type Code } from './codes.ts'
import type { ParserRequests } from './plan/parsers.ts'

function holdsSnapshots(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => /^[^.].*\.json$/i.test(name))
}

export const regressionSuite = (parserRequests: ParserRequests): Suite<Code> =>
  defineSuite({
    name: 'regression',
    codes,
    // A folder that a flag names must not be passed over for a typo.
    unavailable: ({ settings: { against, root, snapshots, overridden } }) =>
      against !== undefined || overridden.includes('snapshots') || holdsSnapshots(resolve(root, snapshots))
        ? undefined
        : 'there are no snapshots: record them with "skillgate snapshot", or compare with a git ref by --against REF',
    async run(context) {
      const { against } = context.settings
      if (against === undefined) return (await import('./run.ts')).runRegression(context)
      return (await import('./against.ts')).runAgainst(context, against, parserRequests)
    },
  })
