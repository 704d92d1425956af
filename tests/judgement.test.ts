import { expect, test } from 'vitest'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

const kit = `import fs from 'node:fs'
  import { collections, flag, library, reads, refuse, text, whole } from ${JSON.stringify(fixture('state/kit.mjs'))}
  const { skill, adapter } = library()
  export default { skills: adapter.skills, call: (name, args) => known(name, args) ? adapter.call(name, args) : refuse('No such call.') }
  const known = (name, args) => args?.constructor === Object && adapter.skills().some((each) => each.name === name)\n`
const shop = `import { http, HttpResponse } from 'msw'
  export const handlers = [http.get('https://shop.example/items', () => HttpResponse.json([1, 2, 3, 4].map((n) => ({ n }))))]`
const gate = (body, suite, config = {}, command = ['run', 'lib.mjs', '--suite', suite]) =>
  skillgate([...command, '--allow', '*', '--seed', '1', '--runs', '0'], {
    cwd: project({
      'lib.mjs': kit + body,
      'skillgate.config.json': config,
      'old.txt': 'kept',
      'shop.mjs': shop,
    }),
  })

test('refusals are learnt in any form, and a skill that takes invalid input is still caught', async () => {
  const { report } = await gate(
    `const forms = {
      coded: [(n) => ({ code: 0, data: n }), (why) => ({ code: 400, msg: why })],
      wechat: [(n) => ({ errcode: 0, n }), (why) => ({ errcode: 40001, errmsg: why })],
      status: [(n) => ({ status: '成功', n }), (why) => ({ status: '失败', why })],
      prefix: [(n) => '结果是 ' + n, (why) => '输入错误：' + why],
      finnish: [(n) => 'Tulos on ' + n, () => 'Virhe: arvo ei kelpaa'],
      lax: [(n) => ({ code: 0, data: n }), () => ({ code: 0, data: 0 })],
      down: [() => ({ code: 500, msg: '数据库连接失败' }), (why) => ({ code: 400, msg: why })],
    }
    for (const [name, [yes, no]] of Object.entries(forms))
      skill('get_' + name, { n: whole }, ({ n }) => (Number.isInteger(n) && n >= 1 && n <= 100 ? yes(n) : no('n 应在 1 到 100 之间')), { ...reads, lax: true })
    skill('get_slow', { deep: flag }, ({ deep }) => (deep ? '查询失败：数据库连接超时' : '正常'), reads)
    skill('get_row', { name: text }, ({ name }) => (name.includes("'") ? refuse('错误:  语法错误 在 "zq" 或附近的') : '一行'), reads)
    const address = { ...text, pattern: '^[\\\\w.]+@[\\\\w.]+\\\\.[a-z]{2,4}$', description: '收件人' }
    skill('notify', { shoujianren: address }, (args) => (/^[\\w.]+@[\\w.]+\\.[a-z]{2,4}$/.test(args.shoujianren) ? args.a.b : refuse('格式不对')))
    skill('get_selector', { query: text }, ({ query }) => (query.includes("'") ? refuse('invalid selector: parse error: unterminated quoted string') : 'ok'), reads)
    const tags = { type: 'array', items: text }
    const each = (list, work) => (Array.isArray(list) && list.every((item) => typeof item === 'string') ? work(list) : refuse('tags must be texts'))
    skill('get_wrapped', { tags }, (args) => each(typeof args.tags === 'string' ? [args.tags] : args.tags, (list) => ({ list })), { ...reads, lax: true })
    skill('get_spelt', { tags }, (args) => each(typeof args.tags === 'string' ? [...args.tags] : args.tags, (list) => ({ list })), { ...reads, lax: true })
    skill('get_batch', { tags }, (args) => each(args.tags, ([tag = 'sample']) => (tag.startsWith('zq') && tag.length > 3 && tag.length < 9 && /^[a-z']+$/.test(tag) ? 'Error reading ' + tag + ': no such tag' : 'fine')), reads)`,
    'arguments',
  )
  expect(codesOf(report)).toEqual([
    'get_lax invalid-accepted',
    'get_row raw-error',
    'get_slow failure-as-success',
    'get_spelt invalid-accepted',
    'notify raw-error',
  ])
  expect(report.skills.find(({ name }) => name === 'get_down').succeeded).toBe(0)
})

