import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { project } from './support/gate.ts'
import { namesIn, opened } from './support/opened.ts'

const python = process.env.SKILLGATE_TEST_PYTHON
const open: typeof opened = (root, target, use, config) => opened(root, target, use, { python, ...config })
const declares = 'tools = [{"name": "run", "description": "Runs."}]\n'
const run = (args: unknown = {}) => ({ skill: 'run', args })
const library = (source: string) => project({ 'm.py': declares + source })

describe.each(['def', 'async def'])('%s execute', (define) => {
  test('results, exceptions, prints and exits', async () => {
    const root = library(`
import dataclasses, os, sys
Point = dataclasses.make_dataclass("Point", ["x"])
${define} execute(name, args):
    print("{noise \\ud800", end="", flush=True)
    return eval(args["code"])`)
    await open(root, 'm.py', async ({ call }) => {
      const outcomeOf = (code: string) => call(run({ code }))
      expect(await outcomeOf('Point("é\\ud800")')).toMatchObject({ kind: 'ok', value: { x: 'é\ud800' } })
      expect(await outcomeOf('{"error": "No."}')).toMatchObject({ kind: 'refused' })
      expect(await outcomeOf('1/0')).toMatchObject({ kind: 'threw', errorName: 'ZeroDivisionError' })
      expect(await outcomeOf('[float("nan")]')).toMatchObject({ flaw: { kind: 'not-finite' } })
      expect(await outcomeOf('{1}')).toMatchObject({ flaw: { kind: 'unserialisable' } })
      expect(await outcomeOf('sys.exit(4)')).toMatchObject({
        kind: 'crashed',
        text: expect.stringMatching(/code 4[^]*m\.py/),
      })
      expect(await outcomeOf('os._exit(5)')).toMatchObject({ kind: 'crashed' })
    })
  })

  test('calls that are sent at once overlap', async () => {
    const pause = define === 'def' ? 'time.sleep' : 'await asyncio.sleep'
    const root = library(`
import asyncio, time
arrived = []
${define} execute(name, args):
    arrived.append(1)
    while len(arrived) < 20:
        ${pause}(0.001)
    return "met"`)
    const outcomes = await open(root, 'm.py', ({ callAtOnce }) => callAtOnce(Array(20).fill(run())))
    expect(new Set(outcomes.map(({ text }) => text))).toEqual(new Set(['met']))
  })
})

test.each([
  [
    'keeps a SQLite connection',
    'import sqlite3\ndb = sqlite3.connect(":memory:")\ndef execute(name, args): return db.execute("select 1").fetchone()[0]',
  ],
  [
    'runs its own event loop',
    'import asyncio\ndef execute(name, args): return asyncio.run(asyncio.sleep(0, 1))',
  ],
  ['returns a coroutine', 'import asyncio\ndef execute(name, args): return asyncio.sleep(0, 1)'],
])('a synchronous library that %s works under concurrency', async (_, source) => {
  const outcomes = await open(library(source), 'm.py', ({ callAtOnce }) => callAtOnce(Array(8).fill(run())))
  expect(outcomes.map(({ text }) => text)).toEqual(Array(8).fill('1'))
})

