import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codesOf, fixture, skillgate } from './support/gate.ts'

const search = (file, ...args) =>
  skillgate(['run', fixture(`search/${file}`), '--suite', 'search', '--allow', '*', '--seed', '1', ...args])

test('finds what lies deep in the code, and answers that contradict each other', async () => {
  const { report } = await search('library.ts', '--env', 'PLANTED=1')
  expect(codesOf(report)).toEqual([
    'answer_interview raw-error',
    'clips listings-disagree',
    'get_lines raw-error',
    'get_outline raw-error',
    'get_price raw-error',
    'list_bills listings-disagree',
    'list_cards listings-disagree',
    'list_leads listings-disagree',
    'list_memos listings-disagree',
    'list_poems listings-disagree',
    'list_posts listings-disagree',
    'list_tasks listings-disagree',
    'refund_parcel raw-error',
    'return_parcel raw-error',
    'run_query listings-disagree',
    'scan_parcel raw-error',
    'trim_lines raw-error',
  ])
  const returned = report.findings.find(({ skill }) => skill === 'return_parcel')!
  expect(returned.reproduction!.before!.map(({ skill }) => skill)).toEqual([
    'register_parcel',
    'pack_parcel',
    'ship_parcel',
  ])
})

test('finds nothing in the healthy twin, where every skill succeeds', async () => {
  const { report, exitCode } = await search('library.ts')
  expect(report.findings).toEqual([])
  expect(report.skills.filter(({ succeeded }) => succeeded === 0)).toEqual([])
  expect(exitCode).toBe(0)
})

test('follows the refusals and constants of a Python library, the same way for one seed', async () => {
  const runs = [await search('ledger.py', '--trace'), await search('ledger.py', '--trace')]
  const [first, second] = runs.map(({ cwd }) =>
    readFileSync(join(cwd, 'reports/trace.jsonl'), 'utf8').replace(/"durationMs":[\d.]+/g, ''),
  )
  expect(first).toBe(second)
  const [{ report, cwd }] = runs
  expect(report.findings).toMatchObject([{ code: 'raw-error', input: { action: '结息', amount: 365 } }])
  expect(report.coverage!.branches).toEqual({ covered: 11, total: 12 })
  expect(readFileSync(join(cwd, 'reports/lcov.info'), 'utf8').match(/^DA:\d+,0$/gm)).toEqual([
    'DA:33,0',
    'DA:34,0',
  ])
})

test('reaches keys, bounds and forms that only the comparisons of Python code give away', async () => {
  const { report } = await search('tariffs.py', '--env', 'PLANTED=1')
  expect(Object.fromEntries(report.findings.map(({ skill, input }) => [skill, input]))).toMatchObject({
    price_zone: { zone: expect.stringMatching(/^\w+th-4$/) },
    price_box: { width: 209 },
    price_storage: { since: '2022-09-27' },
    price_order: { order: { carrier: expect.anything(), service: expect.anything() } },
    price_network: { scope: expect.stringMatching(/^[\d.:a-f/]+$/) },
  })
  const healthy = await search('tariffs.py')
  expect(healthy.report.findings).toEqual([])
  expect(healthy.report.skills.filter(({ succeeded }) => succeeded === 0)).toEqual([])
})
