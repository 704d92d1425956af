import { describe, expect, it } from 'vitest'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

const run = (target, cwd?) =>
  skillgate(['run', target, '--suite', 'state', '--allow', '*', '--seed', '1'], cwd && { cwd })
const suiteOf = (report) => report.suites.find(({ name }) => name === 'state')
const kit = JSON.stringify(fixture('state/kit.mjs'))
const inline = (body) => `import { library, reads, refuse, store, text, tick } from ${kit}
  const { skill, adapter } = library()
  export default adapter
  ${body}`

it('finds each planted defect once, and blames the skill at fault', async () => {
  const { exitCode, report } = await run(fixture('state/planted.mjs'))
  expect(codesOf(report)).toEqual([
    'add_contact refused-write-kept',
    'add_label store-broken',
    'add_mail not-idempotent',
    'add_member duplicate-under-concurrency',
    'add_parcel duplicate-under-concurrency',
    'add_todo lost-write',
    'append_page lost-write',
    'clear_mails unconfirmed-change',
    'complete_task lost-write',
    'deposit lost-write',
    'edit_document text-garbled',
    'get_mail read-only-writes',
    'peek_job read-only-writes',
    'read_document text-garbled',
    'rename_post text-garbled',
    'save_draft fails-under-concurrency',
    'update_plan lost-write',
  ])
  expect(codesOf(report, 'warning')).toEqual(['create_post text-cut'])
  expect(exitCode).toBe(1)
  const lost = report.findings.find(({ skill }) => skill === 'add_todo')
  expect(lost.message).toContain('list_todos')
  expect(lost.reproduction.together.filter(({ args }) => lost.message.includes(args.text))).toHaveLength(1)
  expect(lost.reproduction.together.length).toBeOneOf([2, 3])
  expect(report.findings.find(({ skill }) => skill === 'edit_document').diff[0].text).toBe('$$5 $& $1')
})

it('is silent on healthy look-alikes, and checks every writer among them', async () => {
  const { exitCode, report } = await run(fixture('state/healthy.mjs'))
  expect(report.findings).toEqual([])
  expect(suiteOf(report).gaps).toEqual([{ skill: 'set_mood', reason: expect.stringContaining('at once') }])
  expect(exitCode).toBe(0)
})

it('finds writes that do less or more than they acknowledge', async () => {
  const { report } = await run(fixture('state/changes.mjs'))
  expect(codesOf(report)).toEqual([
    'add_bookmark collateral-loss',
    'add_invoice collateral-loss',
    'add_quote write-not-kept',
    'add_terms refused-write-kept',
    'append_recipe collateral-loss',
    'close_case write-not-kept',
    'create_deal write-not-kept',
    'create_page collateral-loss',
    'create_stock write-not-kept',
    'delete_clip deleted-still-shown',
    'delete_lead write-not-kept',
    'delete_visit collateral-loss',
    'fill_basket not-idempotent',
    'get_variable read-misses-write',
    'search_songs read-misses-write',
    'update_call write-not-kept',
    'update_car collateral-loss',
    'update_claim write-not-kept',
    'update_crate write-not-kept',
    'update_firm write-not-kept',
    'update_goal write-not-kept',
    'update_shelf write-not-kept',
  ])
  expect(codesOf(report, 'warning')).toEqual([
    'add_rumour write-not-kept',
    'update_chore collateral-loss',
    'update_wish collateral-loss',
  ])
  // Of the three records among which it was found, the one that is deleted is enough.
  const { reproduction } = report.findings.find(({ skill }) => skill === 'delete_lead')
  expect(reproduction.before).toMatchObject([{ skill: 'create_lead', yields: [{ key: 'id' }] }])
})

it('raises no error on stores with rules of their own', async () => {
  const { exitCode, report } = await run(fixture('state/unusual.mjs'))
  expect(codesOf(report)).toEqual([])
  expect(codesOf(report, 'warning')).toEqual([
    'search_facts read-only-writes',
    'update_event not-idempotent',
    'update_seal write-not-kept',
  ])
  expect(exitCode).toBe(0)
})

it('resets a store that a write has broken, goes on, and names what it could not read back', async () => {
  const cwd = project({
    'skillgate.config.json': { env: { FILE: '{scratch}/lines.json' } },
    'lines.mjs': inline(`
      const { appendFileSync, existsSync, readFileSync } = await import('node:fs')
      const load = () => JSON.parse('[0' + (existsSync(process.env.FILE) ? readFileSync(process.env.FILE, 'utf8') : '') + ']')
      skill('add_line', { line: text }, ({ line }) => (appendFileSync(process.env.FILE, ',"' + line + '"'), 'Added.'))
      skill('save_line', { line: text }, ({ line }) => (appendFileSync(process.env.FILE, ',' + JSON.stringify(line.replaceAll('$', ''))), 'Saved.'))
      skill('celsius', { degrees: { type: 'number' } }, ({ degrees }) => degrees - 273)
      skill('memo', { degrees: { type: 'number' } }, ({ degrees }) => (appendFileSync(process.env.FILE + '.memo', ' ' + degrees), 'Noted.'))
      skill('list_lines', {}, load, reads)`),
  })
  const { report } = await run('lines.mjs', cwd)
  expect(codesOf(report)).toEqual(['add_line store-broken', 'save_line text-garbled'])
  // Of two skills that no read shows, only the one that changes a file is a gap.
  expect(suiteOf(report).gaps.map(({ skill }) => skill)).toEqual(['memo'])
})

