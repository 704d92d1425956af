import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import { x } from 'tinyexec'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { packageFile } from '../harness/system/files.ts'
import { generatedFiles } from '../scripts/generated-files.ts'
import { project, skillgate } from './support/gate.ts'
import { gateModule, moduleOf } from './support/library.ts'
import { bareServer } from './support/mcp.ts'
import { condaPrograms } from './support/programs.ts'

const fault = 'return n === 9 ? undefined.size : n'
const config = { target: 'lib.mjs', suites: ['contract', 'arguments'], runs: 5 }
const projectOf = (skills, more = {}) =>
  project({ 'lib.mjs': moduleOf(skills), 'skillgate.config.json': config, ...more })
const read = (cwd, name) => readFileSync(join(cwd, name), 'utf8')

describe('init', () => {
  const files = {
    'package.json': { devDependencies: { skillgate: '*' } },
    'src/helpers.mjs': 'export const tools = 1',
    'src/library.mjs': moduleOf({
      get_size: 'return n',
      delete_all: { annotations: {}, body: 'process.exit(1)' },
    }),
  }

  test('finds the library, and writes a config that runs and allows nothing more', async () => {
    const { cwd, exitCode, stdout } = await skillgate(['init'], { cwd: project(files) })
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining('Found src/library.mjs, with 2 skills.')])
    expect(read(cwd, 'skillgate.config.ts')).toContain('// "delete_all", // looks destructive')
    expect(parse(read(cwd, 'skillgate.cases.yaml'))).toMatchObject([{ skill: 'get_size' }])
    const ran = await skillgate(['run'], { cwd })
    expect([ran.exitCode, ran.report.skills[1].calls]).toEqual([0, 0])
  })

  test('overwrites nothing', async () => {
    const own = { 'skillgate.cases.yaml': '# mine', '.github/workflows/skillgate.yml': '# mine' }
    const { cwd } = await skillgate(['init'], { cwd: project({ ...files, ...own }) })
    writeFileSync(join(cwd, 'skillgate.config.ts'), '// mine')
    await skillgate(['init'], { cwd })
    for (const name of [...Object.keys(own), 'skillgate.config.ts']) expect(read(cwd, name)).toMatch(/mine$/)
  })

  test("in a repository's subfolder, says that GitHub will not see the workflows", async () => {
    const root = project({ '.git/HEAD': '', 'part/skillgate.config.json': {} })
    expect((await skillgate(['init'], { cwd: join(root, 'part') })).stdout).toContain('Move the workflows')
  })

  test('says how to name a library that it cannot find', async () => {
    const { exitCode, stderr, cwd } = await skillgate(['init'])
    expect([exitCode, stderr, readdirSync(cwd)]).toEqual([
      2,
      expect.stringContaining('skillgate init ./tools.ts'),
      [],
    ])
  })

  test.for([{}, { 'package.json': {}, 'requirements.txt': '' }])(
    'writes workflows that actionlint passes',
    async (more, { skip }) => {
      const programs =
        condaPrograms('actionlint') ?? skip('actionlint is installed through conda, which is not here')
      const { cwd } = await skillgate(['init', '--', 'node', 'server.mjs'], {
        cwd: project({ ...files, ...more, 'server.mjs': bareServer() }),
      })
      const workflows = readdirSync(join(cwd, '.github/workflows')).map((name) => `.github/workflows/${name}`)
      expect(workflows).toHaveLength(3)
      expect(execFileSync(`${programs}/actionlint`, workflows, { cwd, encoding: 'utf8' })).toBe('')
    },
  )
})