test('every optional member works', async () => {
  const root = library(`
state = {}
def setup(): state.update(value="ready")
def reset(): state.update(value="reset")
def execute(name, args): return state["value"]
def classify(result): return "refused" if result == "down" else "ok"
async def parse(text): return {"name": "run", "arguments": {"n": int(text)}}
def parse_arguments(text, skill): return [text, skill]
def outage():
    state.update(value="down")
    return setup
bridges = {"web": lambda payload: payload, "cli": lambda payload, skill: skill}
faults = {"outage": outage}`)
  await open(root, 'm.py', async ({ send, call }) => {
    const valueOf = async (request: object) => ((await send(request as never)) as { value: unknown }).value
    expect(await valueOf({ kind: 'parse', text: '9007199254740993' })).toMatchObject({
      arguments: { n: { $bigint: '9007199254740993' } },
    })
    expect(await valueOf({ kind: 'parseArguments', text: 'a', skill: 'run' })).toEqual(['a', 'run'])
    expect(await valueOf({ kind: 'bridge', platform: 'web', payload: { a: 1 }, skill: 'run' })).toEqual({
      a: 1,
    })
    expect(await valueOf({ kind: 'bridge', platform: 'cli', payload: [], skill: 'run' })).toBe('run')
    await send({ kind: 'fault', name: 'outage', on: true })
    expect(await call(run())).toMatchObject({ kind: 'refused', text: 'down' })
    await send({ kind: 'fault', name: 'outage', on: false })
    expect(await call(run())).toMatchObject({ kind: 'ok', text: 'ready' })
    await send({ kind: 'reset' })
    expect(await call(run())).toMatchObject({ text: 'reset' })
  })
})

test('an imported parse, and a handler named reset, are no members', async () => {
  const root = project({
    'm.py':
      'from ast import parse\ntools = [{"name": "reset"}]\ndef reset(): pass\ndef execute(name, args): pass',
  })
  expect(await open(root, 'm.py', ({ abilities }) => abilities)).toMatchObject({ parse: false, reset: false })
})

test('one function is a parser', async () => {
  const root = project({ 'm.py': 'import json\nclass Reader:\n    read = staticmethod(json.loads)' })
  const outcome = await open(root, 'm.py#Reader.read', ({ send }) => send({ kind: 'parse', text: '[NaN]' }))
  expect(outcome).toMatchObject({ value: [{ $number: 'NaN' }] })
})

const execute = 'def execute(name, args): pass\n'
test.each([
  [
    'beside its siblings',
    'lib/m.py',
    { 'lib/m.py': `from shared import tools\n${execute}`, 'lib/shared.py': declares },
  ],
  [
    'in a package',
    'src/app/m.py',
    {
      'src/app/m.py': `from .shared import tools\nimport app.types\n${execute}`,
      'src/app/__init__.py': '',
      'src/app/types.py': '',
      'src/app/shared.py': declares,
    },
  ],
  [
    'in a folder with no __init__.py',
    'my-app/m.py',
    { 'my-app/m.py': `from .shared import tools\n${execute}`, 'my-app/shared.py': declares },
  ],
  ['named like a standard one', 'json.py', { 'json.py': `import json\njson.dumps\n${declares}${execute}` }],
  ['with a byte-order mark', 'm.py', { 'm.py': `\ufeff${declares}${execute}`.replaceAll('\n', '\r\n') }],
])('a module %s loads', async (_, target, files) => {
  expect(await open(project(files), target, namesIn)).toEqual(['run'])
})

test.each([
  ['x = 1\ndef f(:', /m\.py", line 2[^]*SyntaxError/],
  ['import left_out', /No module named 'left_out'\nThe interpreter is /],
  ['import sys\nsys.exit("No licence.")', /No licence/],
  ['def add(): pass\ntools = [add]\ndef execute(name, args): pass', /A plain function is no declaration/],
  [
    'def add(): pass\nTOOLS = {"add": add}\ndef execute(name, args): pass',
    /A plain function is no declaration/,
  ],
  ['import os\nport = 1', /It defines: port\.[^]*def call\(name, args\)/],
])('%j is explained', async (source, message) => {
  await expect(open(project({ 'm.py': source }), 'm.py', namesIn)).rejects.toThrow(message)
})

test.skipIf(process.env.VIRTUAL_ENV)('the nearest virtual environment runs it', async () => {
  const root = project({ 'lib/m.py': `import sys\n${declares}def execute(name, args): return sys.prefix` })
  execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: root })
  expect(await opened(root, 'lib/m.py', ({ call }) => call(run()))).toMatchObject({
    text: join(root, '.venv'),
  })
})
