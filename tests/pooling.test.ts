import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

const fields = ['title', 'body', 'author', 'topic']
const library = (handlers) => `
const handlers = { ${Object.entries(handlers).map(([name, body]) => `${name}(args) { ${body} }`)} }
const fields = ${JSON.stringify(fields)}
const properties = Object.fromEntries(fields.map((name) => [name, { type: 'string' }]))
export default {
  skills: () => Object.keys(handlers).map((name) => ({
    name,
    parameters: { type: 'object', properties, required: fields },
    annotations: { readOnlyHint: true, openWorldHint: false },
  })),
  call(name, args) {
    if (!Object.hasOwn(handlers, name)) return { error: 'No such skill.' }
    if (fields.some((field) => typeof args?.[field] !== 'string')) return { error: 'Give four texts.' }
    // Too slow to get every input alone.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.8)
    return handlers[name](args)
  },
}`

async function gate(source, ...more) {
  const cwd = project({ 'lib.mjs': source })
  const options = ['--suite', 'arguments', '--seed', '1', '--trace', '--allow', '*', '--workers', '1']
  const { report } = await skillgate(['run', 'lib.mjs', ...options, ...more], { cwd })
  const trace = readFileSync(join(cwd, 'reports/trace.jsonl'), 'utf8').trim().split('\n')
  return { report, calls: trace.map((line) => JSON.parse(line)) }
}

test('a slow skill gets far fewer calls, and the same findings', async () => {
  const source = library({
    healthy: `return 'Done.'`,
    compile: `return new RegExp(args.topic.replace(/[\\\\+]/g, '')) && 'Done.'`,
    evaluate: `return args.author.replace(/\\{\\{(\\d+)\\+(\\d+)\\}\\}/, (_, a, b) => +a + +b)`,
    // The refusal of one text must not hide what another does.
    guarded: `if (args.body.includes('"')) return { error: 'Quotes are not allowed.' }
      return args.body.includes('%zz') ? decodeURIComponent(args.body) : 'Done.'`,
    empty: `return args.title === '' ? { error: 'Give a title.' } : args.topic.match(/./s)[0].toWellFormed()`,
  })
  const [pooled, whole] = [await gate(source), await gate(source, '--runs', '101')]
  const expected = ['compile raw-error', 'empty raw-error', 'evaluate input-evaluated', 'guarded raw-error']
  expect(codesOf(pooled.report)).toEqual(expected)
  const ids = ({ report }) => report.findings.map(({ id }) => id).sort()
  expect(ids(pooled)).toEqual(ids(whole))
  const healthy = ({ calls }) => calls.filter(({ skill }) => skill === 'healthy').length
  expect(healthy(pooled)).toBeLessThan(healthy(whole) / 2)
})

test('after a write has closed its record, the other inputs go to a new one', async () => {
  const source = `
const notes = new Map()
const text = { type: 'string' }
export default {
  skills: () => [
    { name: 'create_note', parameters: { type: 'object', properties: {} } },
    {
      name: 'update_note',
      parameters: {
        type: 'object',
        properties: { note_id: text, isFinal: { type: 'boolean' }, rank: { type: 'integer' }, size: { type: 'integer' } },
        required: ['note_id'],
      },
    },
  ],
  call(name, args) {
    if (typeof args !== 'object' || !args || Array.isArray(args)) return { error: 'Give an object.' }
    if (name === 'create_note') return { note_id: notes.set('note-' + (1000 + notes.size), {}) && 'note-' + (999 + notes.size) }
    if (name !== 'update_note') return { error: 'No such skill.' }
    const { note_id, isFinal = false, rank = 1, size = 1 } = args
    if (typeof isFinal !== 'boolean' || ![rank, size].every(Number.isInteger)) return { error: 'Wrong type.' }
    const note = notes.get(note_id)
    if (!note) return { error: 'No such note.' }
    if (note.isFinal) return { error: 'That note is final.' }
    note.isFinal = isFinal
    return { slots: size === -1 ? new Array(size).length : 1 }
  },
}`
  const { report } = await gate(source, '--runs', '0')
  expect(codesOf(report)).toEqual(['update_note raw-error'])
})
