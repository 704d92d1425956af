import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { x } from 'tinyexec'
import { expect, test } from 'vitest'
import { packageFile } from '../harness/system/files.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'
import { moduleOf } from './support/library.ts'

const sourceOf = (name: string) => readFileSync(fixture(`regression/${name}`), 'utf8')
const folderOf = (cwd: string) => join(cwd, 'skillgate.snapshots')
const filesIn = (cwd: string) =>
  Object.fromEntries(
    readdirSync(folderOf(cwd)).map((name) => [name, readFileSync(join(folderOf(cwd), name), 'utf8')]),
  )
const regression = (cwd: string, args: string[] = [], env = {}) =>
  skillgate(['run', '--suite', 'regression', ...args], { cwd, env })

test(
  'a snapshot passes elsewhere, names each change, and is updated where it changed',
  { timeout: 240_000 },
  async () => {
    const config = (token: string) => ({ target: 'shop.mjs', allow: '*', env: { SHOP_TOKEN: token } })
    const first = project({
      'shop.mjs': sourceOf('shop.mjs'),
      'skillgate.config.json': config('k3Jx9Qw7Lm2Zp5Rt'),
    })
    expect((await skillgate(['snapshot'], { cwd: first })).exitCode).toBe(0)
    const recorded = filesIn(first)
    expect(JSON.parse(recorded['quote.json'])).toMatchObject({ formatVersion: 1, skill: 'quote' })
    expect(JSON.stringify(recorded)).not.toMatch(/k3Jx9|skillgate-/)

    const refactored = sourceOf('shop.mjs')
      .replaceAll('price', 'gross')
      .replace('const order =', 'randomUUID(), Date.now()\n$&')
    const cwd = project({ 'shop.mjs': refactored, 'skillgate.config.json': config('Vb6Nc1Hs8Yd4Fg0W') })
    cpSync(folderOf(first), folderOf(cwd), { recursive: true })
    const elsewhere = await regression(cwd, [], { TZ: 'Asia/Shanghai' })
    expect(codesOf(elsewhere.report)).toEqual(['get_status secret-leak'])
    expect(codesOf(elsewhere.report, 'warning')).toEqual([])

    const changes = ['--env', 'CHANGES=bound,wording,field,request,bystanders,file,refusal,rename,count']
    const { report } = await regression(cwd, changes)
    expect(codesOf(report)).toEqual([
      'get_hours stopped-succeeding',
      'get_rate behaviour-changed',
      'get_status secret-leak',
      'get_street recorded-skill-gone',
      'get_ticket behaviour-changed',
      'list_orders behaviour-changed',
      'quote behaviour-changed',
      'set_banner behaviour-changed',
    ])
    expect(codesOf(report, 'warning')).toEqual([
      'get_address skill-not-recorded',
      'get_status new-field',
      'quote refusal-reworded',
    ])
    expect(
      report.findings.find(({ skill, severity }) => skill === 'quote' && severity === 'error'),
    ).toMatchObject({
      input: { quantity: 37 },
      message: expect.stringContaining('at total, was 111 and is now 101'),
      hint: expect.stringContaining('skillgate snapshot'),
      diff: [{ text: expect.stringContaining('111') }, { text: expect.stringContaining('101') }],
    })

    writeFileSync(join(cwd, 'shop.mjs'), sourceOf('shop.mjs'))
    await skillgate(['snapshot', '--env', 'CHANGES=build'], { cwd })
    expect(filesIn(cwd)).toEqual({
      ...recorded,
      '.uncovered.json': expect.any(String),
      'get_status.json': recorded['get_status.json'].replaceAll('"b1"', '"b2"'),
    })

    writeFileSync(
      join(cwd, 'skillgate.config.json'),
      JSON.stringify({ ...config(''), env: {}, regression: { ignore: ['key', '/b\\d$/'] } }),
    )
    writeFileSync(
      join(cwd, 'shop.mjs'),
      sourceOf('shop.mjs').replace('const price =', 'if (process.env.SALE) return 0\n$&'),
    )
    const ignoring = await regression(cwd)
    expect([ignoring.report.findings, ignoring.exitCode]).toEqual([[], 0])
    expect(ignoring.report.suites.flatMap(({ gaps }) => gaps)).toEqual([
      { reason: expect.stringMatching(/^new code .* shop.mjs:\d+$/) },
    ])
  },
)

