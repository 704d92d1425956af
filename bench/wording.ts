// Gates the fixtures as they are, in Chinese, in other English and with opaque names, and compares the findings with
// those of the first release. `jiti bench/wording.ts [fixture] [form]`; with --freeze BIN, that program's are stored.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { x } from 'tinyexec'
import type { Finding } from '../harness/core/finding.ts'
import type { Report } from '../harness/core/report.ts'
import { packageFile } from '../harness/system/files.ts'

type Golden = Pick<Finding, 'id' | 'skill' | 'code' | 'severity'>

const fixtures = {
  'planted/defects.ts': 'arguments',
  'planted/look-alikes.ts': 'arguments',
  'state/planted.mjs': 'state',
  'state/changes.mjs': 'state',
  'state/healthy.mjs': 'state',
  'state/unusual.mjs': 'state',
}
const forms = ['english', 'chinese', 'paraphrase', 'opaque']
const goldenFile = packageFile('fixtures/wording/golden.json')
const { values, positionals } = parseArgs({
  options: { freeze: { type: 'string' }, bin: { type: 'string' } },
  allowPositionals: true,
})
const [onlyFixture = '', onlyForm = ''] = positionals

async function gate(fixture: string, suite: string, form: string): Promise<Golden[]> {
  const cwd = mkdtempSync(join(tmpdir(), 'skillgate-wording-'))
  const file = packageFile('fixtures', fixture)
  const bin = values.freeze ?? values.bin ?? packageFile('dist/harness/cli/bin.js')
  const target = form === 'english' ? file : packageFile('fixtures/wording/library.ts')
  const env = [`FIXTURE=${file}`, `FORM=${form}`, 'RATES_API_KEY=rk-5f1e9c0b77aa'].flatMap((each) => [
    '--env',
    each,
  ])
  await x(process.execPath, [bin, 'run', target, '--suite', suite, '--allow', '*', '--seed', '1', ...env], {
    nodeOptions: { cwd },
  })
  const report: Report = JSON.parse(readFileSync(join(cwd, 'reports/report.json'), 'utf8'))
  rmSync(cwd, { recursive: true })
  const names: string[] = (await import(file)).default.skills().map(({ name }: { name: string }) => name)
  return report.findings.map(({ id, skill, code, severity }) => ({
    id,
    skill: skill?.replace(/^op(\d+)$/, (_, at) => names[at]!),
    code,
    severity,
  }))
}

const label = ({ skill, code }: Golden): string => `${skill} ${code}`

function compare(golden: Golden[], found: Golden[], form: string): Record<string, Golden[]> {
  const errors = golden.filter(({ severity }) => severity === 'error')
  // Other words may change the name of the skill and the place of a finding, and so its id.
  const twins = (old: Golden): Golden[] =>
    found.filter((now) => (form === 'english' ? now.id === old.id : label(now) === label(old)))
  return {
    missed: (form === 'english' ? golden : errors).filter((old) => twins(old).length === 0),
    'now warnings': errors.filter(
      (old) => twins(old).length > 0 && twins(old).every(({ severity }) => severity === 'warning'),
    ),
    'new errors': found.filter(
      (now) => now.severity === 'error' && !errors.some((old) => label(old) === label(now)),
    ),
  }
}

if (values.freeze) {
  const frozen: Record<string, Golden[]> = {}
  for (const [fixture, suite] of Object.entries(fixtures))
    frozen[fixture] = await gate(fixture, suite, 'english')
  writeFileSync(goldenFile, JSON.stringify(frozen))
} else {
  const golden: Record<string, Golden[]> = JSON.parse(readFileSync(goldenFile, 'utf8'))
  for (const [fixture, suite] of Object.entries(fixtures).filter(([name]) => name.includes(onlyFixture)))
    for (const form of forms.filter((name) => name.includes(onlyForm))) {
      console.log(`${fixture}, ${form}: ${golden[fixture]!.length} golden findings`)
      for (const [what, findings] of Object.entries(
        compare(golden[fixture]!, await gate(fixture, suite, form), form),
      ))
        if (findings.length > 0)
          console.log(`  ${what} (${findings.length}): ${findings.map(label).join(', ')}`)
    }
}
