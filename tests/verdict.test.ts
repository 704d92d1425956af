import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'
import { gateModule, moduleOf } from './support/library.ts'

const only = ['--suite', 'arguments', '--runs', '5']
const healthy = moduleOf({ work: 'return n' })
const broken = moduleOf({ work: 'return n === 9 ? undefined.size : n' })
const config = (settings) => ({ 'skillgate.config.json': settings })

describe('exit 2', () => {
  test.each([
    [
      'a misspelt key',
      healthy,
      [],
      config({ alow: ['*'] }),
      '"alow" is not a known key. Did you mean "allow"?',
    ],
    [
      'a misspelt key in a case',
      healthy,
      [],
      config({ cases: [{ skill: 'work', arg: {} }] }),
      '"cases[0].arg" is not a known key. Did you mean "args"?',
    ],
    ['a bad value', healthy, ['--timeout', 'soon'], {}, 'expected a duration'],
    ['a config that is no JSON', healthy, [], config('{ "allow": '), 'is not valid JSON'],
    ['a misspelt flag', healthy, ['--sead', '1'], {}, 'Did you mean "--seed"?'],
    ['a misspelt suite', healthy, ['--suite', 'argument'], {}, 'Did you mean "arguments"?'],
    ['a named suite that cannot run', healthy, ['--suite', 'parser'], {}, 'parser could not be checked'],
    [
      'no call that succeeds',
      moduleOf({ work: `return { error: 'The token has expired.' }` }),
      only,
      {},
      /commonest refusal was: .*The token has expired/,
    ],
    [
      'an unmet requirement',
      moduleOf({ work: 'return n', pay: `return { error: 'No card.' }` }),
      [...only, '--require', 'pay'],
      {},
      'pay is required',
    ],
    [
      'nothing that may be called',
      moduleOf({ work: { annotations: {}, body: '' } }),
      [],
      {},
      'No skill may be called',
    ],
  ])('for %s', async (_, library, args, files, words) => {
    const { exitCode, output, report } = await gateModule(library, args, {
      ...files,
      'reports/report.json': { verdict: 'pass' },
    })
    expect(output).toMatch(words)
    expect([exitCode, report.verdict]).toEqual([2, 'error'])
  })

  test('gives way to an error finding', async () => {
    expect((await gateModule(broken, ['--suite', 'arguments,parser'])).exitCode).toBe(1)
  })
})

test('severity rules and --strict decide what fails', async () => {
  const rules = config({
    severity: [
      { code: 'raw-*', level: 'off' },
      { code: 'raw-error', skill: 'wo*', level: 'Warning' },
    ],
  })
  const lenient = await gateModule(broken, only, rules)
  expect([codesOf(lenient.report, 'warning'), lenient.exitCode]).toEqual([['work raw-error'], 0])
  expect((await gateModule(broken, [...only, '--strict'], rules)).exitCode).toBe(1)
})

test('the same seed sends the same calls', async () => {
  const library = `export default { skills: () => [{ name: 'echo', parameters: { type: 'object', properties: { text: { type: 'string' } } } }], call: () => 'ok' }`
  const sent = async (seed) => {
    const { cwd } = await gateModule(library, [...only, '--allow', '*', '--trace', '--seed', seed])
    return readFileSync(join(cwd, 'reports/trace.jsonl'), 'utf8').replace(/"durationMs":[\d.]+/g, '')
  }
  expect(await sent('7')).toBe(await sent('7'))
  expect(await sent('7')).not.toBe(await sent('8'))
})

