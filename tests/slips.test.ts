import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'
import { gateModule, harmless, moduleOf } from './support/library.ts'

const only = ['--suite', 'arguments', '--runs', '0']
const healthy = moduleOf({ work: 'return n' })
const withEraser = moduleOf({
  work: 'return n',
  erase_all: { annotations: {}, body: `fs.writeFileSync('erased', ''); return n` },
})

describe('a slip is never a pass', () => {
  const badCase = { cases: [{ skill: 'work', expect: { matches: '(' } }] }
  test.each([
    ['an empty list of suites', ['--suite', ''], {}, 'expected at least one suite'],
    ['a lock file that is not there', ['--lock', 'old.json', '--runs', '0'], {}, 'old.json does not exist'],
    ['seconds with no unit', ['--timeout', '10'], {}, 'with its unit'],
    ['a broken pattern', [], { 'skillgate.config.json': badCase }, 'Invalid regular expression'],
    ['a case file that was saved empty', ['--cases', 'c.yaml'], { 'c.yaml': '' }, 'c.yaml is empty'],
    ['a stray comma', [], { 'skillgate.config.json': '{\n"runs": 1,\n}' }, 'at line 3'],
    ['a config that exits', [], { 'skillgate.config.mjs': 'process.exit(0)' }, 'The process ended before'],
  ])('%s', async (_, args, files, words) => {
    const earlier = { 'reports/report.json': { verdict: 'pass' } }
    const { exitCode, output, report } = await gateModule(healthy, args, { ...files, ...earlier })
    expect(output).toContain(words)
    expect(output).not.toContain('Unexpected error')
    expect([exitCode, report.verdict]).toEqual([2, 'error'])
  })

  test.each([
    ['names a variable that is not set', { out: 'gate', env: ['NOT_SET_HERE'] }, 'ci/gate'],
    ['cannot be read', '{', 'ci/reports'],
  ])('a config that %s replaces the pass in its own folder', async (_, config, out) => {
    const cwd = project({ 'ci/gate.json': config, [`${out}/report.json`]: { verdict: 'pass' } })
    expect((await skillgate(['run', '--config', 'ci/gate.json'], { cwd })).exitCode).toBe(2)
    expect(JSON.parse(readFileSync(join(cwd, out, 'report.json'), 'utf8')).verdict).toBe('error')
  })

  test('a schema past the limits, so that no call can be made', async () => {
    const { exitCode, output, cwd } = await gateModule(`
      let parameters = { type: 'string' }
      for (let at = 0; at < 150; at++) parameters = { type: 'object', properties: { a: parameters } }
      export default { skills: () => [{ name: 'work', parameters, annotations: ${JSON.stringify(harmless)} }], call: () => ({ error: 'No.' }) }`)
    expect(output).toContain('No call could be made')
    expect(exitCode).toBe(2)
    await skillgate(['run', 'lib.mjs', '--shard', '1/1', '--out', 'shard'], { cwd })
    expect((await skillgate(['merge', 'shard'], { cwd })).report.problems.join()).toContain(
      'No call could be made',
    )
  })

  test('a replay that cannot reach the handler', async () => {
    const { cwd, report } = await gateModule(moduleOf({ work: 'return n === 9 ? undefined.size : n' }), only)
    writeFileSync(join(cwd, 'lib.mjs'), moduleOf({ work: `return { error: 'The token has expired.' }` }))
    const { exitCode, output } = await skillgate(['replay', report.findings[0].id], { cwd })
    expect(output).toContain('The token has expired')
    expect(exitCode).toBe(2)
  })
})

