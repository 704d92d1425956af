import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { extract } from 'tar'
import { packageFile } from '../../harness/system/files.ts'
import { libraries, type Library } from './libraries.ts'

export const home = packageFile('.cache/mutation')

const outputOf = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: 'utf8' }).trim()

export const python = (): string =>
  join(
    outputOf(packageFile('scripts/python-env'), packageFile('bench/mutation/requirements.txt')),
    'bin/python',
  )

export function installFromNpm(): void {
  if (existsSync(join(home, 'node_modules'))) return
  const pins = libraries.flatMap(({ name, version, module }) => (module ? [] : `${name}@${version}`))
  mkdirSync(home, { recursive: true })
  outputOf(
    'npm',
    'install',
    '--prefix',
    home,
    '--ignore-scripts',
    '@stryker-mutator/instrumenter@9.6.1',
    ...pins,
  )
}

function copyTests({ name, version, tests = '' }: Library, folder: string): void {
  const sources = join(home, 'sources', name)
  if (!existsSync(sources)) {
    outputOf(
      python(),
      '-m',
      'pip',
      'download',
      '--no-deps',
      '--no-binary',
      name,
      '--dest',
      sources,
      `${name}==${version}`,
    )
    extract({ file: join(sources, readdirSync(sources)[0]!), cwd: sources, strip: 1, sync: true })
  }
  for (const part of [tests, 'pyproject.toml'])
    cpSync(join(sources, part), join(folder, part), { recursive: true })
}

/** Puts a copy of the library in `folder`, with a config that allows every skill and gives no case. */
export function createProject(library: Library, folder: string): void {
  const { name, module, args, env, tests } = library
  if (module) {
    const packages = outputOf(python(), '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))')
    cpSync(join(packages, module), join(folder, module), {
      recursive: true,
      filter: (path) => !path.endsWith('__pycache__'),
    })
  } else {
    cpSync(join(home, 'node_modules', name), folder, { recursive: true })
    if (!existsSync(join(folder, 'node_modules')))
      symlinkSync(join(home, 'node_modules'), join(folder, 'node_modules'))
  }
  if (tests) copyTests(library, folder)
  const target = { command: [module ? python() : 'node', ...args] }
  writeFileSync(join(folder, 'skillgate.config.json'), JSON.stringify({ target, env, allow: ['*'] }))
}
