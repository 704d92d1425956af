import { expect, test } from 'vitest'
import { declare, object, text } from '../fixtures/contract/declarations.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

const contract = ['--suite', 'contract']

function gate(skills: object[], ...options: string[]) {
  const cwd = project({
    'library.mjs': `export default { skills: () => ${JSON.stringify(skills)}, call() {} }`,
  })
  return skillgate(['run', 'library.mjs', ...contract, ...options], { cwd })
}

test('each planted defect is one finding', async () => {
  const { exitCode, report, output } = await skillgate([
    'run',
    fixture('contract/broken.ts'),
    ...contract,
    '--verbose',
  ])
  expect(exitCode).toBe(1)
  expect(codesOf(report)).toEqual([
    'bad_output invalid-schema',
    'bad_reference invalid-schema',
    'bad_type invalid-schema',
    'either_field provider-rejects-schema',
    'list_root root-not-object',
    'no_items provider-rejects-schema',
    'not_strict provider-rejects-schema',
    'quoted_choices impossible-field',
    'renamed required-undeclared',
    'renamed_inside required-undeclared',
    'swapped_bounds impossible-field',
    'twin duplicate-name',
    'union_root root-not-object',
    'with space provider-rejects-name',
    `${'x'.repeat(65)} provider-rejects-name`,
  ])
  expect(codesOf(report, 'warning')).toEqual([
    'bad_default example-breaks-schema',
    'bad_example example-breaks-schema',
    'bare_fields undescribed-fields',
    'delete_account unguarded-destructive',
    'dotted.name provider-rejects-name',
    'find_a similar-descriptions',
    'get_order vague-description',
    'kensaku_a similar-descriptions',
    'loose_time missing-format',
    'mixed-naming',
    'old_tuple provider-rejects-schema',
    'placeholder vague-description',
    'silent missing-description',
    'slow slow-pattern',
  ])
  expect(output).toContain('Did you mean "city_name"?')
  expect(output).toContain('OpenAI and Anthropic refuse "oneOf" at the root')
  expect(output).toMatch(/cost about [\d,]+ tokens/)
})

test('healthy look-alikes raise nothing', async () => {
  const { exitCode, report } = await skillgate([
    'run',
    fixture('contract/healthy.ts'),
    ...contract,
    '--strict',
  ])
  expect(report.findings).toEqual([])
  expect(report.suites.find(({ name }) => name === 'contract')).toMatchObject({ status: 'passed', cases: 21 })
  expect(exitCode).toBe(0)
})

test('naming a provider turns its doubts into errors, and leaves the others out', async () => {
  const many = Array.from({ length: 128 }, (_, at) => declare(`skill${at}`, object()))
  const skills = [...many, declare('files.read', object())]
  const doubts = ['files.read provider-rejects-name', 'provider-limit']
  const byDefault = await gate(skills)
  expect([codesOf(byDefault.report), codesOf(byDefault.report, 'warning')]).toEqual([[], doubts])
  expect(codesOf((await gate(skills, '--provider', 'OpenAI')).report)).toEqual(doubts)
  expect((await gate(skills, '--provider', 'gemini')).report.findings).toEqual([])
})

test('an unknown provider is a mistake in the config', async () => {
  const { exitCode, output } = await gate([declare('ping', object())], '--provider', 'opnai')
  expect(exitCode).toBe(2)
  expect(output).toContain('anthropic-strict')
})

test('a schema past a limit is not checked, and is not called invalid', async () => {
  const deep = Array.from({ length: 150 }).reduce<Record<string, unknown>>((inner) => object({ inner }), text)
  const { report } = await gate([declare('deep', deep), declare('flat', object())])
  expect(report.findings).toEqual([])
  expect(report.suites.flatMap(({ gaps }) => gaps)).toEqual([
    { skill: 'deep', reason: expect.stringContaining('200 keys deep') },
  ])
})