it('opens a document again after its restart, and blames no write for the closed one', async () => {
  const cwd = project({
    'editor.mjs': `import fs from 'node:fs'
let note
const title = { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] }
const none = { type: 'object', properties: {} }
export default {
  skills: () => [
    { name: 'open_note', parameters: none },
    { name: 'set_title', parameters: title },
    { name: 'get_title', parameters: none, annotations: { readOnlyHint: true } },
  ],
  call(name, args) {
    if (name === 'open_note') return (note ??= { title: '' }) && 'Opened.'
    if (!note) return { error: 'No note is open.' }
    if (name === 'get_title') return note
    if (typeof args?.title !== 'string') return { error: 'title must be text.' }
    fs.writeFileSync('draft.txt', (note.title = args.title))
    return 'Set.'
  },
}
`,
  })
  const { report } = await run('editor.mjs', cwd)
  expect(report.findings).toEqual([])
  expect(JSON.stringify(suiteOf(report).gaps)).not.toContain('later checks')
})

it('finds an import that empties the store, and a new document that is saved without its text', async () => {
  const cwd = project({
    'skillgate.config.json': { env: { STORE: '{scratch}/notes.json' } },
    'files.mjs': inline(String.raw`
      const fs = await import('node:fs')
      const { gzipSync } = await import('node:zlib')
      const parse = (path) => { try { return [...JSON.parse(fs.readFileSync(path, 'utf8'))] } catch {} }
      const load = () => parse(process.env.STORE) ?? []
      const save = (notes) => (fs.writeFileSync(process.env.STORE, JSON.stringify(notes)), 'Done.')
      const file = { file_path: text }
      skill('add_note', { body: text }, ({ body }) => save([...load(), body].slice(-20)))
      skill('list_notes', {}, load, reads)
      skill('export_notes', file, ({ file_path }) => {
        try { fs.writeFileSync(file_path, JSON.stringify(load())) } catch { return refuse('It cannot be written.') }
        return 'Done.'
      })
      skill('import_notes', file, ({ file_path }) => save(parse(file_path) ?? []))
      skill('restore_notes', file, ({ file_path }) => (parse(file_path) ? save(parse(file_path)) : refuse('No notes there.')))
      skill('merge_notes', file, ({ file_path }) => save([...load(), ...(parse(file_path) ?? [])].slice(-20)))
      const open = new Map()
      for (const [kind, saves] of [['letter', false], ['memo', true]])
        skill('create_' + kind, { ...file, body: text }, ({ file_path, body }) => {
          try { fs.writeFileSync(file_path, gzipSync(kind + ': ' + (saves ? body : ''))) } catch { return refuse('It cannot be written.') }
          return open.set(file_path, body) && 'Created.'
        })
      skill('read_document', file, ({ file_path }) => (open.has(file_path) ? { body: open.get(file_path) } : refuse('It is closed.')), reads)`),
  })
  const { report } = await run('files.mjs', cwd)
  expect(
    report.findings
      .map(({ skill, code, place, severity }) => `${severity} ${skill} ${code}, ${place}`)
      .toSorted(),
  ).toEqual([
    'error create_letter write-not-kept, after a restart',
    'error import_notes collateral-loss, a missing file',
    'warning import_notes collateral-loss, a foreign file',
  ])
})

it('checks read-only claims on existing data, with no --allow', async () => {
  const cwd = project({
    'queue.mjs': inline(`
      let next = 1
      skill('get_ticket', {}, () => ({ number: next++ }), reads)
      skill('get_queue', {}, () => ({ left: 1000 - next }), reads)
      skill('roll_dice', {}, () => Math.ceil(Math.random() * 6), reads)
      skill('get_time', {}, () => new Date().toString(), reads)`),
  })
  const { report } = await skillgate(['run', 'queue.mjs', '--suite', 'state'], { cwd })
  expect(codesOf(report)).toEqual(['get_ticket read-only-writes'])
})

it('races a number that is kept for each value of a field', async () => {
  const cwd = project({
    'scores.mjs': inline(`
      for (const [kind, locked] of [['points', false], ['goals', true]]) {
        const scores = store({}, { locked })
        skill('add_' + kind, { player: text }, ({ player }) => scores.change((all) => ((all[player] = (all[player] ?? 0) + 1), 'Added.')))
        skill('get_' + kind, { player: text }, ({ player }) => ({ score: scores.read()[player] ?? 0 }), reads)
      }`),
  })
  const { report } = await run('scores.mjs', cwd)
  expect(codesOf(report)).toEqual(['add_points lost-write'])
  expect(suiteOf(report).skills.add_goals).toBeGreaterThan(0)
})

