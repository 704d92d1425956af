import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import which from 'which'
import { packageFile } from '../../harness/system/files.ts'

/** The folder of a conda-forge package's programs, installed once into .cache. `undefined` where there is no conda. */
export function condaPrograms(spec: string) {
  const prefix = packageFile('.cache/conda', spec.replace(/\W+/g, '-'))
  const manager = ['micromamba', 'mamba', 'conda'].find((name) => which.sync(name, { nothrow: true }))
  if (!existsSync(`${prefix}/bin`) && manager) {
    execFileSync(manager, [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '--override-channels',
      '--channel',
      'conda-forge',
      spec,
    ])
  }
  return existsSync(`${prefix}/bin`) ? `${prefix}/bin` : undefined
}
