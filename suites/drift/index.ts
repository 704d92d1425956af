import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const driftSuite = defineSuite({
  name: 'drift',
  codes,
  unavailable({ settings: { root, lock, overridden } }) {
    // A file that `--lock` names is meant to be compared, so its absence is an error and no skip.
    if (overridden.includes('lock') || existsSync(resolve(root, lock))) return undefined
    return `there is no lock file at ${lock}; write one with \`skillgate lock\``
  },
  run: async (context) => (await import('./run.ts')).runDrift(context),
})
