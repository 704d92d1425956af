import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { http, HttpResponse } from 'msw'
import { expect, test } from 'vitest'
import { runGate, type Config } from '../harness/index.ts'
import { baseUrl, calls, fakeModel } from './support/fake-model.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

// `protocol` needs an MCP server, so tests/interop runs it on Python.
const source = readFileSync(fixture('adapters/python/notes.py'), 'utf8')

async function gate(config: Config, root = project({ 'notes.py': source })) {
  const report = await runGate(
    { target: 'notes.py', allow: 'add_note', seed: 1, runs: 5, ...config },
    { root },
  )
  expect(report.problems).toEqual([])
  return report
}

test('the default suites find their defects in a Python library, with its upstream mocked', async () => {
  const upstreams = http.get('https://rates.invalid/today', () => HttpResponse.json({ rate: 1.1 }))
  const report = await gate({ upstreams })
  expect(codesOf(report)).toEqual([
    'add_note bridge-changes-argument',
    'add_note lost-write',
    'get_rate error-says-nothing',
    'valid-text-damaged',
  ])
})

test('the network guard keeps it from an upstream that is not mocked', async () => {
  const { skills } = await gate({ suites: 'arguments' })
  expect(skills.find(({ name }) => name === 'get_rate')?.notCalled).toContain('rates.invalid')
})

test('load reads its memory', async () => {
  const load = { duration: '4s', users: 10, p95: '9s' }
  const report = await gate({ suites: 'load', skip: ['get_rate', 'add_note', 'list_notes'], load })
  expect(codesOf(report)).toEqual(['get_motto memory-leak'])
})

test('selection offers its skills to a model', async () => {
  fakeModel(() => calls('get_motto', {}))
  const selection = { prompts: { prompt: 'What is the rate?', skill: 'get_rate' } }
  const report = await gate({ suites: 'selection', judge: { model: 'm', baseUrl }, selection })
  expect(codesOf(report)).toEqual(['selection-below-threshold'])
})

test('drift sees its contract change', async () => {
  const cwd = project({ 'notes.py': source })
  await skillgate(['lock', 'notes.py'], { cwd })
  writeFileSync(join(cwd, 'notes.py'), source.replace('"maxLength": 200', '"maxLength": 20'))
  expect(codesOf(await gate({ suites: 'drift' }, cwd))).toEqual([expect.stringMatching(/^add_note /)])
})

test('rollback sees a revert that does nothing', async () => {
  const root = project({ 'notes.py': source, 'new.py': source.replace('Make haste slowly', 'Hurry') })
  const rollback = { deploy: ['cp', 'new.py', 'notes.py'], revert: ['true'], recoverWithin: '2s' }
  expect((await gate({ suites: 'rollback', skip: 'get_rate', rollback }, root)).verdict).toBe('fail')
})