test('arguments tells a defect from its look-alike by what it observes', async () => {
  const { report } = await gate(
    `const events = new Map()
    skill('add_event', { title: text }, ({ title }) => (events.set('EV-' + (1000 + events.size), { title }), { id: 'EV-' + (999 + events.size) }))
    const byId = (use) => ({ event_id }) => (/^EV-\\d{4}$/.test(event_id) ? use(events.get(event_id)) : refuse('event_id 格式不对'))
    skill('get_event', { event_id: text }, byId((event) => ({ length: event.title.length })), reads)
    skill('show_event', { event_id: text }, byId((event) => (event ? 'found' : refuse('没有这个日程'))), reads)
    let calls = 0
    skill('get_seldom', { n: whole }, (args) => (args.n > 100 || args.n < 1 ? refuse('n is out of range') : ++calls === 9 ? args.a.b : 'fine'), reads)
    skill('get_mean', {}, () => ({ mean: 2, hint: 'Rows with NaN are skipped' }), reads)
    skill('get_total', {}, () => 'Total: ' + 0 / 0, reads)
    skill('count_tags', { tags: text }, ({ tags }) => {
      if (tags === '[]') return 0
      throw new Error('标签 tags 不是合法的 JSON：Expecting value: line 1 column 1 (char 0)')
    }, reads)
    const rows = [1, 2, 3, 4, 5].map((n) => ({ n }))
    const switches = Object.fromEntries([...'abcdefghijklm'].map((name) => [name + '?', flag]))
    skill('list_wide', { ...switches, 'limit?': { type: 'integer' } }, () => rows, reads)`,
    'arguments',
  )
  expect(codesOf(report)).toEqual([
    'get_event raw-error',
    'get_seldom raw-error',
    'get_total corrupt-result',
    'list_wide argument-ignored',
  ])
})

test('an argument that is passed on to a service is not ignored', async () => {
  const { report } = await gate(
    `const list = (query) => async (args) => (await fetch('https://shop.example/items' + query(args))).json()
    skill('list_passed', { 'limit?': { type: 'integer' } }, list(({ limit = 9 }) => '?size=' + limit), reads)
    skill('list_dropped', { 'limit?': { type: 'integer' } }, list(() => ''), reads)`,
    'arguments',
    { upstreams: ['./shop.mjs'] },
  )
  expect(codesOf(report)).toEqual(['list_dropped argument-ignored'])
})

test.each([
  ['a short rate limit is waited out', 150, 1],
  ['a long one gives no verdict', 60_000, 2],
])('%s', async (_, windowMs, expected) => {
  const { exitCode, output } = await gate(
    `let recent = []
    skill('search', { query: text }, ({ query }) => {
      recent = recent.filter((at) => at > Date.now() - ${windowMs})
      if (recent.length >= 10) return refuse('请求过于频繁，请 ${windowMs} 毫秒后重试')
      recent.push(Date.now())
      return query.includes('😀') ? query.a.b : 'none'
    }, reads)`,
    'arguments',
  )
  expect(exitCode, output).toBe(expected)
  expect(output).toContain(expected === 1 ? 'raw-error' : 'rate limited')
})

test('state watches files, and restarts the library', async () => {
  const { report } = await gate(
    `for (const noun of ['note', 'card']) {
      const file = noun + 's.json'
      const all = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {}
      const save = () => (fs.writeFileSync(file, JSON.stringify(all)), 'Saved.')
      skill('add_' + noun, { title: text }, ({ title }) => {
        const id = noun + '_' + Math.random().toString().slice(2, 9)
        all[id] = { id, title }
        return save(), { id }
      })
      skill('get_' + noun, { id: text }, ({ id }) => all[id] ?? refuse('No such record.'), reads)
      skill('update_' + noun, { id: text, title: text }, ({ id, title }) =>
        all[id] ? ((all[id].title = title), noun === 'card' ? save() : 'Saved.') : refuse('No such record.'))
    }
    const memos = []
    skill('add_memo', { title: text }, ({ title }) => (fs.appendFileSync('calls.log', title), memos.push(title), 'Added.'))
    skill('list_memos', {}, () => (fs.appendFileSync('calls.log', 'list'), memos.slice(-40)), reads)
    skill('get_rates', {}, () => (fs.writeFileSync('rates.cache', String(Math.random())), 7), reads)
    skill('peek_old', {}, () => (fs.rmSync('old.txt', { force: true }), 'Seen.'), reads)
    for (const [name, guarded] of [['purge_drafts', false], ['purge_scans', true]])
      skill(name, { 'confirm?': { ...flag, description: '必须为 true 才会删除' } }, ({ confirm }) => {
        if (guarded && !confirm) return refuse('请先确认')
        const [first] = fs.readdirSync(name)
        return fs.rmSync(name + '/' + first), '已删除'
      }), fs.existsSync(name) || (fs.mkdirSync(name), Array.from({ length: 200 }, (_, n) => fs.writeFileSync(name + '/' + n, '')))`,
    'state',
  )
  expect(report.findings.map(({ skill, code, severity }) => `${skill} ${code} ${severity}`).sort()).toEqual([
    'peek_old read-only-writes error',
    'purge_drafts unconfirmed-change error',
    'update_note write-not-kept error',
  ])
})

