import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { extract } from 'tar'
import { packageFile } from '../../harness/system/files.ts'
import { libraries, type Library } from './libraries.ts'

export const home = packageFile('.cache/mutation')

export const folderOf = ({ name }: Library): string => join(home, 'projects', name.replace('/', '+'))

const outputOf = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: 'utf8' }).trim()

export const python = (): string =>
  join(
    outputOf(packageFile('scripts/python-env'), packageFile('bench/mutation/requirements.txt')),
    'bin/python',
  )

function copyFromNpm({ name }: Library, folder: string): void {
  if (!existsSync(join(home, 'node_modules', name))) {
    const pins = libraries.flatMap((one) => (one.module ? [] : `${one.name}@${one.version}`))
    mkdirSync(home, { recursive: true })
    const options = ['--prefix', home, '--ignore-scripts']
    outputOf('npm', 'install', ...options, '@stryker-mutator/instrumenter@9.6.1', 'terser@5.44.0', ...pins)
  }
  // The mutants are in the built files, so coverage must name those.
  const filter = (path: string): boolean => !path.endsWith('.js.map')
  cpSync(join(home, 'node_modules', name), folder, { recursive: true, filter })
  if (!existsSync(join(folder, 'node_modules')))
    symlinkSync(join(home, 'node_modules'), join(folder, 'node_modules'))
}

function copyFromPypi({ name, version, tests }: Library, module: string, folder: string): void {
  const installed = join(home, 'packages', name)
  // The libraries pin different SDKs, so all share the packages of requirements.txt.
  if (!existsSync(installed))
    outputOf(
      python(),
      '-m',
      'pip',
      'install',
      '-q',
      '--no-deps',
      '--no-compile',
      '--target',
      installed,
      `${name}==${version}`,
    )
  for (const part of [module, ...readdirSync(installed).filter((one) => one.endsWith('.dist-info'))])
    cpSync(join(installed, part), join(folder, part), { recursive: true })
  if (!tests) return
  // Some tests import the package from where it lies in its repository.
  mkdirSync(join(folder, 'src'), { recursive: true })
  if (!existsSync(join(folder, 'src', module))) symlinkSync(join('..', module), join(folder, 'src', module))
  const sources = join(home, 'sources', name)
  if (!existsSync(sources)) {
    const options = ['--no-deps', '--no-binary', name, '--dest', sources]
    outputOf(python(), '-m', 'pip', 'download', ...options, `${name}==${version}`)
    extract({ file: join(sources, readdirSync(sources)[0]!), cwd: sources, strip: 1, sync: true })
  }
  for (const part of [...tests, 'pyproject.toml'])
    cpSync(join(sources, part), join(folder, part), { recursive: true })
}

/** Puts a copy of the library in `folder`, with a config that allows every skill and gives no case. */
export function createProject(library: Library, folder: string): void {
  const { module, args, env } = library
  if (module) copyFromPypi(library, module, folder)
  else copyFromNpm(library, folder)
  const target = { command: [module ? python() : 'node', ...args] }
  writeFileSync(join(folder, 'skillgate.config.json'), JSON.stringify({ target, env, allow: ['*'] }))
}
