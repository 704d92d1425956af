import { existsSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Config } from '../../harness/index.ts'
import { packageFile } from '../../harness/system/files.ts'
import { bin, folder, timed } from './harness.ts'

const node = (...args: string[]): Promise<number> => timed(process.execPath, args)
const entry = (name: string): string => JSON.stringify(packageFile('dist/harness', name, 'index.js'))

export const timedVitest = (file: string): Promise<number> =>
  node(packageFile('node_modules/vitest/vitest.mjs'), 'run', file)

/** Sets the config up in the bench's folder. Each function that it returns times one whole process. */
export function interfacesFor(config: Config): Record<'CLI' | 'API' | 'Vitest', () => Promise<number>> {
  const json = JSON.stringify(config)
  const files = {
    'gate.json': json,
    'api.mjs': `import { runGate } from ${entry('.')}\nawait runGate(${json})`,
    'gate.test.js': `import { describeGate } from ${entry('vitest')}\ndescribeGate(${json})`,
    // An installed skillgate lies in node_modules, which Vitest leaves to Node and does not transform.
    'vitest.config.mjs': `export default { test: { server: { deps: { external: [/\\/dist\\//] } } } }`,
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  const modules = join(folder, 'node_modules')
  if (!existsSync(modules)) symlinkSync(packageFile('node_modules'), modules)
  return {
    CLI: () => node(bin, 'run', '--config', 'gate.json'),
    API: () => node('api.mjs'),
    Vitest: () => timedVitest('gate.test.js'),
  }
}