describe('a read that comes to refuse what it had answered', () => {
  const after = (refusal) =>
    moduleOf({ work: `return ++calls > 4 ? { error: '${refusal}' } : n` }, 'let calls = 0')

  test('for an expired token is exit 2', async () => {
    const { exitCode, output } = await gateModule(after('Your token has expired.'))
    expect([exitCode, output]).toEqual([2, expect.stringContaining('Your token has expired.')])
  })

  test('is not one that calls some of its inputs expired', async () => {
    const { exitCode } = await gateModule(
      moduleOf({ work: `return n > 2 ? { error: 'Token n has expired.' } : n` }),
    )
    expect(exitCode).toBe(0)
  })
})

describe('a slip does no harm', () => {
  test.each([
    [['--skip', 'eraseAll'], 2],
    [['--skip', 'erase_al'], 2],
    [['--skip', 'Erase_*'], 2],
    [['--skip', 'work erase_all'], 2],
    [['--allow', '!erase_*'], 0],
    [['--skip', 'erase_*', '--skip', 'send_*'], 0],
  ])('--allow * %j', async (args, code) => {
    const { exitCode, cwd } = await gateModule(withEraser, [...only, '--allow', '*', ...args])
    expect([exitCode, existsSync(join(cwd, 'erased'))]).toEqual([code, false])
  })

  test('an exclusion alone allows nothing', async () => {
    const { exitCode, output, cwd } = await gateModule(withEraser, [...only, '--allow', '!work'])
    expect([exitCode, existsSync(join(cwd, 'erased'))]).toEqual([2, false])
    expect(output).toContain('only takes skills out')
  })

  test("another program's files in the reports folder are kept, and skillgate's own replaced", async () => {
    const theirs = { 'reports/junit.xml': '<testsuites name="jest"/>', 'reports/summary.md': '# Q3' }
    const { cwd, report } = await gateModule(moduleOf({ work: 'return n' }), [...only, '--trace'], theirs)
    expect(report.notes.join()).toMatch(/junit\.other-1\.xml.*summary\.other-1\.md/)
    const listed = readdirSync(join(cwd, 'reports'))
    await skillgate(['run', 'lib.mjs', ...only, '--trace'], { cwd })
    expect(readdirSync(join(cwd, 'reports'))).toEqual(listed)
    expect(readFileSync(join(cwd, 'reports/summary.other-1.md'), 'utf8')).toBe('# Q3')
  })

  test('a replay does not call what the config has come to skip', async () => {
    const erase = { body: `fs.appendFileSync('erased', 'x'); return n === 9 ? null.x : n`, annotations: {} }
    const { cwd, report } = await gateModule(moduleOf({ erase }), [
      ...only,
      '--allow',
      'erase',
      '--disposable',
      '.',
    ])
    rmSync(join(cwd, 'erased'))
    writeFileSync(join(cwd, 'skillgate.config.json'), '{ "skip": ["erase"], "disposable": ["."] }')
    const { exitCode } = await skillgate(['replay', report.findings[0].id], { cwd })
    expect([exitCode, existsSync(join(cwd, 'erased'))]).toEqual([2, false])
  })
})

test('a run that calls nothing gives no advice to allow more', async () => {
  expect((await gateModule(withEraser, ['--suite', 'contract'])).output).not.toContain('--allow')
  expect((await gateModule(withEraser, only)).output).toContain('--allow erase_all')
})

test('--read-only lets a skill be called, and is no part of the contract', async () => {
  const library = `
    const id = { type: 'object', properties: { order_id: { type: 'string' } }, required: ['order_id'] }
    export default {
      skills: () => [
        { name: 'list_orders', annotations: ${JSON.stringify(harmless)} },
        { name: 'get_order', parameters: id },
      ],
      call: (name, args) =>
        name === 'list_orders' && args?.constructor === Object ? [{ order_id: 'X7-K2' }]
        : name === 'get_order' && args?.order_id === 'X7-K2' ? { total: 3 } : { error: 'No such order.' },
    }`
  const cwd = project({ 'lib.mjs': library })
  const vouched = ['lib.mjs', '--read-only', 'get_order']
  expect((await skillgate(['run', ...vouched, ...only, '--require', 'get_order'], { cwd })).exitCode).toBe(0)
  await skillgate(['lock', ...vouched], { cwd })
  expect((await skillgate(['run', 'lib.mjs', '--suite', 'drift'], { cwd })).report.findings).toEqual([])
})

