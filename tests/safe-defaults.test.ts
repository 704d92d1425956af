import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'
import { gateModule, moduleOf } from './support/library.ts'

const logged = (name, annotations = {}) => ({
  annotations,
  body: `fs.appendFileSync('calls', '${name} ' + n + '\\n'); return n`,
})
const callsIn = (cwd) =>
  existsSync(join(cwd, 'calls'))
    ? [...new Set(readFileSync(join(cwd, 'calls'), 'utf8').trim().split('\n'))]
    : []

const real = ['--disposable', '.']
const mixed = moduleOf({
  read: 'return n',
  search_web: logged('search_web', { readOnlyHint: true }),
  add_item: logged('add_item'),
  delete_item: logged('delete_item'),
})

describe('which skills are called', () => {
  test('by default, only the read-only and closed-world ones, and the report prints the flags to add', async () => {
    const { cwd, stdout, exitCode } = await gateModule(mixed, real)
    expect(callsIn(cwd)).toEqual([])
    expect(stdout).toContain('--allow search_web --allow add_item\n')
    expect(stdout).toMatch(/look destructive.*\n\s+--allow delete_item/)
    expect(exitCode).toBe(0)
  })

  test('skip wins over allow and over cases', async () => {
    const config = { skip: ['delete_*'], cases: [{ skill: 'delete_item', args: { n: 1 } }] }
    const { cwd } = await gateModule(mixed, ['--allow', '*_item', '--skip', 'none', ...real], {
      'skillgate.config.json': config,
    })
    expect(new Set(callsIn(cwd).map((call) => call.split(' ')[0]))).toEqual(new Set(['add_item']))
  })

  test('a case lets its own call through, and no other', async () => {
    const { cwd } = await gateModule(mixed, real, {
      'skillgate.config.json': { cases: [{ skill: 'add_item', args: { n: 7 } }] },
    })
    expect(callsIn(cwd)).toEqual(['add_item 7'])
  })
})

test('the library gets a minimal environment, what "env" names, and a scratch folder that is removed', async () => {
  const cwd = project({
    'lib.mjs': moduleOf({ work: 'return n' }, `fs.writeFileSync('env.json', JSON.stringify(process.env))`),
  })
  await skillgate(
    ['run', 'lib.mjs', '--suite', 'contract', '--env', 'PASSED', '--env', 'DATA={scratch}/a=b', ...real],
    { cwd, env: { PASSED: 'yes', CLOUD_TOKEN: 'private' } },
  )
  const env = JSON.parse(readFileSync(join(cwd, 'env.json'), 'utf8'))
  expect(env).toMatchObject({ PASSED: 'yes', DATA: expect.stringMatching(/skillgate-\w+\/scratch\/a=b$/) })
  expect(env).not.toHaveProperty('CLOUD_TOKEN')
  expect(existsSync(env.DATA.replace('/a=b', ''))).toBe(false)
})

test.each([
  ['as it is', 'process.env.API_KEY'],
  ['in a URL', 'encodeURIComponent(process.env.API_KEY)'],
  ['in Base64', 'btoa(process.env.API_KEY)'],
])('a secret that comes back %s is a finding, and is masked in every output', async (_, leak) => {
  const secret = 'k3y/with+marks"0099'
  const { report, output, cwd } = await gateModule(moduleOf({ work: `return 'key: ' + ${leak}` }), [
    '--suite',
    'arguments',
    '--trace',
    '--env',
    `API_KEY=${secret}`,
  ])
  expect(codesOf(report)).toEqual(['work secret-leak'])
  const files = ['report.json', 'report.html', 'junit.xml', 'summary.md', 'trace.jsonl'].map((name) =>
    readFileSync(join(cwd, 'reports', name), 'utf8'),
  )
  for (const text of [output, ...files]) expect(text).not.toMatch(/0099|azN5L3dpdGg/)
})

describe('the network', () => {
  const library = moduleOf({
    local: 'return n',
    outside: `await fetch('https://api.weather.invalid/' + n); return n`,
  })

  test('a skill that needs an outside host is not exercised, with the way out', async () => {
    const { report, exitCode } = await gateModule(library, ['--suite', 'arguments'])
    expect(report.skills[1].notCalled).toContain('--allow-host api.weather.invalid')
    expect([codesOf(report), exitCode]).toEqual([[], 0])
  })

  test('an allowed host gets no generated call', async () => {
    const { report } = await gateModule(library, [
      '--suite',
      'arguments',
      '--allow-host',
      'api.weather.invalid',
    ])
    expect(report.skills[1].notCalled).toContain('gets only your cases')
  })
})
