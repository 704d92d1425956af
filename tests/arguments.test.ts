import { describe, expect, test } from 'vitest'
import { defects } from '../fixtures/planted/defects.ts'
import { lookAlikes } from '../fixtures/planted/look-alikes.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'
import { gateModule, harmless } from './support/library.ts'

const seeds = ['1', '2', '3']
const options = ['--suite', 'arguments', '--allow', '*', '--env', 'RATES_API_KEY=rk-5f1e9c0b77aa']
const gate = (file, seed, cwd?) =>
  skillgate(['run', fixture(`planted/${file}`), ...options, '--seed', seed], { cwd })

test('every planted defect is one finding, with the same id under three seeds', async () => {
  const expected = Object.entries(defects).flatMap(([name, { code }]) => (code ? `${name} ${code}` : []))
  expect(expected.length).toBeGreaterThanOrEqual(30)
  const ids = new Set()
  for (const seed of seeds) {
    const { report, exitCode, output } = await gate('defects.ts', seed)
    expect(codesOf(report), `seed ${seed}`).toEqual(expected.toSorted())
    expect(exitCode).toBe(1)
    expect(output + JSON.stringify(report)).not.toContain('rk-5f1e9c0b77aa')
    ids.add(
      String(
        report.findings
          .filter(({ severity }) => severity === 'error')
          .map(({ id }) => id)
          .sort(),
      ),
    )
  }
  expect(ids.size).toBe(1)
}, 600_000)

test.each(seeds)('healthy look-alikes raise no error under seed %s', async (seed) => {
  expect(Object.keys(lookAlikes).length).toBeGreaterThanOrEqual(20)
  const { report, exitCode } = await gate('look-alikes.ts', seed)
  expect(codesOf(report)).toEqual([])
  expect(codesOf(report, 'warning')).toContain('need_some_text undeclared-constraint')
  expect(codesOf(report, 'warning')).toContain('disown_choice undeclared-constraint')
  expect(exitCode).toBe(0)
})

const library = (
  body,
  properties = '{ text: { type: "string" }, n: { type: "integer" } }',
) => `export default {
  skills: () => [{ name: 'work', parameters: { type: 'object', properties: ${properties} }, annotations: { readOnlyHint: true, openWorldHint: false } }],
  call(name, args) {
    if (name !== 'work') return { error: 'No such skill.' }
    if (typeof args !== 'object' || !args || typeof (args.text ?? '') !== 'string' || !Number.isInteger(args.n ?? 0)) return { error: 'Bad arguments.' }
    ${body}
  },
}`
const run = (source, ...more) =>
  skillgate(['run', 'lib.mjs', '--suite', 'arguments', ...more], { cwd: project({ 'lib.mjs': source }) })

describe('a finding', () => {
  test('has the smallest input', async () => {
    const { report } = await run(library(`return new RegExp(args.text ?? '').source.length`))
    expect(report.findings).toHaveLength(1)
    expect(Object.keys(report.findings[0].input)).toEqual(['text'])
    expect(report.findings[0].input.text).toHaveLength(1)
  })

  test('says that a result is too large, and passes', async () => {
    const { report, exitCode } = await run(library(`return 'row\\n'.repeat(40000)`), '--runs', '0')
    expect(codesOf(report, 'warning')).toEqual(['work oversized-result'])
    expect(exitCode).toBe(0)
  })

  test('is raised when a name that is not declared succeeds', async () => {
    const { report } = await run(library(`return 'ok'`).replace(`name !== 'work'`, `!(name in { work: 1 })`))
    expect(codesOf(report)).toEqual(['unknown-skill-ran'])
  })

  test('names a fault that shows only when calls overlap', async () => {
    const body = `if (globalThis.busy) return undefined.lock; globalThis.busy = true; return new Promise((done) => setTimeout(() => done((globalThis.busy = false) || 'ok'), 5))`
    const { report } = await run(library(body), '--runs', '0')
    expect(codesOf(report)).toEqual(['work raw-error'])
    expect(report.findings[0].reproduction.together.length).toBeGreaterThan(1)
  })
})

test.each([
  [
    'a field that one operation needs',
    `return args.a === undefined ? { error: 'a is required' } : 'ok'`,
    ['op'],
    [],
  ],
  [
    'fields that are demanded together',
    `return args.a && args.b ? 'ok' : { error: 'a, b and flag are required' }`,
    ['flag'],
    [],
  ],
  [
    'a false that is taken for absent',
    `return args.flag ? 'ok' : { error: 'flag is required' }`,
    ['flag'],
    ['work wrongly-missing'],
  ],
])('%s', async (_, body, required, expected) => {
  const all = {
    op: { enum: ['make', 'drop'] },
    flag: { type: 'boolean' },
    a: { type: 'string' },
    b: { type: 'string' },
  }
  const skill = {
    name: 'work',
    parameters: { type: 'object', properties: all, required },
    annotations: harmless,
  }
  const source = `export default { skills: () => [${JSON.stringify(skill)}], call(_, given) { const args = given ?? {}; ${body} } }`
  const { report } = await gateModule(source, ['--suite', 'arguments', '--runs', '0', '--seed', '1'])
  expect(codesOf(report).filter((code) => code.endsWith('wrongly-missing'))).toEqual(expected)
})
