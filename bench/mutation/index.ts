// npm run bench:mutation [-- --count 20 --seed 1 --keep NAME...]
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { diffLines } from 'diff'
import type { Report } from '../../harness/core/report.ts'
import { packageFile } from '../../harness/system/files.ts'
import { libraries, type Library } from './libraries.ts'
import { sampleMutants } from './mutants.ts'
import { createProject, home, installFromNpm, python } from './project.ts'

interface Result {
  /** `warned` is a survivor for which there is a warning. */
  skillgate: 'killed' | 'warned' | 'survived'
  killedByOwnTests?: boolean
  change: string
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '20' },
    seed: { type: 'string', default: '1' },
    // Goes on from the snapshots and results of an earlier run.
    keep: { type: 'boolean', default: false },
  },
})

/** By library and mutant, why no call can show it. These labels are a model's. */
const unobservable: Record<string, Record<string, string>> = JSON.parse(
  readFileSync(packageFile('bench/mutation/unobservable.json'), 'utf8'),
)

function skillgate(cwd: string, ...args: string[]): { status: number | null; output: string } {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [packageFile('dist/harness/cli/bin.js'), ...args],
    { cwd, encoding: 'utf8' },
  )
  return { status, output: stdout + stderr }
}

function gate(folder: string): Result['skillgate'] {
  const { status, output } = skillgate(folder, 'run', '--suite', 'regression', '--timeout', '5s')
  const { findings, problems }: Report = JSON.parse(readFileSync(join(folder, 'reports/report.json'), 'utf8'))
  if (problems.some((problem) => problem.includes('Unexpected error'))) throw new Error(output)
  // What any suite reports of a call, such as a crash, is no merit of the snapshot.
  const ours = findings.filter(({ diff }) => diff)
  if (status === 2 || ours.some(({ severity }) => severity === 'error')) return 'killed'
  return ours.length > 0 ? 'warned' : 'survived'
}

/** Some fail with no mutant, under a newer SDK or as root, so a mutant is killed when fewer pass. */
function passingOwnTests({ tests = '' }: Library, cwd: string): number {
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1' }
  const args = ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', '-o', 'addopts=', '-o', 'pythonpath=.', tests]
  const { stdout } = spawnSync(python(), args, { cwd, env, timeout: 60_000, encoding: 'utf8' })
  return Number(/(\d+) passed.*\s*$/.exec(stdout)?.[1] ?? 0)
}

function changeBetween(before: string, after: string): string {
  const parts = diffLines(before, after).filter(({ added, removed }) => added || removed)
  return parts
    .map(({ added, value }) => `${added ? '+' : '-'} ${value.trim().replace(/\s+/g, ' ').slice(0, 160)}`)
    .join('  ')
}

async function measure(library: Library): Promise<[string, Result][]> {
  const folder = join(home, 'projects', library.name.replace('/', '+'))
  const resultsFile = `${folder}.json`
  if (!values.keep) for (const path of [folder, resultsFile]) rmSync(path, { recursive: true, force: true })
  createProject(library, folder)
  if (!existsSync(resultsFile)) {
    const { status, output } = skillgate(folder, 'snapshot')
    if (status !== 0) throw new Error(output)
    if (gate(folder) !== 'survived')
      throw new Error(`${library.name} departs from its snapshot with no change.`)
    writeFileSync(resultsFile, '{}')
  }
  const results: Record<string, Result> = JSON.parse(readFileSync(resultsFile, 'utf8'))
  const passing = library.tests ? passingOwnTests(library, folder) : NaN
  if (passing === 0) throw new Error(`${library.name} passes none of its own tests.`)
  const mutants = await sampleMutants(library, folder, Number(values.seed), Number(values.count))
  for (const { id, file, source } of mutants.filter((mutant) => !results[mutant.id])) {
    const path = join(folder, file)
    const [original, mutated] = [readFileSync(path, 'utf8'), source()]
    writeFileSync(path, mutated)
    const killedByOwnTests = library.tests ? passingOwnTests(library, folder) < passing : undefined
    results[id] = { skillgate: gate(folder), killedByOwnTests, change: changeBetween(original, mutated) }
    writeFileSync(path, original)
    writeFileSync(resultsFile, JSON.stringify(results, null, 2))
  }
  return mutants.map(({ id }) => [id, results[id]!])
}

installFromNpm()
console.log(
  '| Library | Set aside | Mutants | Observable | Killed | Only a warning | Killed by its own tests |',
)
console.log(`${'| --- '.repeat(7)}|`)
for (const library of libraries) {
  if (positionals.length > 0 && !positionals.some((part) => library.name.includes(part))) continue
  const results = await measure(library)
  const observable = results.filter(
    ([id, result]) => result.skillgate === 'killed' || !unobservable[library.name]?.[id],
  )
  const count = (fits: (result: Result) => boolean | undefined): number =>
    observable.filter(([, result]) => fits(result)).length
  const cells = [
    library.name,
    library.isSetAside ? 'yes' : 'no',
    results.length,
    observable.length,
    count((result) => result.skillgate === 'killed'),
    count((result) => result.skillgate === 'warned'),
    library.tests ? count((result) => result.killedByOwnTests) : 'none shipped',
  ]
  console.log(`| ${cells.join(' | ')} |`)
  for (const [id, { skillgate: fate, change }] of observable)
    if (fate !== 'killed') console.error(`  ${fate}: ${id}  ${change}`)
}
