import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'
import { gateModule, moduleOf } from './support/library.ts'

const only = ['--suite', 'arguments', '--runs', '0']
const fault = 'return n === 9 ? undefined.size : n'
const down = `return { error: 'The database is unavailable.' }`
const read = (cwd, name) => readFileSync(join(cwd, name), 'utf8')
const config = (settings) => ({ 'skillgate.config.json': settings })

describe('SHIP needs substance', () => {
  test('fewer than half of the allowed skills succeeding is exit 2, whole or in shards', async () => {
    const library = moduleOf({ get_version: 'return n', find: down, list: down })
    const { exitCode, stdout, cwd } = await gateModule(library, only)
    expect([exitCode, stdout]).toEqual([
      2,
      expect.stringMatching(/NO VERDICT.*1 of 3 allowed skills succeeded/),
    ])
    for (const index of [1, 2])
      await skillgate(['run', 'lib.mjs', ...only, '--shard', `${index}/2`, '--out', `parts/${index}`], {
        cwd,
      })
    expect((await skillgate(['merge', 'parts'], { cwd })).report.problems.join()).toContain('Only 1 of 3')
  })

  test('half is enough, unless --strict', async () => {
    const library = moduleOf({ get_version: 'return n', find: down })
    const files = config({ severity: [{ level: 'off' }] })
    const { exitCode, stdout } = await gateModule(library, only)
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/SHIP.*1 of 2 allowed skills succeeded/)])
    expect((await gateModule(library, [...only, '--strict'], files)).exitCode).toBe(2)
  })

  test('a case that the network guard blocks is exit 2', async () => {
    const rate = `if (n === 7) await fetch('http://rates.invalid/').catch(() => {}); return n`
    const files = config({ cases: [{ name: 'euro', skill: 'rate', args: { n: 7 }, expect: 'ok' }] })
    const { exitCode, report } = await gateModule(moduleOf({ rate }), only, files)
    expect([exitCode, report.problems]).toEqual([
      2,
      [expect.stringContaining('"euro" of rate could not be sent')],
    ])
  })
})

describe('what any suite has seen is reported', () => {
  const caller = `export default { customSuites: [{ name: 'caller', codes: {}, async run({ library, count }) {
    for (const n of [1, 9, 9]) await library.call({ skill: 'work', args: { n } })
    count(3, 'work')
  } }] }`
  const gate = (body, suites = 'caller') =>
    gateModule(moduleOf({ work: body }), ['--suite', suites, '--runs', '0'], {
      'skillgate.config.mjs': caller,
    })

  test.each([
    ['raw-error', fault],
    ['crash', 'return n === 9 ? process.exit(3) : n'],
  ])('%s, once, and it can be replayed', async (code, body) => {
    const { report, cwd } = await gate(body)
    expect(report.findings).toMatchObject([{ suite: 'caller', code, skill: 'work', input: { n: 9 } }])
    expect((await skillgate(['replay', report.findings[0].id], { cwd })).exitCode).toBe(1)
  })

  test('but no refusal, and nothing that another suite has reported', async () => {
    expect((await gate(`if (n === 9) throw new Error('n must be below 9.'); return n`)).exitCode).toBe(0)
    expect(codesOf((await gate(fault, 'arguments,caller')).report)).toEqual(['work raw-error'])
  })
})

