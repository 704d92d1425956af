// npx jiti bench/field/index.ts [PART-OF-A-NAME...]
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { x } from 'tinyexec'
import type { Report, TracedCall } from '../../harness/core/report.ts'
import { isHollow } from '../../harness/evidence/disguised-failures.ts'
import { outcomeOfResult } from '../../harness/evidence/refusals.ts'
import { bin } from '../support/harness.ts'
import { home, install, type Installed } from './install.ts'
import { libraries, type Library } from './libraries.ts'

const settings = ['--seed', '1', '--trace', '--out', '.', '--env', 'HOME={scratch}']

function commandFor({ from, start, flags = [] }: Library, installed: Installed, folder: string): string[] {
  const run = ['run', ...settings, '--runs', '20', '--allow', '*', ...flags]
  if (start.kind === 'server')
    return [...run, '--', join(installed.bin, start.program), ...(start.args ?? [])]
  const file = from === 'npm' ? 'library.mjs' : 'library.py'
  writeFileSync(join(folder, file), start.source)
  const python = from === 'npm' ? [] : ['--python', join(installed.bin, 'python')]
  return start.kind === 'module'
    ? [...run, file, ...python]
    : ['fuzz', `${file}#parse`, ...settings, ...python]
}

/** Stricter than the report: "Document does not exist" is no success, however it is marked. */
function skillsThatSucceeded(folder: string): Set<string> {
  const calls = readFileSync(join(folder, 'trace.jsonl'), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as TracedCall)
  const real = calls.filter(({ outcome, text }) => outcome === 'ok' && !isHollow(outcomeOfResult(text, 'ok')))
  return new Set(real.map(({ skill }) => skill))
}

async function rowFor(library: Library): Promise<(string | number)[]> {
  const installed = install(library)
  const folder = join(home, 'reports', library.name.replace(/^@.*\//, ''))
  mkdirSync(folder, { recursive: true })
  await x(process.execPath, [bin, ...commandFor(library, installed, folder)], {
    nodeOptions: { cwd: folder },
  })
  const report = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')) as Report
  if (report.verdict === 'error') throw new Error(`${library.name}: ${report.problems.join('\n')}`)
  const errors = report.findings.filter(({ severity }) => severity === 'error').length
  if (library.start.kind === 'parser') return [library.name, installed.version, '', '', errors]
  const callable = report.skills.filter(({ notCalled }) => !notCalled?.includes('skip'))
  const succeeded = skillsThatSucceeded(folder)
  return [
    library.name,
    installed.version,
    callable.length,
    callable.filter(({ name }) => succeeded.has(name)).length,
    errors,
  ]
}

const named = process.argv.slice(2)
const unknown = named.find((part) => !libraries.some(({ name }) => name.includes(part)))
if (unknown) throw new Error(`No library has "${unknown}" in its name.`)

console.log('| Library | Version | Callable | Succeeded | Errors |\n| --- | --- | --- | --- | --- |')
for (const library of libraries) {
  if (named.length > 0 && !named.some((part) => library.name.includes(part))) continue
  console.log(`| ${(await rowFor(library)).join(' | ')} |`)
}