test('an answer past the limits of size or depth is a finding that names the limit', async () => {
  const library = moduleOf({
    large: `return n === 9 ? 'x'.repeat(40e6) : n`,
    deep: `return n === 9 ? JSON.parse('['.repeat(1500) + ']'.repeat(1500)) : n`,
  })
  const { report } = await gateModule(library, only)
  expect(codesOf(report, 'warning')).toEqual(['deep oversized-result', 'large oversized-result'])
  expect(report.findings.map(({ observed }) => observed).join()).toMatch(/32 MB.*1000 levels/)
})

test('findings are still printed when the reports cannot be written', async () => {
  const spoil = `fs.rmSync('out', { recursive: true }); fs.writeFileSync('out', '')`
  const cwd = project({ 'lib.mjs': moduleOf({ work: 'return n === 9 ? undefined.size : n' }, spoil) })
  const { exitCode, output } = await skillgate(
    ['run', 'lib.mjs', ...only, '--out', 'out', '--disposable', '.'],
    { cwd },
  )
  expect(output).toMatch(/raw-error[^]*cannot be written/)
  expect(exitCode).toBe(1)
})

test('a package that does not load is no pass, even without contract', async () => {
  const manifest = { name: 'one', version: '1.0.0', tools: ['work'] }
  const cwd = project({
    'all/good/manifest.json': manifest,
    'all/good/tool.mjs': healthy,
    'all/bad/manifest.json': manifest,
    'all/bad/tool.mjs': `throw new Error('No driver.')`,
  })
  const { exitCode, report } = await skillgate(['run', 'all', ...only], { cwd })
  expect(report.problems).toEqual([expect.stringMatching(/^The package bad was not checked[^]*No driver/)])
  expect(exitCode).toBe(2)
})

describe("an adapter's members", () => {
  const adapterWith = (members, body = 'return n') =>
    moduleOf({ work: body }).replace('export default {', `export default { ${members},`)

  test('classify overrules the usual forms of a refusal', async () => {
    const library = adapterWith(
      `classify: (result) => result.state ? 'ok' : 'refused'`,
      `return { state: 'done', error: 'none' }`,
    )
    const { exitCode, report } = await gateModule(library, only)
    expect([exitCode, codesOf(report)]).toEqual([0, []])
  })

  test('classify must answer in its two words', async () => {
    const { exitCode, output } = await gateModule(adapterWith('classify: () => true'), only)
    expect(output).toContain('classify() must return "ok" or "refused", but returned true')
    expect(exitCode).toBe(2)
  })

  test('a version may be a number, and a bridge may be left undefined', async () => {
    const { exitCode, report } = await gateModule(adapterWith('version: 2, bridges: { web: undefined }'), [
      '--runs',
      '0',
    ])
    expect([exitCode, report.library.version]).toEqual([0, '2'])
  })
})

test('init keeps its flags in the config, but no secret', async () => {
  const secret = 'sk-4f9a1c77e2b0'
  const cwd = project({
    'lib.mjs': `if (process.env.API_KEY !== '${secret}') throw 'No key.'\n${withEraser}`,
  })
  const flags = ['--env', `API_KEY=${secret}`, '--allow', '*', '--skip', 'erase_*']
  await skillgate(['init', 'lib.mjs', ...flags], { cwd })
  expect(readFileSync(join(cwd, 'skillgate.config.ts'), 'utf8')).not.toContain(secret)
  const { exitCode } = await skillgate(['run', ...only], { cwd, env: { API_KEY: secret } })
  expect([exitCode, existsSync(join(cwd, 'erased'))]).toEqual([0, false])
})
