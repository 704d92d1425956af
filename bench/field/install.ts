import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageFile } from '../../harness/system/files.ts'
import { libraries, type Library } from './libraries.ts'

export const home = packageFile('.cache/field')

export interface Installed {
  version: string
  /** The folder of its programs. */
  bin: string
}

function installFromNpm(): void {
  const wanted = libraries.filter((library) => library.from === 'npm')
  const isThere = ({ name, version }: (typeof wanted)[number]): boolean => {
    const manifest = join(home, 'node_modules', name, 'package.json')
    return (
      existsSync(manifest) &&
      (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version === version
    )
  }
  if (wanted.every(isThere)) return
  mkdirSync(home, { recursive: true })
  const pins = wanted.map(({ name, version }) => `${name}@${version}`)
  execFileSync('npm', ['install', '--prefix', home, '--ignore-scripts', '--save-exact', ...pins])
}

export function install(library: Library): Installed {
  if (library.from === 'npm') {
    installFromNpm()
    return { version: library.version, bin: join(home, 'node_modules/.bin') }
  }
  const requirements = packageFile('bench/field', library.requirements)
  const environment = execFileSync(packageFile('scripts/python-env'), [requirements], { encoding: 'utf8' })
  const pin = readFileSync(requirements, 'utf8')
    .split('\n')
    .find((line) => line.startsWith(`${library.name}==`))
  return { version: pin?.split('==')[1] ?? '', bin: join(environment.trim(), 'bin') }
}
