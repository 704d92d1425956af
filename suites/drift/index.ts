import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const driftSuite = defineSuite({
  name: 'drift',
  codes,
  unavailable: ({ settings }) =>
    existsSync(resolve(settings.root, settings.lock))
      ? undefined
      : `there is no lock file at ${settings.lock}; write one with \`skillgate lock\``,
  run: async (context) => (await import('./run.ts')).runDrift(context),
})
