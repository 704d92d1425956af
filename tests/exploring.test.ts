import { describe, expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

/** Skills as `name: [fields, handler, { optional, ...keywords }]`. None is annotated, so each may write. */
const library = (skills) => `
import { Ajv } from 'ajv'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
const ajv = new Ajv(), text = { type: 'string' }, no = (error) => ({ error })
${skills}
const schemaOf = (fields, { optional, ...rest } = {}) =>
  ({ type: 'object', properties: { ...fields, ...optional }, required: Object.keys(fields), ...rest })
export const tools = Object.entries(skills).map(([name, [fields, , more]]) => ({ name, parameters: schemaOf(fields, more) }))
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

  test('through the session that a loader opens, and a column of what it loaded', async () => {
    const { unreached } = await gate(`
      const sessions = new Map()
      const skills = {
        load_csv: [{ content: text }, ({ content }) => {
          const session_id = crypto.randomUUID()
          sessions.set(session_id, content.split('\\n')[0].split(','))
          return { success: true, session_id }
        }],
        sum_column: [{ session_id: text, column: text }, ({ session_id, column }) =>
          sessions.get(session_id)?.includes(column) ? 6 : no('Nothing to add up.')],
      }`)
    expect(unreached).toEqual([])
  })

  test('by doing what its refusals ask for', async () => {
    const { unreached } = await gate(`
      const pages = new Map(), number = { type: 'integer', default: 0 }
      const onPage = (work) => (args) => (pages.has(args.page_id) ? work(args, pages.get(args.page_id)) : no('Unknown page.'))
      const skills = {
        create_page: [{}, () => {
          const page_id = crypto.randomUUID()
          pages.set(page_id, [])
          return { page_id }
        }],
        add_line: [{ page_id: text }, onPage((_, lines) => lines.push('', ''))],
        quote: [{ page_id: text }, onPage(({ first_line, last_line }, lines) => {
          if (!first_line || !last_line) return no('Give heading, or first_line and last_line.')
          if (lines.length === 0) return no('The page has no lines.')
          return first_line === 1 && last_line === 1 ? 'quoted' : no('That is out of range.')
        }), { optional: { heading: text, first_line: number, last_line: number } }],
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
    save_draft: [{}, () => ({ folder_id: 'inbox-2041' })],
    delete_folder: [{ folder_id: text }, ({ folder_id }) => (folder_id === 'inbox-2041' ? process.exit(9) : no('No such folder.'))],
    archive_project: [{ project: text }, ({ project }) => (project === 'payroll' ? process.exit(9) : no('No such project.'))],
  }`)
  expect(codesOf(report)).toEqual([])
  expect(report.skills.find(({ name }) => name === 'pin_note').succeeded).toBeGreaterThan(0)
})

test('a writing skill gets no session, example or offered value that may reach existing data', async () => {
  const { report } = await gate(`
    const unless = (isHarmful, answer) => (isHarmful ? process.exit(9) : answer)
    const skills = {
      load_session: [{ name: text }, () => ({ session_id: 'their-session-7' })],
      close_session: [{ session_id: text }, ({ session_id }) => unless(session_id === 'their-session-7', no('Unknown.'))],
      delete_user: [{ name: text }, ({ name }) => unless(name === 'alice', no('Unknown.')), { examples: [{ name: 'alice' }] }],
      apply: [{ change: text }, ({ change }) => unless(change === 'DROP TABLE users', no('Give one such as "DROP TABLE users".'))],
    }`)
  expect(codesOf(report)).toEqual([])
})

test('a reproduction lists only the calls that made what its input refers to', async () => {
  const { report } = await gate(`
    const names = new Set()
    const skills = {
      create_node: [{ name: text, type: text }, ({ name }) => names.add(name).size],
      create_edge: [{ source: text, type: text }, ({ source }) => (names.has(source) ? 'linked' : no('Unknown node.'))],
      delete_edge: [{ source: text, type: text }, ({ source, type }) =>
        !names.has(source) ? no('Unknown node.') : type.includes('\\\\') ? undefined.edge : 'deleted'],
    }`)
  const { reproduction } = report.findings.find(({ code }) => code === 'raw-error')
  expect(reproduction.before.length).toBeLessThan(4)
})

test("the id of a new record's author goes to no skill that deletes", async () => {
  const { report } = await gate(
    `
    const notes = [], author = { id: '0b1f6a52-7c1e-4f0a-9d43-5a2e8c7b6d10' }
    const skills = {
      add_note: [{ body: text }, ({ body }) => ({ author, note_id: notes.push(body) })],
      list_notes: [{}, () => notes],
      delete_user: [{ id: text }, ({ id }) => (id === author.id ? process.exit(9) : no('No such user.'))],
    }`,
    '--suite',
    'state',
  )
  expect(report.suites.find(({ name }) => name === 'state').status).toBe('passed')
  expect(codesOf(report)).toEqual([])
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
