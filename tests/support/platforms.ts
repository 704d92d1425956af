import { packageFile } from '../../harness/system/files.ts'
import { fixture, project, skillgate } from './gate.ts'

/** It starts three times as fast as jiti's loader hooks. */
export const jiti = packageFile('node_modules/.bin/jiti')

/** The command that runs one of the apps in fixtures/platforms. */
export const app = (name: string) => [jiti, fixture(`platforms/${name}.ts`)]

/** Runs suites with a JSON config, or with the source of a module that exports one. */
export function gate(suites: string, config: object | string, files = {}) {
  const configFile = typeof config === 'string' ? 'skillgate.config.mjs' : 'skillgate.config.json'
  return skillgate(['run', '--suite', suites], { cwd: project({ [configFile]: config, ...files }) })
}

export const gapsOf = (report) =>
  report.suites.flatMap(({ gaps }) => gaps.map(({ reason }) => reason)).join('\n')