test('a start, a damaged store, resources, prompts, declarations and the layout of JSON are compared', async () => {
  const cwd = project({
    'memo.mjs': sourceOf('memo.mjs'),
    'skillgate.config.json': {
      target: { command: ['node', 'memo.mjs'] },
      allow: '*',
      env: { DATA: '{scratch}' },
    },
  })
  await skillgate(['snapshot'], { cwd })
  const messagesWith = async (changes: string) =>
    (await regression(cwd, ['--env', `CHANGES=${changes}`])).report.findings
      .map(({ message }) => message)
      .join('\n')
  expect(JSON.stringify(filesIn(cwd))).toContain('Reopened notes')
  // Its raw errors are in the snapshot, so they are no change.
  expect(await messagesWith('explicit')).toBe('')
  expect(await messagesWith('load')).toMatch(/in resource.* after a restart the answer was "\w/)
  expect(await messagesWith('damage')).toContain('on a damaged store it ended as refused and now ends as ok')
  expect(await messagesWith('unsaved')).toContain(
    'with a folder in the place of its store it ended as refused',
  )
  expect(await messagesWith('store')).toContain('was "one line" and is now "indent 1"')
  expect(await messagesWith('title')).toContain('in resources() ')
  const messages = await messagesWith('resource,layout')
  expect(messages).toContain('in resources() ')
  expect(messages).toContain('was "indent 2" and is now "indent 4"')
  const others = await messagesWith('template,prompt,hint,default,limit')
  expect(others).toContain('in resource(memo://note/{number}) ')
  expect(others).toMatch(/in prompt\(review\) .* was "Review the notes. Spare nothing."/)
  expect(others).toMatch(
    /in declaration\(add_note\) .* idempotentHint, was false and is now true, with 2 more/,
  )
})

test('records that differ in one field, and figures far from zero, show what plain calls do not', async () => {
  const cwd = project({
    'links.mjs': sourceOf('links.mjs'),
    'skillgate.config.json': { target: 'links.mjs', allow: '*', seed: 1 },
  })
  await skillgate(['snapshot'], { cwd })
  const changed = async (changes: string) =>
    (await regression(cwd, ['--env', `CHANGES=${changes}`])).report.findings.map(({ message }) => message)
  expect(await changed('')).toEqual([])
  expect(await changed('add')).toContainEqual(expect.stringContaining('after add_link'))
  expect(await changed('delete,weeks')).toEqual(
    expect.arrayContaining([
      expect.stringContaining('after delete_link'),
      expect.stringContaining('at weeks'),
    ]),
  )
})

test('a record goes through each state, the figure in a text is varied, and a write spoils no read', async () => {
  const cwd = project({
    'board.mjs': sourceOf('board.mjs'),
    'skillgate.config.json': { target: 'board.mjs', allow: '*', seed: 1, env: { DATA: '{scratch}' } },
  })
  await skillgate(['snapshot'], { cwd })
  expect(JSON.stringify(filesIn(cwd))).not.toContain('varies')
  const { report } = await regression(cwd, ['--env', 'CHANGES=done,least'])
  expect(report.findings.map(({ skill }) => skill).sort()).toEqual(['get_estimate', 'get_progress'])
})

test("Python's clock is held still, so a date that is worked out from today is compared", async () => {
  const cwd = project({
    'diary.py': sourceOf('diary.py'),
    'skillgate.config.json': { target: 'diary.py', allow: '*', env: { DATA: '{scratch}' } },
  })
  await skillgate(['snapshot'], { cwd })
  expect(JSON.stringify(filesIn(cwd))).not.toContain(new Date().toISOString().slice(0, 10))
  // Without the writer, what was read after it cannot be compared.
  const { report } = await regression(cwd, ['--env', 'CHANGED=1', '--skip', 'xie_riji'], {
    TZ: 'America/Adak',
  })
  expect(report.findings).toMatchObject([
    { skill: 'jiezhi', message: expect.stringContaining('was "2025-05-21" and is now "2025-05-22"') },
  ])
})

test("--against compares with a git ref, on the new version's inputs too, and in a workspace", async () => {
  const library = (more = {}) =>
    moduleOf(
      { double: 'return { n: twice(n) }', same: 'return { n }', ...more },
      "import { twice } from 'sums'",
    )
  const cwd = project({
    'lib.mjs': library(),
    'sums/index.js': 'exports.twice = (n) => 2 * n',
    '.gitignore': 'reports\nnode_modules',
  })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync('../sums', join(cwd, 'node_modules/sums'))
  for (const words of [['init'], ['add', '.'], ['commit', '-m', 'Release']])
    await x('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', ...words], {
      throwOnError: true,
      nodeOptions: { cwd },
    })
  writeFileSync(join(cwd, 'sums/index.js'), 'exports.twice = (n) => (n === 6 ? 0 : n + n)')
  writeFileSync(join(cwd, 'lib.mjs'), library({ added: 'return { n }' }))
  const { report } = await regression(cwd, ['lib.mjs', '--against', 'HEAD'])
  expect(report.findings).toMatchObject(
    [
      { skill: 'double', code: 'behaviour-changed', input: { n: 6 } },
      { skill: 'added', code: 'skill-not-recorded' },
    ].toReversed(),
  )
  const unknown = await regression(cwd, ['lib.mjs', '--against', 'v9'])
  expect([unknown.exitCode, unknown.output]).toEqual([2, expect.stringContaining('--against is "v9"')])
})

