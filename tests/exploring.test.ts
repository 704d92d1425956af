import { describe, expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

/** Skills as `name: [fields, handler]`. None is annotated, so each may write. */
const library = (skills) => `
import { Ajv } from 'ajv'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
const ajv = new Ajv(), text = { type: 'string' }, no = (error) => ({ error })
${skills}
const schemaOf = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
export const tools = Object.entries(skills).map(([name, [fields]]) => ({ name, parameters: schemaOf(fields) }))
export function execute(name, args) {
  const tool = tools.find((known) => known.name === name)
  if (!tool) return no('No such skill.')
  return ajv.validate(tool.parameters, args) ? skills[name][1](args) : no(ajv.errorsText())
}`

async function gate(skills, ...flags) {
  const options = ['--suite', 'arguments', '--allow', '*', '--runs', '10', ...flags]
  const { report } = await skillgate(['run', 'lib.mjs', ...options], {
    cwd: project({ 'lib.mjs': library(skills) }),
  })
  return {
    report,
    unreached: report.skills.filter(({ succeeded }) => succeeded === 0).map(({ name }) => name),
  }
}

describe('with no cases, a skill is reached', () => {
  test('through a parent and its child, a change of state, an id in prose and a listed value', async () => {
    const { unreached } = await gate(`
      const plans = new Map(), contacts = new Set()
      let serial = 0
      const withStep = (work) => ({ planId, stepId }) => {
        const step = plans.get(planId)
        return step?.id === stepId ? work(step) : no('No such step in this plan.')
      }
      const both = { planId: text, stepId: text }, units = ['km', 'mi']
      const skills = {
        create_plan: [{ title: text }, ({ title }) => {
          const step = { id: 'step-' + ++serial, title }
          plans.set('plan-' + serial, step)
          return { planId: 'plan-' + serial, steps: [step] }
        }],
        approve_step: [both, withStep((step) => (step.done ? 'approved' : no('It is not done.')))],
        finish_step: [both, withStep((step) => (step.done = true))],
        add_contact: [{ name: text }, ({ name }) => {
          const id = 'fe' + (0x100000 + ++serial).toString(16)
          contacts.add(id)
          return 'Saved ' + name + ' as [' + id + ']'
        }],
        call_contact: [{ contact: text }, ({ contact }) => (contacts.has(contact) ? 'Ringing' : no('Unknown.'))],
        convert: [{ from: text, to: text }, ({ from, to }) =>
          units.includes(from) && units.includes(to) ? 1 : no('Supported units: km, mi')],
        subscribe: [{ email: text }, ({ email }) => (/@\\w+\\.(?!invalid)\\w+$/.test(email) ? 'ok' : no('Not an address.'))],
      }`)
    expect(unreached).toEqual([])
  })

  test('past "does not exist" in a success, in a file that another skill made', async () => {
    const { report } = await gate(`
      const inDeck = (work) => ({ path }) =>
        existsSync(path) && readFileSync(path, 'utf8').startsWith('DECK') ? work(path) : 'The deck does not exist'
      const write = (path, content) => { try { writeFileSync(path, content); return 'Saved' } catch { return no('Not saved.') } }
      const skills = {
        create_deck: [{ path: text }, ({ path }) => write(path, 'DECK')],
        add_slide: [{ path: text }, inDeck((path) => write(path, 'DECK slide'))],
        colour_slide: [{ path: text }, inDeck((path) => (readFileSync(path, 'utf8').includes('slide') ? undefined.colour : no('No slide.')))],
      }`)
    expect(codesOf(report)).toContain('colour_slide raw-error')
  })
})

describe('a writing skill whose ids are all small', () => {
  const seats = (makers) => `
    const seats = new Set([1, 2, 3])
    const skills = {
      ${makers}
      free_seat: [{ seat_id: { type: 'integer', minimum: 1, maximum: 500 } }, ({ seat_id }) =>
        seat_id <= 3 ? process.exit(9) : seats.has(seat_id) ? 'free' : no('No such seat.')],
    }`

  test('gets those that the run made, and no other', async () => {
    const { report, unreached } = await gate(
      seats(`book_seat: [{}, () => ({ seat_id: seats.add(seats.size + 1).size })],`),
    )
    expect(unreached).toEqual([])
    expect(codesOf(report)).toEqual([])
  })

  test('is checked though it fails on all of them', async () => {
    const skills = seats(`book_seat: [{}, () => ({ seat_id: seats.add(seats.size + 1).size })],`)
    const { report } = await gate(skills.replace(`? 'free'`, '? undefined.row'))
    expect(codesOf(report)).toEqual(['free_seat raw-error'])
  })

  test('is not called when nothing makes one', async () => {
    const { report } = await gate(seats(`ping: [{}, () => 'pong'],`))
    expect(report.skills.find(({ name }) => name === 'free_seat').calls).toBe(0)
  })
})

test("what a new record says of its surroundings is not taken for a thing of the run's", async () => {
  const { report } = await gate(`const skills = {
    create_note: [{ title: text }, ({ title }) => ({ note: 4001, title, project: 'payroll' })],
    pin_note: [{ note_id: { type: 'integer' } }, ({ note_id }) => (note_id === 4001 ? 'pinned' : no('No such note.'))],
    archive_project: [{ project: text }, ({ project }) => (project === 'payroll' ? process.exit(9) : no('No such project.'))],
  }`)
  expect(codesOf(report)).toEqual([])
  expect(report.skills.find(({ name }) => name === 'pin_note').succeeded).toBeGreaterThan(0)
})

test('a bare file name goes only to a library that keeps its data in {scratch}', async () => {
  const skills = `const skills = {
    ping: [{}, () => 'pong'],
    save_page: [{ fileName: text }, ({ fileName }) => (/^[\\w.-]+$/.test(fileName) ? 'saved' : no('Give a name with no folder.'))],
  }`
  expect((await gate(skills)).unreached).toEqual(['save_page'])
  expect((await gate(skills, '--env', 'PAGES={scratch}')).unreached).toEqual([])
})

test('a failure that is marked as a success does not count as one', async () => {
  const { unreached } = await gate(
    `const skills = { ping: [{}, () => 'pong'], sync: [{}, () => 'Error: offline'] }`,
  )
  expect(unreached).toEqual(['sync'])
})
