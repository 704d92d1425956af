import { readFileSync } from 'node:fs'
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

  test('through an id at the head of a long answer, a path that a writer chose, and Chinese names', async () => {
    const { unreached } = await gate(`
      const made = { project: new Set(), task: new Set(), deck: new Set(), order: new Set() }
      const make = (kind, id = crypto.randomUUID()) => (made[kind].add(id), id)
      const use = (kind, id) => (made[kind].has(id) ? 'Done.' : no('No such ' + kind + '.'))
      const skills = {
        create_project: [{ name: text }, () => 'Created (ID: ' + make('project') + ')'],
        create_task: [{ projectId: text }, ({ projectId }) =>
          made.project.has(projectId) ? 'Created (ID: ' + make('task') + ')' + '\\nStatus: pending, with no tags'.repeat(20) : no('No such project.')],
        update_task: [{ id: text }, ({ id }) => use('task', id)],
        create_docx: [{ title: text }, () => ({ path: '/out/docs/' + crypto.randomUUID() + '.docx' })],
        create_pptx: [{ title: text }, () => 'Saved to ' + make('deck', '/out/docs/' + crypto.randomUUID() + '.pptx')],
        read_pptx: [{ input_file: text }, ({ input_file }) => use('deck', input_file)],
        创建订单: [{ 商品名称: text }, () => ({ 编号: make('order'), 状态: '待支付' })],
        取消订单: [{ 订单号: text }, ({ 订单号 }) => use('order', 订单号)],
      }`)
    expect(unreached).toEqual([])
  })

  test('after a call that hands it nothing, and with the extension that a refusal offers', async () => {
    const { unreached, report } = await gate(`
      let book
      const skills = {
        add_entry: [{}, () => (book ? 'Added.' : no('请先打开账本。'))],
        sum_entries: [{ deep: { type: 'boolean' } }, ({ deep }) => (book ? (deep ? book.a.b : 0) : no('Call use_book first.'))],
        use_book: [{ book_path: text }, ({ book_path }) => (book_path.endsWith('.yml') ? (book = 'Ready.') : no('Use one of: yml, toml'))],
        use_notebook: [{ path: text }, ({ path }) => (path.endsWith('.ipynb') ? 'Ready.' : no('It must point to a .ipynb file.'))],
      }`)
    expect(unreached).toEqual([])
    const { reproduction } = report.findings.find(({ code }) => code === 'raw-error')
    expect(reproduction.before.map(({ skill }) => skill)).toEqual(['use_book'])
  })

  test('in the folder that its record was made in, even where that is optional', async () => {
    const { unreached } = await gate(`
      const made = new Set(), add = (dir, id = crypto.randomUUID()) => (made.add(dir + id), { id })
      const within = (key, work) => (args) => (made.has(args.work_dir + args[key]) ? work(args) : no('Not here.'))
      const skills = {
        create_project: [{ work_dir: text }, ({ work_dir }) => add(work_dir)],
        create_task: [{ work_dir: text, project_id: text }, within('project_id', ({ work_dir }) => add(work_dir))],
        close_task: [{ id: text }, within('id', () => 'Closed.'), { optional: { work_dir: text } }],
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

test('a writing skill gets a record that the run made, or else one that a read shows', async () => {
  const { report, unreached } = await gate(`
    const seats = new Set()
    const skills = {
      book_seat: [{}, () => ({ seat_id: 400 + seats.add(401 + seats.size).size })],
      free_seat: [{ seat_id: { type: 'integer' } }, ({ seat_id }) => (seats.has(seat_id) ? undefined.row : no('No such seat.'))],
      list_rooms: [{}, () => [{ room_id: 'r-2041' }]],
      lock_room: [{ room_id: text }, ({ room_id }) => (room_id === 'r-2041' ? 'locked' : no('No such room.'))],
    }`)
  expect(codesOf(report)).toEqual(['free_seat raw-error'])
  expect(unreached).toEqual(['free_seat'])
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

test('a bare file name is tried when a path is refused, in whatever words', async () => {
  const skills = `const skills = {
    ping: [{}, () => 'pong'],
    save_page: [{ fileName: text }, ({ fileName }) => (/^[\\w.-]+$/.test(fileName) ? 'saved' : no('Ei kelpaa.'))],
  }`
  expect((await gate(skills)).unreached).toEqual([])
})

test('a failure that is marked as a success does not count as one', async () => {
  const { unreached } = await gate(
    `const skills = { ping: [{}, () => 'pong'], sync: [{}, () => 'Error: offline'] }`,
  )
  expect(unreached).toEqual(['sync'])
})

test('a later suite replays what the first one learnt, with the ids of its own instance', async () => {
  const cwd = project({
    'lib.mjs': library(`
      const notes = new Set()
      const skills = {
        add_note: [{ title: text }, () => ({ id: [...notes.add(crypto.randomUUID())].at(-1) })],
        delete_note: [{ id: text }, ({ id }) => (notes.delete(id) ? 'Deleted.' : no('No such note.'))],
        open_vault: [{ code: text, id: text }, () => no('That is not the code.')],
      }`),
  })
  const callsInErrors = async (suites) => {
    await skillgate(
      ['run', 'lib.mjs', '--suite', suites, '--allow', '*', '--runs', '0', '--seed', '1', '--trace'],
      { cwd },
    )
    const calls = readFileSync(`${cwd}/reports/trace.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    return calls.filter(({ suite }) => suite === 'errors')
  }
  const [alone, later] = [await callsInErrors('errors'), await callsInErrors('arguments,errors')]
  const ordinaryGuesses = (calls) => calls.filter((call) => /not the code/.test(JSON.stringify(call))).length
  expect(later.some((call) => JSON.stringify(call).includes('Deleted.'))).toBe(true)
  expect(ordinaryGuesses(alone)).toBeGreaterThan(10)
  expect(ordinaryGuesses(later)).toBeLessThan(5)
})