test('doctor says what is missing and how to get it', async () => {
  const well = await skillgate(['doctor'], { cwd: projectOf({ work: 'return n' }) })
  expect([well.exitCode, well.stdout]).toEqual([0, expect.stringMatching(/optional +drift .*skillgate lock/)])
  const cwd = project({
    'lib.mjs': moduleOf({ work: { annotations: {}, body: '' } }),
    'none.mjs': moduleOf({}),
  })
  expect((await skillgate(['doctor', 'none.mjs'], { cwd })).exitCode).toBe(2)
  expect((await skillgate(['doctor', 'lib.mjs', '--suite', 'contract'], { cwd })).exitCode).toBe(0)
  const idle = await skillgate(['doctor', 'lib.mjs'], { cwd })
  expect([idle.exitCode, idle.stdout]).toEqual([2, expect.stringMatching(/missing +skills .*"allow"/)])
})

describe('accept', () => {
  test('lets known findings pass, fails on a new one, and reports and removes a stale entry', async () => {
    const cwd = projectOf({ old: fault, other: 'return n' })
    const run = () => skillgate(['run'], { cwd })
    expect((await run()).exitCode).toBe(1)
    await skillgate(['accept', '--reason', 'Known', '--expires', '30d'], { cwd })
    const known = await run()
    expect(known.exitCode).toBe(0)
    expect(known.report.findings.find(({ code }) => code === 'raw-error').accepted).toMatchObject({
      reason: 'Known',
    })

    writeFileSync(join(cwd, 'lib.mjs'), moduleOf({ old: 'return n', other: fault }))
    const changed = await run()
    expect([changed.exitCode, changed.stdout]).toEqual([1, expect.stringMatching(/raw-error old is stale/)])
    await skillgate(['accept'], { cwd })
    const entries = JSON.parse(read(cwd, 'skillgate.accepted.json')).accepted
    expect(entries.filter(({ code }) => code === 'raw-error').map(({ skill }) => skill)).toEqual(['other'])
  })

  test('leaves alone the entries of another library in the same folder', async () => {
    const cwd = projectOf({ old: fault }, { 'other.mjs': moduleOf({ sound: 'return n' }) })
    await skillgate(['run'], { cwd })
    await skillgate(['accept'], { cwd })
    expect((await skillgate(['run', 'other.mjs'], { cwd })).stdout).not.toContain('stale')
    await skillgate(['accept'], { cwd })
    expect(read(cwd, 'skillgate.accepted.json')).toContain('raw-error')
  })

  test('naming an id changes only what is given', async () => {
    const { cwd, report } = await skillgate(['run'], { cwd: projectOf({ old: fault }) })
    const [{ id }] = report.findings
    const accept = async (...flags) => {
      await skillgate(['accept', id, ...flags], { cwd })
      return JSON.parse(read(cwd, 'skillgate.accepted.json')).accepted
    }
    await accept('--reason', 'Known')
    expect(await accept('--expires', '2999-01-01')).toMatchObject([
      { reason: 'Known', expires: '2999-01-01' },
    ])
    expect(await accept('--reason', 'Meant')).toMatchObject([{ reason: 'Meant', expires: '2999-01-01' }])
  })

  test('an expired entry fails again', async () => {
    const { cwd, report } = await skillgate(['run'], { cwd: projectOf({ old: fault }) })
    const accepted = report.findings.map(({ id }) => ({ id, reason: 'Soon', expires: '2020-01-01' }))
    writeFileSync(
      join(cwd, 'skillgate.accepted.json'),
      `\ufeff${JSON.stringify({ formatVersion: 1, accepted })}`,
    )
    const { exitCode, stdout } = await skillgate(['run'], { cwd })
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('expired on 2020-01-01')])
  })

  test.each(['{ "formatVersion": 2, "accepted": [] }', '{ "formatVersion": 1, "acc'])(
    'does not overwrite %s',
    async (text) => {
      const { cwd } = await skillgate(['run'], { cwd: projectOf({ old: fault }) })
      writeFileSync(join(cwd, 'skillgate.accepted.json'), text)
      expect([(await skillgate(['accept'], { cwd })).exitCode, read(cwd, 'skillgate.accepted.json')]).toEqual(
        [2, text],
      )
    },
  )
})

