// npm run bench:mutation [-- --count 25 --seed 1 --keep --again --no-own-tests NAME...]
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { packageFile } from '../../harness/system/files.ts'
import { libraries, type Library } from './libraries.ts'
import { sampleMutants } from './mutants.ts'
import { ownTestsOf } from './own-tests.ts'
import { createProject, folderOf } from './project.ts'
import { measureReach, tryMutants, type Fate, type Reach } from './replayer.ts'

interface Results {
  reach?: Reach
  fates: Record<string, Fate>
  killedByOwnTests: Record<string, boolean>
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  allowNegative: true,
  options: {
    count: { type: 'string', default: '25' },
    seed: { type: 'string', default: '1' },
    // Goes on from the snapshots and results of an earlier run.
    keep: { type: 'boolean', default: false },
    // Records anew, and tries only the mutants that survived an earlier run.
    again: { type: 'boolean', default: false },
    'own-tests': { type: 'boolean', default: true },
  },
})

/** By library and mutant, why no call can show it. These labels are a model's. */
const unobservable: Record<string, Record<string, string>> = JSON.parse(
  readFileSync(packageFile('bench/mutation/unobservable.json'), 'utf8'),
)

async function measure(library: Library): Promise<(string | number)[]> {
  const folder = folderOf(library)
  const file = `${folder}.results.json`
  const results: Results = existsSync(file)
    ? JSON.parse(readFileSync(file, 'utf8'))
    : { fates: {}, killedByOwnTests: {} }
  const { fates, killedByOwnTests } = results
  const save = (): void => writeFileSync(file, JSON.stringify(results))
  if (!values.keep) rmSync(folder, { recursive: true, force: true })
  createProject(library, folder)
  if (!values.keep || !results.reach) {
    const args = [packageFile('dist/harness/cli/bin.js'), 'snapshot', '--seed', values.seed]
    execFileSync(process.execPath, args, { cwd: folder })
    results.reach = await measureReach(folder)
    for (const id in fates) if (!values.again || fates[id] !== 'killed') delete fates[id]
    save()
  }

  const mutants = await sampleMutants(library, folder, Number(values.seed), Number(values.count))
  const reasons = unobservable[library.name] ?? {}
  const untried = mutants.filter(({ id }) => !fates[id] && !(values.again && reasons[id]))
  await tryMutants(folder, results.reach, untried, ({ id }, fate) => {
    fates[id] = fate
    save()
  })
  const observable = mutants.filter(({ id }) => fates[id] === 'killed' || !reasons[id])
  let pass: (() => boolean) | undefined
  for (const { id, during } of library.tests && values['own-tests'] ? observable : []) {
    if (id in killedByOwnTests) continue
    pass ??= ownTestsOf(library, folder)
    killedByOwnTests[id] = !(await during(pass))
    save()
  }

  for (const { id, change } of observable)
    if (fates[id] !== 'killed') console.error(`  ${fates[id]}: ${id}  ${change}`)
  return [
    library.name,
    library.isSetAside ? 'yes' : 'no',
    mutants.length,
    observable.length,
    observable.filter(({ id }) => fates[id] === 'killed').length,
    observable.filter(({ id }) => fates[id] === 'warned').length,
    library.tests ? observable.filter(({ id }) => killedByOwnTests[id]).length : 'none shipped',
  ]
}

console.log(
  '| Library | Set aside | Mutants | Observable | Killed | Only a warning | Killed by its own tests |',
)
console.log(`${'| --- '.repeat(7)}|`)
for (const library of libraries)
  if (positionals.length === 0 || positionals.some((part) => library.name.includes(part)))
    console.log(`| ${(await measure(library)).join(' | ')} |`)
