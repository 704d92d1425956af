import { http, HttpResponse } from 'msw'
import { expect, test } from 'vitest'
import { runGate, type Report } from '../harness/index.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

const messages = fixture('errors/messages.ts')
const gapsOf = (report: Report) => report.suites.find(({ name }) => name === 'errors')!.gaps

test('finds each bad message once, under any seed, and passes the good ones', async () => {
  const [first, second] = await Promise.all(
    ['1', '2'].map((seed) => skillgate(['run', messages, '--suite', 'errors', '--seed', seed])),
  )
  const { report, exitCode, stdout } = first!
  expect(codesOf(report)).toEqual([
    'bad_generic error-says-nothing',
    'bad_leak error-leaks-internals',
    'bad_no_bound error-omits-rule',
    'bad_no_field error-omits-field',
    'bad_retry error-promises-retry',
    'bad_unmarked fault-reported-as-success',
    'bad_wrong_field error-blames-wrong-field',
  ])
  expect(codesOf(report, 'warning')).toEqual([])
  expect(exitCode).toBe(1)
  expect(stdout).toContain('Graded by the built-in rubric, with no model.')
  expect(gapsOf(report)).toEqual([{ reason: expect.stringContaining('"unused" was not exercised') }])
  expect(second!.report.findings.map(({ id }) => id)).toEqual(report.findings.map(({ id }) => id))

  const { id } = report.findings.find(({ skill }) => skill === 'bad_leak')!
  expect((await skillgate(['replay', id], { cwd: first!.cwd })).exitCode).toBe(1)
})

test('a lower threshold lets lesser faults pass, but not a leak', async () => {
  const report = await runGate(
    { target: messages, suites: 'errors', errors: { threshold: 2 } },
    { root: project() },
  )
  expect(codesOf(report)).toEqual([
    'bad_generic error-says-nothing',
    'bad_leak error-leaks-internals',
    'bad_unmarked fault-reported-as-success',
  ])
})

test('makes the service fail in every way', async () => {
  const upstreams = http.all('https://notes.invalid/v1/notes', () =>
    HttpResponse.json({ notes: ['milk', 'eggs'] }),
  )
  const target = fixture('errors/outages.ts')
  const report = await runGate(
    { target, suites: 'errors', allow: '*', upstreams, timeout: '6s' },
    { root: project() },
  )
  expect(codesOf(report)).toEqual([
    'bad_blames_input error-blames-input',
    'bad_blind_retry write-sent-twice',
    'bad_lost_write fault-reported-as-success',
    'bad_new_key_retry write-sent-twice',
    'bad_no_timeout fault-gets-no-answer',
    'bad_no_timeout_too fault-gets-no-answer',
    'bad_one_advice error-no-way-on',
    'bad_retry_after_lookup write-sent-twice',
    'bad_swallows fault-reported-as-success',
    'bad_zero fault-reported-as-success',
  ])
  expect(codesOf(report, 'warning')).toEqual([])
  expect(gapsOf(report)).toEqual([{ skill: 'good_cached', reason: expect.stringContaining('not exercised') }])
})

test('grades what fuzzing hit, and takes no refusal of every call for a bad message', async () => {
  const cwd = project({
    'skills.mjs': `
      const parameters = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] }
      export default {
        skills: () => ['search', 'locked'].map((name) => ({ name, description: name, parameters })),
        call(name, { text }) {
          if (name === 'locked') return { error: 'The account is suspended' }
          if (typeof text !== 'string') return { error: 'text must be a string' }
          if (text.includes("'")) throw new Error('Failed: SELECT id FROM notes WHERE body = ?')
          return 'Nothing found.'
        },
      }`,
  })
  const { report } = await skillgate(['run', 'skills.mjs', '--suite', 'errors', '--allow', '*'], { cwd })
  expect(codesOf(report)).toEqual(['search error-leaks-internals'])
  expect(gapsOf(report)).toContainEqual({
    skill: 'locked',
    reason: expect.stringContaining('no such message was graded'),
  })
})

test('a raw error that the arguments suite reports is graded, but is no second finding', async () => {
  const cwd = project({
    'skills.mjs': `
      const parameters = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] }
      export default {
        skills: () => [{ name: 'search', description: 'Searches.', parameters }],
        call: (_, args) => (typeof args?.text === 'string' ? new RegExp(args.text).test('') : { error: 'text must be a string' }),
      }`,
  })
  const run = (suites: string) =>
    skillgate(['run', 'skills.mjs', '--suite', suites, '--allow', '*', '--verbose'], { cwd })
  expect(codesOf((await run('errors')).report)).toEqual(['search error-leaks-internals'])
  const { report, stdout } = await run('arguments,errors')
  expect(codesOf(report).filter((code) => /raw|leak/.test(code))).toEqual(['search raw-error'])
  expect(stdout.match(/^ +1 +exception +search/gm)).toHaveLength(1)
})