test('a config is read from its own folder, in TypeScript, with a byte-order mark and CRLF in its cases', async () => {
  const cwd = project({
    'my tools é/lib.mjs': moduleOf({ work: 'return { double: 2 * n }' }),
    'my tools é/skillgate.config.ts': `const target: string = 'lib.mjs'\nexport default { target, suites: 'Arguments', cases: 'cases/*.yaml', out: '../reports' }`,
    'my tools é/cases/a.yaml': [
      '\ufeff- name: chained',
      '  steps:',
      '    - { skill: work, args: { n: 2 }, as: first }',
      '    - { skill: work, args: { n: "{{first.double}}" }, expect: { result: { double: 8 } } }',
      '- { skill: work, args: { n: 10 }, expect: Refused }',
      '-',
      '- { name: wrong, skill: work, args: { n: 1 }, expect: { contains: three } }',
    ].join('\r\n'),
  })
  const { report } = await skillgate(['run', '--config', 'my tools é/skillgate.config.ts'], { cwd })
  expect(report.findings.map(({ message }) => message)).toEqual([
    'In the case "wrong", the answer does not contain "three".',
  ])
})

describe('replay', () => {
  test('exits 1 while the defect is there and 0 once it is fixed, and leaves the report alone', async () => {
    const { report, cwd } = await gateModule(broken, only)
    const command = report.findings[0].replay.split(' ').slice(1)
    const again = await skillgate(command, { cwd })
    expect([again.exitCode, again.report]).toEqual([1, report])
    expect(again.stdout).toContain('{"n":9}')
    writeFileSync(join(cwd, 'lib.mjs'), healthy)
    expect((await skillgate(command, { cwd })).exitCode).toBe(0)
    expect((await skillgate(['replay', 'abc'], { cwd })).exitCode).toBe(2)
  })

  test('makes the earlier calls, with the ids that they return this time', async () => {
    const library = `const made = new Set()
      const field = (name) => ({ type: 'object', properties: { [name]: { type: 'string' } }, required: [name] })
      export default {
        skills: () => [{ name: 'create_cart', parameters: field('label') }, { name: 'total_cart', parameters: field('cart_id') }],
        call(name, args) {
          const id = crypto.randomUUID()
          if (name === 'create_cart' && typeof args?.label === 'string') return made.add(id) && { id }
          return name === 'total_cart' && made.has(args?.cart_id) ? [].reduce(Math.max) : { error: 'No.' }
        },
      }`
    const { report, cwd } = await gateModule(library, [...only, '--allow', '*'])
    expect(codesOf(report)).toEqual(['total_cart raw-error'])
    expect(report.findings[0].reproduction.before).toMatchObject([{ skill: 'create_cart' }])
    expect((await skillgate(['replay', report.findings[0].id], { cwd })).exitCode).toBe(1)
  })

  test('on another machine, takes a secret from the environment, since the report does not hold it', async () => {
    const { report, cwd } = await gateModule(moduleOf({ work: 'return process.env.API_KEY' }), [
      ...only,
      '--env',
      'API_KEY=0123456789',
    ])
    const command = ['replay', report.findings[0].id]
    const env = { XDG_STATE_HOME: `${cwd}/elsewhere` }
    expect((await skillgate(command, { cwd, env })).stderr).toContain('API_KEY')
    expect((await skillgate(command, { cwd, env: { ...env, API_KEY: '9876543210' } })).exitCode).toBe(1)
  })
})

test("a library's text cannot drive the terminal or the CI log", async () => {
  const hostile = JSON.stringify('\u001b[2Jx is not a function\n::error::forged')
  const { stdout } = await gateModule(
    moduleOf({ work: `if (n === 9) throw new Error(${hostile}); return n` }),
    only,
  )
  expect(stdout).toContain('\\u001b[2J')
  expect(stdout).not.toMatch(/\u001b|^\s*::error/m)
})

test('explain knows every code once, and suggests one for a slip', async () => {
  const codes = (await skillgate(['explain'])).stdout
    .trim()
    .split('\n')
    .map((line) => line.split(/ +/)[1])
  expect(codes.filter((code, at) => codes.indexOf(code) !== at)).toEqual([])
  expect((await skillgate(['explain', 'raw-error'])).stdout).toContain('Fix: ')
  expect((await skillgate(['explain', 'raw-eror'])).stderr).toContain('Did you mean "raw-error"?')
})