describe('an acceptance', () => {
  const entriesIn = (cwd) => JSON.parse(read(cwd, 'skillgate.accepted.json')).accepted
  async function accepted(skills, files = {}) {
    const { cwd } = await gateModule(moduleOf(skills), only, files)
    await skillgate(['accept', '--reason', 'Known'], { cwd })
    return cwd
  }
  const rerun = (cwd, skills, more = []) => {
    writeFileSync(join(cwd, 'lib.mjs'), moduleOf(skills))
    return skillgate(['run', 'lib.mjs', ...only, ...more], { cwd })
  }

  test('holds for one library, and each library gets its own', async () => {
    const cwd = await accepted({ work: fault }, { 'b.mjs': moduleOf({ work: fault }) })
    const other = await skillgate(['run', 'b.mjs', ...only], { cwd })
    expect([other.exitCode, other.stdout]).toEqual([1, expect.stringContaining('is accepted in lib.mjs')])
    await skillgate(['accept'], { cwd })
    expect(entriesIn(cwd).map(({ library }) => library)).toEqual(['b.mjs', 'lib.mjs'])
  })

  test('excuses no other raw error in its field', async () => {
    const cwd = await accepted({ work: `return n === 9 ? new RegExp('(') : n` })
    const { exitCode } = await rerun(cwd, { work: fault })
    await skillgate(['accept'], { cwd })
    expect([
      exitCode,
      entriesIn(cwd)
        .map(({ signature }) => signature)
        .join(),
    ]).toEqual([1, expect.stringContaining('Cannot read')])
  })

  test('stays while its skill never succeeds, and goes once its reproduction passes', async () => {
    const cwd = await accepted({ work: fault, other: 'return n' })
    await rerun(cwd, { work: down, other: 'return n' })
    await skillgate(['accept'], { cwd })
    expect(entriesIn(cwd)).toMatchObject([
      { skill: 'work', reason: 'Known', reproduction: { input: { n: 9 } } },
    ])
    await rerun(cwd, { work: 'return n', other: 'return n' })
    await skillgate(['accept'], { cwd })
    expect(entriesIn(cwd)).toEqual([])
  })

  test('stays when the run did not happen to send its input', async () => {
    const library = `export default {
      skills: () => [{ name: 'work', parameters: { type: 'object', properties: { text: { type: 'string' } } } }],
      call: (name, args) => name !== 'work' || typeof args?.text !== 'string' ? { error: 'text must be a string.' }
        : Buffer.from(args.text).toString('hex') === '7a7a79' ? undefined.size : 'done' }`
    const cases = { 'c.json': [{ skill: 'work', args: { text: 'zzy' } }] }
    const { cwd } = await gateModule(library, [...only, '--allow', '*', '--cases', 'c.json'], cases)
    await skillgate(['accept'], { cwd })
    const before = entriesIn(cwd)
    await skillgate(['run', 'lib.mjs', ...only, '--allow', '*'], { cwd })
    await skillgate(['accept'], { cwd })
    expect([before.map(({ code }) => code), entriesIn(cwd)]).toEqual([['raw-error'], before])
  })

  test('that the first release wrote still matches, before and after the next "accept"', async () => {
    const cwd = project({
      'library.ts': read(fixture('broken'), 'library.ts'),
      'skillgate.accepted.json': read(fixture('stored'), 'accepted-arguments.v1.json'),
    })
    const skills = new Set(entriesIn(cwd).map(({ skill, code }) => `${skill} ${code}`))
    const standing = async () => {
      const { report } = await skillgate(['run', 'library.ts', '--allow', '*', ...only, '--seed', '1'], {
        cwd,
      })
      const known = report.findings.filter(({ skill, code }) => skills.has(`${skill} ${code}`))
      return new Set(known.map(({ accepted }) => accepted?.reason))
    }
    expect(await standing()).toEqual(new Set(['Known']))
    await skillgate(['accept'], { cwd })
    expect(await standing()).toEqual(new Set(['Known']))
  })
})

describe('the folder of reports', () => {
  test("keeps another program's report and trace", async () => {
    const theirs = { 'report.json': '{"verdict":"pass"}', 'trace.jsonl': '{"suite":"login","ms":3}\n' }
    const files = Object.fromEntries(Object.entries(theirs).map(([name, text]) => [`reports/${name}`, text]))
    const { cwd } = await gateModule(moduleOf({ work: 'return n' }), ['--suite', 'contract'], files)
    expect([read(cwd, 'reports/report.other-1.json'), read(cwd, 'reports/trace.jsonl')]).toEqual(
      Object.values(theirs),
    )
  })

  test('holds the files of one run when two overlap', async () => {
    const waiting = moduleOf(
      { slow: 'return n' },
      `while (!fs.existsSync('go')) await new Promise((done) => setTimeout(done, 20))`,
    )
    const cwd = project({ 'slow.mjs': waiting, 'quick.mjs': moduleOf({ quick: 'return n' }) })
    const slow = skillgate(['run', 'slow.mjs', ...only, '--trace', '--disposable', cwd], { cwd })
    while (!existsSync(join(cwd, 'reports/trace.jsonl'))) await sleep(20)
    await skillgate(['run', 'quick.mjs', ...only, '--trace'], { cwd })
    writeFileSync(join(cwd, 'go'), '')
    expect((await slow).report.target).toBe('slow.mjs')
    expect(read(cwd, 'reports/trace.jsonl')).toContain('"skill":"slow"')
    expect(read(cwd, 'reports/trace.jsonl')).not.toContain('"skill":"quick"')
  })
})