test('an update that clears another field is no error, however that is worded', async () => {
  const { report } = await gate(
    `const wordings = { shop: 'Changing the land clears the region.', farm: 'A new land blanks the region.', inn: '修改国家后，地区随之作废。' }
    for (const [noun, description] of Object.entries(wordings)) {
      const { change } = collections(skill)(noun, { fields: { land: text, region: text } })
      change('update', { land: text }, (record, { land }) => Object.assign(record, { land, region: '' }), { description })
    }`,
    'state',
  )
  expect(codesOf(report)).toEqual([])
  expect(codesOf(report, 'warning').filter((found) => found.startsWith('update_'))).not.toEqual([])
})

test('a skill whose name tells nothing is a reader, unless it is seen to write', async () => {
  const { stdout } = await gate(
    `const titles = []
    skill('add_note', { title: text }, ({ title }) => (titles.push(title), 'Added.'))
    skill('overview', {}, () => titles.slice(-40))
    skill('restyle', {}, () => (fs.appendFileSync('notes.dat', 'x'), titles.slice(-40)))`,
    '',
    {},
    ['inspect', 'lib.mjs', '--json'],
  )
  expect(JSON.parse(stdout).skills[0].shownBy.map(({ value }) => value)).toEqual(['overview'])
})

test('inspect gives each fact its source, and the config corrects one', async () => {
  const { stdout } = await gate(
    `const { records, change } = collections(skill)('note')
    change('zap', {}, (record) => records.splice(records.indexOf(record), 1))
    change('poke', {}, () => {})
    skill('clock', { n: whole }, ({ n }) => (n >= 1 && n <= 100 ? { n, lot: Math.random() } : '输入错误：n 超出范围'), { ...reads, lax: true })`,
    '',
    { effects: { poke_note: 'updates' } },
    ['inspect', 'lib.mjs', '--json'],
  )
  const { skills, resources, refusals } = JSON.parse(stdout)
  expect(
    Object.fromEntries(skills.map(({ name, effect }) => [name, `${effect.value} ${effect.source}`])),
  ).toEqual({
    create_note: 'creates observed',
    list_notes: 'reads declared',
    zap_note: 'deletes observed',
    poke_note: 'updates configured',
    clock: 'reads declared',
  })
  expect(skills[2].links).toEqual([{ field: 'id', from: 'create_note', key: 'id', source: 'observed' }])
  expect(skills[4].varies).toEqual([{ value: 'lot', source: 'observed' }])
  expect(resources).toMatchObject([{ id: { value: 'id' }, readBy: [{ value: 'list_notes' }] }])
  expect(refusals).toMatchObject([{ form: 'opens with "输入错误"' }])
})

test.each(['chinese', 'paraphrase'])('healthy look-alikes raise no error in the form %s', async (form) => {
  const env = [
    '--env',
    `FIXTURE=${fixture('planted/look-alikes.ts')}`,
    '--env',
    `FORM=${form}`,
    '--env',
    'RATES_API_KEY=rk-5f1e9c0b77aa',
  ]
  const options = ['--suite', 'arguments', '--allow', '*', '--seed', '1', '--runs', '0']
  const { report, exitCode } = await skillgate(['run', fixture('wording/library.ts'), ...options, ...env])
  expect(codesOf(report)).toEqual([])
  expect(exitCode).toBe(0)
})
