import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'
import { gateModule, moduleOf } from './support/library.ts'

const only = ['--suite', 'arguments', '--runs', '0', '--seed', '1']
const fault = 'return n === 9 ? undefined.size : n'
const pause = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`
const suiteOf = (report, name = 'arguments') => report.suites.find((suite) => suite.name === name)

describe('--workers', () => {
  const skills = {
    raw: `${pause(20)} ${fault}`,
    down: `${pause(20)} return n === 9 ? process.exit(3) : n`,
    ...Object.fromEntries(
      ['a', 'b', 'c', 'd'].map((name) => [name, `${pause(20)} return 'pid ' + process.pid`]),
    ),
  }
  const gate = (workers, before = '') =>
    gateModule(moduleOf(skills, before), [...only, '--trace', '--workers', workers])

  test('several instances share the skills, and find what one finds', async () => {
    const [one, three] = [await gate('1'), await gate('3')]
    const ids = ({ report }) => report.findings.map(({ id }) => id).sort()
    const mostAtOnce = ({ cwd }) =>
      new Set(readFileSync(join(cwd, 'reports/trace.jsonl'), 'utf8').match(/(?<="skill":"a".*)pid \d+/g)).size
    expect(codesOf(one.report)).toEqual(['down crash', 'raw raw-error'])
    expect(ids(three)).toEqual(ids(one))
    expect(suiteOf(three.report).skills).toEqual(suiteOf(one.report).skills)
    expect(suiteOf(three.report).exhibits).toMatchObject([{ rows: { length: 6 } }])
    expect(mostAtOnce(three)).toBeGreaterThan(mostAtOnce(one))
  })

  test.for([
    ['gives it to that suite', ''],
    [
      'replaces it if it has ended',
      'process.kill(spare, "SIGKILL"); await until(() => named().length === 1)',
    ],
  ])('starts the next instance of a slow library ahead of its suite, and %s', async ([, meanwhile]) => {
    const title = `spare-${randomUUID().slice(0, 8)}`
    const config = `import fs from 'node:fs'
      const titleOf = (pid) => { try { return fs.readFileSync('/proc/' + pid + '/comm', 'utf8').trim() } catch {} }
      const named = () => fs.readdirSync('/proc').filter((pid) => titleOf(pid) === '${title}').map(Number)
      const until = async (holds) => { while (!holds()) await new Promise((done) => setTimeout(done, 20)) }
      const work = async ({ library, count }) => (count(1), (await library.call({ skill: 'work', args: { n: 1 } })).value)
      let spare
      export default { allow: ['work'], customSuites: [
        { name: 'one', codes: {}, async run(context) {
          const { pid } = await work(context)
          await until(() => named().length === 2)
          spare = named().find((other) => other !== pid)
          ${meanwhile}
        } },
        { name: 'two', codes: {}, async run(context) {
          const { pid, calls } = await work(context)
          context.notChecked({ reason: JSON.stringify({ isSpare: pid === spare, calls }) })
        } },
      ] }`
    const work = { body: 'return { pid: process.pid, calls: ++calls }', annotations: {} }
    const library = moduleOf({ work }, `let calls = 0; ${pause(450)} process.title = '${title}'`)
    const { report, exitCode } = await gateModule(library, ['--suite', 'one,two', '--workers', '2'], {
      'skillgate.config.mjs': config,
    })
    expect([exitCode, report.findings]).toEqual([0, []])
    expect(JSON.parse(suiteOf(report, 'two').gaps[0].reason)).toEqual({ isSpare: !meanwhile, calls: 1 })
  })
})

describe('--time-limit', () => {
  test('costs no finding when there is time enough', async () => {
    const skills = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, `${pause(2)} return n`]))
    const library = moduleOf({ ...skills, last: `${pause(2)} ${fault}` })
    const { report } = await gateModule(library, [
      '--suite',
      'arguments',
      '--runs',
      '5000',
      '--time-limit',
      '2m',
      '--workers',
      '1',
    ])
    expect(codesOf(report)).toEqual(['last raw-error'])
    expect(Object.keys(suiteOf(report).skills)).toHaveLength(5)
  })

  test('stops a suite that overruns, keeps what it found, and blames the library for nothing', async () => {
    const config = `const codes = { seen: { severity: 'warning', title: 'Seen', meaning: 'Seen.', fix: 'None.' } }
      export default { timeout: '5m', customSuites: [
        { name: 'stuck', codes, async run({ library, count, report }) {
          count(1); report({ code: 'seen', message: 'Early.' })
          await library.call({ skill: 'work', args: { n: 1 } })
          report({ code: 'seen', place: 'late', message: 'Late.' })
        } },
        { name: 'next', codes: {}, async run({ library, count }) { count(1); await library.call({ skill: 'work', args: { n: 2 } }) } },
      ] }`
    const library = moduleOf({ work: 'return n === 1 ? new Promise(() => {}) : n' })
    const { report, exitCode } = await gateModule(library, ['--suite', 'stuck,next', '--time-limit', '10s'], {
      'skillgate.config.mjs': config,
    })
    expect([exitCode, report.findings.map(({ message }) => message)]).toEqual([0, ['Early.']])
    expect(suiteOf(report, 'stuck').gaps).toEqual([
      { reason: 'the time limit ran out before it had finished' },
    ])
    expect(report.skills).toMatchObject([{ calls: 1, succeeded: 1 }])
  })

  test('is no verdict when no skill was fuzzed by then', async () => {
    const { exitCode, report } = await gateModule(
      moduleOf({ work: 'return n', stuck: 'await new Promise(() => {})' }),
      ['--time-limit', '5s', '--timeout', '5m'],
    )
    expect([exitCode, report.verdict]).toEqual([2, 'error'])
  })

  test('is no verdict when the library has not started by then', async () => {
    const { exitCode, report } = await gateModule(moduleOf({ work: 'return n' }, pause(20_000)), [
      '--time-limit',
      '1s',
    ])
    expect([exitCode, report.problems]).toEqual([
      2,
      [expect.stringContaining('before the library had started')],
    ])
  })
})

describe('--changed', () => {
  const body = (text) => `\n    if (n === 8) {\n      ${text}\n    }\n    return n\n`
  const library = (skills = {}, before = 'const unit = 1') =>
    moduleOf({ a: body('return unit'), b: body('return 0'), ...skills }, before)
  function repository() {
    const cwd = project({ 'lib.mjs': library(), 'README.md': 'A library.' })
    const git = (...words) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words], { cwd })
    git('init', '-q')
    git('add', '.')
    git('commit', '-qm', 'First')
    return cwd
  }
  async function fuzzedAfter(cwd, files, ref = 'HEAD') {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text)
    const ran = await skillgate(['run', 'lib.mjs', ...only, '--changed', ref], { cwd })
    return { ...ran, fuzzed: Object.keys(suiteOf(ran.report)?.skills ?? {}) }
  }

  test('fuzzes the skills whose code changed, and all when any may feel it', async () => {
    const cwd = repository()
    const none = await fuzzedAfter(cwd, { 'README.md': 'A good library.' })
    expect([none.exitCode, none.fuzzed]).toEqual([0, []])
    const one = await fuzzedAfter(cwd, { 'lib.mjs': library({ b: body('return undefined.size') }) })
    expect([one.fuzzed, codesOf(one.report)]).toEqual([['b'], ['b raw-error']])
    expect(one.report.notes.join()).toContain('were not fuzzed: a.')
    expect((await fuzzedAfter(cwd, { 'lib.mjs': library({}, 'const unit = 2') })).fuzzed).toEqual(['a', 'b'])
    expect((await fuzzedAfter(cwd, { 'lib.mjs': library(), 'rates.json': '{}' })).fuzzed).toEqual(['a', 'b'])
  })

  test('refuses a revision that git does not know', async () => {
    const { exitCode, report } = await fuzzedAfter(repository(), {}, 'nowhere')
    expect([exitCode, report.problems.join()]).toEqual([2, expect.stringContaining('--changed is "nowhere"')])
  })
})