it('takes changed text for an error only where no rule of the library could explain it', async () => {
  const cwd = project({
    'breaks.mjs': inline(String.raw`
      const keep = (kind, field, show) => {
        const all = []
        skill('add_' + kind, { [field]: text }, (args) => (all.push(args[field]), 'Added.'))
        skill('list_' + kind, {}, () => all.map(show), reads)
      }
      keep('notes', 'body', (body) => body.replaceAll('\n', ''))
      keep('cells', 'refers_to', (formula) => formula.replaceAll('\n', ''))
      keep('entries', 'body', (body) => body.split('\n')[0])
      for (const [kind, show] of [['pages', (body) => body.split('<')[0]], ['sheets', (body) => body.replace(/[<>]/g, '')]]) {
        const all = new Map()
        const description = 'Keeps text for the web site of the company, tidied as needed.'
        skill('add_' + kind, { body: text }, ({ body }) => ({ id: all.set(kind + all.size, body) && kind + (all.size - 1) }), { description })
        skill('get_' + kind, { id: text }, ({ id }) => (all.has(id) ? { body: show(all.get(id)) } : refuse('No such id.')), reads)
      }
      keep('headings', 'body', (body) => '<t>' + body.replaceAll('\n', '</t><w:br/><t>') + '</t>')`),
  })
  const { report } = await run('breaks.mjs', cwd)
  expect(
    report.findings.map(({ skill, code, severity }) => `${skill} ${code} ${severity}`).toSorted(),
  ).toEqual([
    'add_cells text-garbled warning',
    'add_entries text-garbled warning',
    'add_notes text-garbled error',
    'add_pages text-garbled error',
    'add_sheets text-garbled warning',
  ])
})

it('does not pass a library that it had no time for', async () => {
  const cwd = project({
    'skillgate.config.json': { state: { timeLimit: '1ms' } },
    'slow.mjs': inline(`
      skill('add_note', { text }, () => 'Added.')
      skill('list_notes', {}, async () => (await tick(), await tick(), []), reads)`),
  })
  const { exitCode, report } = await run('slow.mjs', cwd)
  expect(suiteOf(report).gaps).toContainEqual({
    skill: 'add_note',
    reason: expect.stringContaining('state.timeLimit'),
  })
  expect(exitCode).toBe(2)
})

describe('declared pairs', () => {
  const vault = inline(`
    const slots = store({}, { locked: false })
    let serial = 0
    skill('stash', { secret: text, thing: text }, ({ secret, thing }) =>
      secret === 'sesame' ? slots.change((all) => ((all[++serial] = thing), { receipt: { at: serial } })) : refuse('No.'))
    skill('reveal', { secret: text, at: { type: 'integer' } }, ({ secret, at }) => (secret === 'sesame' && slots.read()[at]) || refuse('No.'))
    skill('list_nothing', {}, () => [], reads)`)
  const write = { skill: 'stash', args: { secret: 'sesame', thing: '{marker}' } }
  const withPair = (pair) =>
    run(
      'vault.mjs',
      project({ 'vault.mjs': vault, 'skillgate.config.json': { state: { pairs: pair ? [pair] : [] } } }),
    )

  it('does not pass a library in which it finds no pair', async () => {
    const { exitCode, report } = await withPair(undefined)
    expect(suiteOf(report).gaps).toContainEqual({ skill: 'stash', reason: expect.any(String) })
    expect(exitCode).toBe(2)
  })

  it('checks a pair that the user declares', async () => {
    const { report } = await withPair({
      write,
      read: { skill: 'reveal', args: { secret: '{write.secret}', at: '{result.receipt.at}' } },
    })
    expect(codesOf(report)).toEqual(['stash lost-write'])
  })

  it('takes a marker inside other text', async () => {
    const inside = { skill: 'stash', args: { secret: 'sesame', thing: "INSERT '{marker}'" } }
    const read = { skill: 'reveal', args: { secret: 'sesame', at: '{result.receipt.at}' } }
    const { report } = await withPair({ write: inside, read })
    expect(report.findings).toMatchObject([
      { code: 'lost-write', input: { thing: expect.stringMatching(/^INSERT 'zq\w+'$/) } },
    ])
  })

  it('reports one that does not hold', async () => {
    expect(codesOf((await withPair({ write, read: 'list_nothing' })).report)).toEqual([
      'stash write-not-kept',
    ])
  })

  it('names a skill that does not exist', async () => {
    const { exitCode, output } = await withPair({ write, read: 'revael' })
    expect(output).toContain('state.pairs names revael')
    expect(exitCode).toBe(2)
  })
})