test("Vitest's -u records a parser, whose next change is found", async () => {
  const parser = (clean: string) => `export function parse(text) { return JSON.parse(${clean}) }`
  const cwd = project({
    'parse.mjs': parser("text.replace(/^```\\w*|```$/g, '')"),
    'gate.test.js': `import { describeGate } from ${JSON.stringify(packageFile('dist/harness/vitest/index.js'))}
      describeGate({ target: 'parse.mjs#parse', suites: ['regression'] })`,
  })
  const updated = await x(process.execPath, [packageFile('node_modules/vitest/vitest.mjs'), 'run', '-u'], {
    nodeOptions: { cwd },
  })
  expect(updated.exitCode, updated.stdout + updated.stderr).toBe(0)
  writeFileSync(join(cwd, 'parse.mjs'), parser('text'))
  const { report } = await regression(cwd, ['parse.mjs#parse'])
  expect(report.findings).toContainEqual(
    expect.objectContaining({ code: 'stopped-succeeding', input: { text: expect.stringContaining('```') } }),
  )
})

test('an invariant is checked on every call, shrunk and replayed', async () => {
  const cwd = project({
    'lib.mjs': moduleOf(
      {
        halve: 'return { half: n > 6 ? n : n / 2 }',
        put: { annotations: {}, body: 'return { count: ++count }' },
      },
      'let count = 0',
    ),
    'skillgate.config.mjs': `export default { target: 'lib.mjs', allow: '*', suites: ['arguments'], invariants: [
      { name: 'halves', skill: 'halve', check: ({ args, result }) => result.half * 2 === args.n },
      { name: 'is small', skill: 'halve', check: ({ result }) => result.half < 10 },
      { name: 'holds two', skill: 'put', check: ({ result }) => result.count <= 2 || 'It holds ' + result.count + '.' },
    ] }`,
  })
  const { report } = await skillgate(['run'], { cwd })
  const broken = report.findings
    .filter(({ code }) => code === 'invariant-broken')
    .sort((a, b) => a.skill.localeCompare(b.skill))
  expect(broken).toMatchObject([
    { place: 'halves', input: { n: 7 } },
    {
      place: 'holds two',
      message: expect.stringContaining('It holds 3.'),
      reproduction: { before: [{}, {}] },
    },
  ])
  expect((await skillgate(['replay', broken[1].id], { cwd })).exitCode).toBe(1)
})
