// npx jiti bench/field/index.ts [--beside ANOTHER-BUILD'S-BIN.JS] [PART-OF-A-NAME...]
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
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
  const calls = start.kind === 'parser' ? {} : { target, allow: ['*'], skip }
  writeFileSync(join(folder, 'skillgate.config.json'), JSON.stringify({ ...config, ...calls }))
  return start.kind === 'parser' ? ['fuzz', `${start.file}#parse`] : ['run', '--trace']
}

function reachIn(report: Report, folder: string): [callable: number, succeeded: number] {
  const callable = report.skills.filter(({ notCalled }) => !notCalled?.includes('skip'))
  const reached = skillsReached(folder)
  return [callable.length, callable.filter(({ name }) => reached.has(name)).length]
}

async function gate(library: Library, program: string, folder: string): Promise<Report> {
  mkdirSync(folder, { recursive: true })
  const command = prepare(library, install(library), folder)
  const { stdout, stderr } = await x(process.execPath, [program, ...command], {
    nodeOptions: { cwd: folder },
  })
  writeFileSync(join(folder, 'terminal.txt'), stderr + stdout)
  return JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')) as Report
}

const errorsIn = ({ findings }: Report): Report['findings'] =>
  findings.filter(({ severity }) => severity === 'error')
const secondsOf = ({ durationMs }: Report): string => (durationMs / 1000).toFixed(1)

/** Its seconds, and how many of its errors are no longer reported under their ids. */
async function besideOther(library: Library, other: string, ours: Report): Promise<(string | number)[]> {
  const theirs = await gate(library, resolve(other), join(home, 'beside', basename(library.name)))
  const ids = new Set(ours.findings.map(({ id }) => id))
  return [secondsOf(theirs), errorsIn(theirs).filter(({ id }) => !ids.has(id)).length]
}

async function rowFor(library: Library, other: string | undefined): Promise<(string | number)[]> {
  const folder = join(home, 'reports', basename(library.name))
  const report = await gate(library, bin, folder)
  if (report.verdict === 'error') throw new Error(`${library.name}: ${report.problems.join('\n')}`)
  const reach = library.start.kind === 'parser' ? ['', ''] : reachIn(report, folder)
  const beside = other ? await besideOther(library, other, report) : []
  return [
    library.name,
    install(library).version,
    ...reach,
    errorsIn(report).length,
    secondsOf(report),
    ...beside,
  ]
}

const { positionals: named, values } = parseArgs({
  allowPositionals: true,
  options: { beside: { type: 'string' } },
})
const unknown = named.find((part) => !libraries.some(({ name }) => name.includes(part)))
if (unknown) throw new Error(`No library has "${unknown}" in its name.`)

const columns = ['Library', 'Version', 'Callable', 'Succeeded', 'Errors', 'Seconds']
if (values.beside) columns.push('Seconds beside', 'Errors lost')
console.log(`| ${columns.join(' | ')} |\n|${' --- |'.repeat(columns.length)}`)
for (const library of libraries) {
  if (named.length > 0 && !named.some((part) => library.name.includes(part))) continue
  console.log(`| ${(await rowFor(library, values.beside)).join(' | ')} |`)
}
