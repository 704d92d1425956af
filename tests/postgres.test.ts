import { expect, it } from 'vitest'
import which from 'which'
import { parse } from 'yaml'
import { codeBlocks } from './support/docs.ts'
import { project, skillgate } from './support/gate.ts'
import { condaPrograms } from './support/programs.ts'

const blocks = codeBlocks('docs/upstreams.md')
const recipe = parse(blocks.find(({ text }) => text.includes('postgres.sh')).text)
const script = blocks.find(({ text }) => text.includes('initdb')).text

const library = `import { execFileSync } from 'node:child_process'
const sql = { count_rows: 'select count(*) from pets', drop_rows: 'delete from pets' }
export const tools = Object.keys(sql).map((name) => ({ name, description: name, parameters: { type: 'object' } }))
export const execute = (name) => execFileSync('psql', ['-XtAc', sql[name], process.env.DATABASE_URL], { encoding: 'utf8' }).trim()`

const suite = `{ name: 'rows', codes: {}, async run(context) {
  const call = async (skill) => (await context.library.call({ skill, args: {} })).text
  const seen = [await call('count_rows'), await call('drop_rows'), await call('count_rows')]
  await context.reset()
  context.count(1)
  context.notChecked({ reason: [...seen, await call('count_rows')].join() })
} }`

it('seeds a real PostgreSQL by the recipe in the docs, and again for each fresh state', async ({ skip }) => {
  const installed = which.sync('pg_config', { nothrow: true })
  const programs = installed ? undefined : condaPrograms('postgresql')
  skip(!installed && !programs, 'PostgreSQL is not installed')
  const cwd = project({
    'library.mjs': library,
    'postgres.sh': script,
    'seed.sql': 'create table pets (name text);\ncopy pets from stdin;\nRex\nTom\n\\.\n',
    'skillgate.config.mjs': `export default { ...${JSON.stringify(recipe)}, target: 'library.mjs', customSuites: [${suite}] }`,
  })
  const env = programs ? { PATH: `${programs}:${process.env.PATH}` } : {}
  const { report, output } = await skillgate(['run', '--suite', 'rows'], { cwd, env })
  expect(report.suites.find(({ name }) => name === 'rows').gaps, output).toEqual([
    { reason: '2,DELETE 2,0,2' },
  ])
})
