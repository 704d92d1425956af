// npx jiti bench/mutation/unchanged.ts [--runs 20] NAME...
// Gates libraries that `bench:mutation` has recorded. Every run must pass, as none changes what the code does.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { packageFile } from '../../harness/system/files.ts'
import { libraries, type Library } from './libraries.ts'
import { folderOf, home, python } from './project.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '20' } },
})

const timeZones = ['UTC', 'Asia/Shanghai', 'America/Adak', 'Pacific/Kiritimati', 'Asia/Kathmandu']
const locales = ['C.UTF-8', 'C', 'zh_CN.UTF-8']

/** Renames the handlers' variables, rewrites their statements and moves every line. */
function refactor({ module, handlers }: Library, folder: string): void {
  for (const file of Object.keys(handlers)) {
    // A framework makes a tool's schema from its annotations.
    const args = module
      ? ['-m', 'python_minifier', '--no-remove-annotations', '--in-place', file]
      : [
          join(home, 'node_modules/terser/bin/terser'),
          file,
          '--module',
          '--compress',
          '--mangle',
          '--output',
          file,
        ]
    execFileSync(module ? python() : process.execPath, args, { cwd: folder })
  }
}

function passes(library: Library, run: number): boolean {
  const parent = mkdtempSync(join(tmpdir(), 'skillgate-bench-'))
  const cwd = join(parent, run % 3 ? `run${run}` : `另一个 folder ${run}`)
  try {
    symlinkSync(join(home, 'node_modules'), join(parent, 'node_modules'))
    cpSync(folderOf(library), cwd, { recursive: true, verbatimSymlinks: true })
    if (run % 2) refactor(library, cwd)
    const env = {
      ...process.env,
      TZ: timeZones[run % timeZones.length],
      LC_ALL: locales[run % locales.length],
    }
    const args = [packageFile('dist/harness/cli/bin.js'), 'run', '--suite', 'regression']
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8' })
    if (status !== 0) console.error(`${library.name}, run ${run}:\n${stdout}${stderr}`)
    return status === 0
  } finally {
    rmSync(parent, { recursive: true, force: true })
  }
}

console.log('| Library | Unchanged | Refactored |\n| --- | --- | --- |')
for (const library of libraries.filter(({ name }) => positionals.some((part) => name.includes(part)))) {
  const passed = Array.from({ length: Number(values.runs) }, (_, run) => passes(library, run))
  const cells = [0, 1]
    .map((parity) => passed.filter((_, run) => run % 2 === parity))
    .map((own) => `${own.filter(Boolean).length} of ${own.length}`)
  console.log(`| ${library.name} | ${cells.join(' | ')} |`)
}
