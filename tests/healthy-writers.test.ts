import { expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

/** Two stores in one JSON file. With LOSSY, an update is acknowledged and dropped. */
const library = `
import fs from 'node:fs'
const file = process.env.FILE
const load = () => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : { next: 3, notes: { 1: 'First', 2: 'Second' } })
const [id, title] = [{ type: 'integer', minimum: 1, maximum: 99999, description: 'The note' }, { type: 'string', description: 'Its title' }]
const skill = (name, properties, readOnlyHint = false) => ({
  name, description: name.replace('_', 's a ') + '.', annotations: { readOnlyHint, openWorldHint: false },
  parameters: { type: 'object', properties, required: Object.keys(properties) },
})
const skills = [skill('create_note', { title }), skill('update_note', { id, title }), skill('delete_note', { id }), skill('get_note', { id }, true)]
export default {
  skills: () => skills,
  call(name, args) {
    const fields = skills.find((one) => one.name === name)?.parameters.required
    if (!fields) return { error: 'There is no such skill.' }
    if (fields.includes('id') && !(Number.isSafeInteger(args?.id) && args.id > 0 && args.id < 1e5)) return { error: 'id must be an integer from 1 to 99999.' }
    if (fields.includes('title') && typeof args?.title !== 'string') return { error: 'title must be a string.' }
    const data = load()
    const at = name === 'create_note' ? data.next++ : args.id
    if (name !== 'create_note' && !(at in data.notes)) return { error: 'No note has the id ' + at + '. Create one with create_note.' }
    if (name === 'get_note') return { id: at, title: data.notes[at] }
    if (name === 'delete_note') delete data.notes[at]
    else if (!(process.env.LOSSY && name === 'update_note')) data.notes[at] = args.title
    fs.writeFileSync(file, JSON.stringify(data))
    return { id: at }
  },
}`

const cases = [
  {
    steps: [
      { skill: 'create_note', args: { title: 'Brief' }, as: 'made' },
      { skill: 'delete_note', args: { id: '{{made.id}}' } },
    ],
  },
  { skill: 'update_note', args: { id: 1, title: 'Renamed' } },
  { skill: 'get_note', args: { id: 2 } },
]

const gate = (env) =>
  skillgate(['run', 'lib.mjs', '--allow', '*', '--suite', 'arguments,state', '--runs', '0', '--seed', '1'], {
    cwd: project({
      'lib.mjs': library,
      'skillgate.config.json': { cases, env: { FILE: '{scratch}/notes.json', ...env } },
    }),
  })

test('cases that create and delete a record, or update one and read another, blame no skill', async () => {
  const { report, output } = await gate({})
  expect(report.findings, output).toEqual([])
})

test('beside those cases, an update that is dropped is still found', async () => {
  expect(codesOf((await gate({ LOSSY: 1 })).report)).toEqual([expect.stringMatching(/^update_note /)])
})