test('a saved failing input runs first, and its defect is still one finding', async () => {
  const { cwd, report } = await skillgate(['run'], { cwd: projectOf({ work: fault }) })
  await skillgate(['save-cases'], { cwd })
  expect((await skillgate(['save-cases'], { cwd })).stdout).toContain('no new')
  const again = await skillgate(['run', '--trace'], { cwd })
  expect(JSON.parse(read(cwd, 'reports/trace.jsonl').split('\n')[0])).toMatchObject({
    skill: 'work',
    args: { n: 9 },
    outcome: 'threw',
  })
  expect(again.report.findings.map(({ id }) => id)).toEqual(report.findings.map(({ id }) => id))
})

test('merged shards give the findings of a single run, and a missing one is exit 2', async () => {
  const skills = Object.fromEntries(
    ['ant', 'bee', 'cat', 'dog', 'eel', 'fox'].map((name, at) => [name, at % 2 ? fault : 'return n']),
  )
  const single = await gateModule(moduleOf(skills), ['--seed', '1'])
  const { cwd } = single
  for (const index of [1, 2, 3])
    await skillgate(['run', 'lib.mjs', '--shard', `${index}/3`, '--out', `shards/${index}`], { cwd })
  const merged = await skillgate(['merge', 'shards'], { cwd })
  const essence = ({ exitCode, report }) => [
    exitCode,
    report.findings.map(({ id }) => id).sort(),
    report.suites.map(({ status }) => status),
  ]
  expect(essence(merged)).toEqual(essence(single))
  expect(
    (await skillgate(['replay', merged.report.findings.find(({ code }) => code === 'raw-error').id], { cwd }))
      .exitCode,
  ).toBe(1)

  writeFileSync(join(cwd, 'lib.mjs'), moduleOf({ ant: 'return n' }))
  await skillgate(['run', 'lib.mjs', '--shard', '1/2', '--out', 'half'], { cwd })
  const half = await skillgate(['merge', 'half'], { cwd })
  expect([half.exitCode, half.stdout]).toEqual([2, expect.stringContaining('Shard 2 of 2 is missing.')])
})

test('on GitHub, the action annotates the log, fills the job page and gives the verdict', async () => {
  const cwd = projectOf({ work: fault })
  const { run: script } = parse(readFileSync(packageFile('action.yml'), 'utf8')).runs.steps[1]
  const env = {
    TARGET: '',
    ARGS: '--allow\nno such $(name)\n',
    OUT: 'my reports',
    GITHUB_ACTIONS: 'true',
    GITHUB_ACTION_PATH: packageFile(),
    GITHUB_OUTPUT: 'output',
    GITHUB_STEP_SUMMARY: 'page.md',
  }
  const { exitCode, stdout } = await x('bash', ['-eo', 'pipefail', '-c', script], {
    nodeOptions: { cwd, env },
  })
  expect([exitCode, read(cwd, 'output')]).toEqual([1, 'verdict=fail\n'])
  expect(stdout).toMatch(/^::error title=work/m)
  expect(stdout).toContain('"no such $(name)" in "allow" names no skill')
  expect(read(cwd, 'page.md')).toContain('raw-error')
})

describe('the files that are made from the code', () => {
  const files = generatedFiles()

  test.each(Object.keys(files))('%s is up to date; if not, run "npm run generate"', (path) => {
    expect(readFileSync(packageFile(path), 'utf8')).toBe(files[path])
  })

  test("the editor's schema takes a good config and marks a misspelt key", () => {
    const isValid = new Ajv({ strict: false, validateFormats: false }).compile(
      JSON.parse(files['schemas/config.schema.json']),
    )
    expect(
      isValid({ ...config, timeout: '5s', cases: [{ skill: 'work', args: { n: 1 }, expect: 'ok' }] }),
    ).toBe(true)
    expect(isValid({ alow: [] })).toBe(false)
  })
})
