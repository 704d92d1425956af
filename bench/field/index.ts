// npx jiti bench/field/index.ts [PART-OF-A-NAME...]
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { x } from 'tinyexec'
import type { Report } from '../../harness/core/report.ts'
import { packageFile } from '../../harness/system/files.ts'
import { bin } from '../support/harness.ts'
import { home, install, type Installed } from './install.ts'
import { libraries, type Library } from './libraries.ts'
import { skillsReached } from './reach.ts'

/** Fills `folder` with what a user of the library would write, and returns the command that gates it. */
function prepare({ from, start, env, skip }: Library, installed: Installed, folder: string): string[] {
  if (start.kind !== 'server')
    copyFileSync(packageFile('bench/field/modules', start.file), join(folder, start.file))
  const target =
    start.kind === 'server'
      ? { command: [join(installed.bin, start.program), ...start.args], cwd: '{scratch}' }
      : start.file
  const python = from === 'pypi' ? join(installed.bin, 'python') : undefined
  const config = { seed: 1, out: '.', python, env: { HOME: '{scratch}', ...env } }
  const calls = start.kind === 'parser' ? {} : { target, runs: 20, allow: ['*'], skip }
  writeFileSync(join(folder, 'skillgate.config.json'), JSON.stringify({ ...config, ...calls }))
  return start.kind === 'parser' ? ['fuzz', `${start.file}#parse`] : ['run', '--trace']
}

function reachIn(report: Report, folder: string): [callable: number, succeeded: number] {
  const callable = report.skills.filter(({ notCalled }) => !notCalled?.includes('skip'))
  const reached = skillsReached(folder)
  return [callable.length, callable.filter(({ name }) => reached.has(name)).length]
}

async function rowFor(library: Library): Promise<(string | number)[]> {
  const installed = install(library)
  const folder = join(home, 'reports', basename(library.name))
  mkdirSync(folder, { recursive: true })
  const command = prepare(library, installed, folder)
  const { stdout, stderr } = await x(process.execPath, [bin, ...command], { nodeOptions: { cwd: folder } })
  writeFileSync(join(folder, 'terminal.txt'), stderr + stdout)
  const report = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')) as Report
  if (report.verdict === 'error') throw new Error(`${library.name}: ${report.problems.join('\n')}`)
  const errors = report.findings.filter(({ severity }) => severity === 'error').length
  const reach = library.start.kind === 'parser' ? ['', ''] : reachIn(report, folder)
  return [library.name, installed.version, ...reach, errors]
}

const named = process.argv.slice(2)
const unknown = named.find((part) => !libraries.some(({ name }) => name.includes(part)))
if (unknown) throw new Error(`No library has "${unknown}" in its name.`)

console.log('| Library | Version | Callable | Succeeded | Errors |\n| --- | --- | --- | --- | --- |')
for (const library of libraries) {
  if (named.length > 0 && !named.some((part) => library.name.includes(part))) continue
  console.log(`| ${(await rowFor(library)).join(' | ')} |`)
}