describe('a report holds no credential', () => {
  const everything = (cwd) =>
    readdirSync(join(cwd, 'reports'))
      .map((name) => read(cwd, `reports/${name}`))
      .join()
  const random = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Bd1Hf5Js0Ya'

  test('no value that was given, and replay works on this machine alone', async () => {
    const values = {
      STRIPE_SK: `sk_live_${random}`,
      DB_PW: 'hunter2',
      MYSQL_ARGS: '-uroot -psesame',
      X: 'swordfish',
    }
    const flags = Object.entries(values).flatMap(([name, value]) => ['--env', `${name}=${value}`])
    const library = moduleOf({ work: `return process.env.X?.length === 9 && n === 9 ? undefined.size : n` })
    const cwd = project({ 'lib.mjs': library })
    const env = { XDG_STATE_HOME: join(cwd, 'state') }
    const { report, output } = await skillgate(['run', 'lib.mjs', ...only, ...flags], { cwd, env })
    expect(everything(cwd) + output).not.toMatch(/q7Lm|hunter2|sesame|swordfish/)
    const replay = ['replay', report.findings[0].id]
    expect((await skillgate(replay, { cwd, env })).exitCode).toBe(1)
    const elsewhere = await skillgate(replay, {
      cwd,
      env: { XDG_STATE_HOME: join(cwd, 'other'), STRIPE_SK: 'x', MYSQL_ARGS: 'x' },
    })
    expect([elsewhere.exitCode, elsewhere.stderr]).toEqual([2, expect.stringContaining('--env X=VALUE')])

    await skillgate(['init', 'lib.mjs', ...flags.slice(0, 6), '--env', 'MODE=test'], { cwd })
    expect(read(cwd, 'skillgate.config.ts').replace(/\s/g, '')).toContain(
      '"STRIPE_SK","DB_PW","MYSQL_ARGS","MODE=test"',
    )
  })

  test('no word of a command that fails to start', async () => {
    const command = ['node', 'server.mjs', '-p', 'swordfish', `--id=${random}`]
    const { cwd, output, report } = await skillgate(['run', '--', ...command], {
      cwd: project({ 'server.mjs': '' }),
    })
    expect(report.target).toBe('node server.mjs -p [given] --id=[given]')
    expect(everything(cwd) + output).not.toMatch(/q7Lm|swordfish/)
  })

  test("none from the library's own files, nor one known only by its shape", async () => {
    const echo = (source) => `return n === 9 ? { error: 'n was refused for ' + ${source} } : n`
    const library = moduleOf({
      from_file: echo(`fs.readFileSync('.env', 'utf8').split('=')[1]`),
      by_shape: echo(`'sk-proj-' + [...'${random}'].reverse().join('')`),
      issuer: `return 'ghp_' + '${random}'.toUpperCase() + 'a1B2' + n`,
    })
    const { report, cwd, output } = await gateModule(library, [...only, '--trace'], {
      '.env': `VAULT_TOKEN=${random}`,
    })
    expect(codesOf(report)).toEqual(['by_shape secret-leak', 'from_file secret-leak'])
    expect(codesOf(report, 'warning')).toContain('issuer secret-leak')
    expect(everything(cwd) + output).not.toMatch(/q7Lm2Xv9|aY0sJ5fH/i)
  })

  test('none from a case, and save-cases writes none', async () => {
    const library = `export default {
      skills: () => [{ name: 'work', parameters: { type: 'object', properties: { api_token: { type: 'string' } } } }],
      call: (name, args) => args?.api_token?.length > 20 ? undefined.size : 'done' }`
    const settings = `export default { allow: '*', cases: [{ skill: 'work', args: { api_token: process.env.CI_VALUE } }] }`
    const cwd = project({ 'lib.mjs': library, 'skillgate.config.mjs': settings })
    const env = { CI_VALUE: random }
    const { output, exitCode } = await skillgate(['run', 'lib.mjs', ...only, '--trace'], { cwd, env })
    for (const command of ['save-cases', 'accept']) await skillgate([command], { cwd, env })
    const stored = readdirSync(cwd)
      .filter((name) => name.endsWith('.json'))
      .map((name) => read(cwd, name))
    expect(exitCode).toBe(1)
    expect(everything(cwd) + output + stored).not.toMatch(/q7Lm2Xv9Rt4K/i)
  })

  test('and an ordinary word is no secret', async () => {
    const flags = [
      '--env',
      'DATABASE_URL=postgres://postgres:postgres@localhost/shop',
      '--env',
      'SORT_KEY=created_at',
    ]
    const library = moduleOf({
      list: `return ['postgres', 'created_at', n]`,
      blab: 'return process.env.DATABASE_URL',
    })
    expect(codesOf((await gateModule(library, [...only, ...flags])).report)).toEqual(['blab secret-leak'])
  })
})
