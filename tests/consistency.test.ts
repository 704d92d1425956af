import { describe, expect, test } from 'vitest'
import { codesOf, fixture, skillgate } from './support/gate.ts'
import { gapsOf, gate } from './support/platforms.ts'

const findingOf = (report, skill) => report.findings.find((finding) => finding.skill === skill)

describe('bridges', () => {
  const run = (seed) =>
    skillgate(['run', fixture('platforms/bridges.ts'), '--suite', 'consistency', '--seed', seed])

  test('finds each defect once, with the smallest input, and passes healthy habits', async () => {
    const { exitCode, report } = await run('1')
    const found = report.findings.map(({ skill, place, code, input }) => [skill, [place, code, input]])
    expect(found).toHaveLength(25)
    expect(Object.fromEntries(found)).toEqual({
      numbers_as_text: ['cli', 'bridge-changes-argument', { value: 0 }],
      numbers_cut: ['cli', 'bridge-changes-argument', { value: 1.5 }],
      false_as_true: ['cli', 'bridge-changes-argument', { value: false }],
      ids_rounded: ['cli', 'bridge-changes-argument', { value: expect.stringMatching(/^\d{17,19}$/) }],
      cut_at_equals: ['cli', 'bridge-changes-argument', { value: '=' }],
      zero_dropped: ['discord', 'bridge-drops-argument', { value: 0 }],
      empty_dropped: ['discord', 'bridge-drops-argument', { value: '' }],
      list_as_text: ['discord', 'bridge-changes-argument', { value: [] }],
      needs_options: ['discord', 'bridge-refuses-valid', {}],
      spaces_mangled: ['slack', 'bridge-changes-argument', { value: '  ' }],
      cjk_mangled: ['slack', 'bridge-changes-argument', { value: expect.stringMatching(/^[^ -~]$/u) }],
      width_folded: ['slack', 'bridge-changes-argument', { value: expect.stringMatching(/^[^ -~]$/u) }],
      quotes_stripped: ['cli', 'bridge-changes-argument', { value: expect.stringMatching(/^".*"$/) }],
      zone_lost: ['web', 'bridge-changes-argument', { value: '2031-05-17T09:30:00+05:30' }],
      absent_as_nan: ['web', 'bridge-invents-argument', {}],
      other_default: ['web', 'bridge-invents-argument', {}],
      home_expanded: ['cli', 'bridge-changes-argument', { value: expect.stringMatching(/^~/) }],
      long_text_cut: ['web', 'bridge-changes-argument', { value: expect.stringMatching(/^.{4001}/) }],
      case_folded: ['slack', 'bridge-changes-argument', { value: expect.stringMatching(/^[A-Z]$/) }],
      needs_guild: ['discord', 'bridge-refuses-valid', {}],
      own_default: ['web', 'bridge-invents-argument', {}],
      read_own_default: ['web', 'bridge-invents-argument', {}],
      read_absent_as_false: ['web', 'bridge-invents-argument', {}],
      default_dropped: ['web', 'bridge-drops-argument', { value: false }],
      clamps: ['web', 'bridge-hides-invalid', { value: 101 }],
    })
    expect(findingOf(report, 'cut_at_equals').message).toBe(
      'The cli bridge turns "=" in "value" into "": it is cut at "=".',
    )
    expect(codesOf(report, 'warning')).toEqual([
      'clamps bridge-hides-invalid',
      'default_dropped bridge-drops-argument',
      'needs_guild bridge-refuses-valid',
      'own_default bridge-invents-argument',
    ])
    expect(exitCode).toBe(1)
    expect((await run('2')).report.findings.map(({ id }) => id)).toEqual(report.findings.map(({ id }) => id))
  })

  test("takes a library's own encoders, and says which bridge it cannot check", async () => {
    const library = `
      const read = (text) => Object.fromEntries(new URLSearchParams(text))
      export default {
        skills: () => [{ name: 'note', parameters: { type: 'object', properties: { text: { type: 'string' } } } }],
        call() {},
        bridges: { slack: ({ text }) => read(text), sms: (text) => read(text.toLowerCase()), fax: read },
      }`
    const config = `
      const query = ({ args }) => String(new URLSearchParams(args))
      const cannotCarry = (skill, { text = '' }) => (text.isWellFormed() ? undefined : 'half a character')
      export default {
        target: 'lib.mjs',
        platforms: { slack: { encode: (call) => ({ command: '/note', text: query(call) }), cannotCarry } },
        customPlatforms: [{ name: 'sms', encode: query, cannotCarry }],
      }`
    const { report } = await gate('consistency', config, { 'lib.mjs': library })
    expect(report.findings.map(({ place, code }) => `${place} ${code}`)).toEqual([
      'sms bridge-changes-argument',
    ])
    expect(gapsOf(report)).toContain('the "fax" bridge')
  })
})

/** Each skill takes `text` and `n`. `slots` is the process's own store, and SLOTS a folder that processes share. */
const library = (names, adapter = '') => `
  import fs from 'node:fs'
  const startedAt = new Date().toISOString()
  const instance = 'i1' + Math.random().toString(36).slice(2)
  const slots = new Set()
  let counter = 0
  const echo = (args) => ({ status: 'ok', data: args })
  const handlers = {
    clock: (args) => ({ ...args, second: Math.floor(Date.now() / 1000) % 60 }),
    numbered: (args) => 'Ticket ' + ++counter + '-' + process.pid + ' for ' + args.text + '.' + Math.random(),
    stamped: (args) => ({ ...args, startedAt, id: crypto.randomUUID() }),
    own_pid: (args) => ({ ...args, pid: process.pid, instance }),
    hosted: (args) => ({ ...args, host: process.argv[1] }),
    book_own: (args) => (slots.has(args.n) ? { error: 'Taken.' } : (slots.add(args.n), echo(args))),
    book_shared(args) {
      const file = process.env.SLOTS + '/slot-' + args.n
      return fs.existsSync(file) ? { error: 'Taken.' } : (fs.writeFileSync(file, ''), echo(args))
    },
  }
  const parameters = { type: 'object', properties: { text: { type: 'string' }, n: { type: 'integer', minimum: 0, maximum: 99 } }, required: ['n'] }
  export const call = (name, args) =>
    Number.isInteger(args.n) && args.n >= 0 && args.n <= 99 ? (handlers[name] ?? echo)(args) : { error: 'n is from 0 to 99.' }
  const annotations = (name) => ({ readOnlyHint: !name.startsWith('book'), openWorldHint: false })
  export const declarations = ${JSON.stringify(names)}.map((name) => ({ name, parameters, annotations: annotations(name) }))
  export default { skills: () => declarations, call, ${adapter} }`

/** A web app that changes the arguments of some skills, and the results of others. */
const webApp = (onArguments = '', onResults = '') => `
  import { createServer } from 'node:http'
  import { json } from 'node:stream/consumers'
  import { call } from './lib.mjs'
  const onArguments = { ${onArguments} }
  const onResults = { ${onResults} }
  createServer(async (request, response) => {
    const name = request.url.split('/').at(-1)
    const args = await json(request)
    const result = call(name, onArguments[name]?.(args) ?? args)
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(onResults[name]?.(result) ?? result))
  }).listen(process.env.PORT, '127.0.0.1')`

const live = {
  target: 'lib.mjs',
  allow: 'book_*',
  env: { SLOTS: '{scratch}' },
  platforms: { web: { start: ['node', 'web.mjs'] } },
}

describe('live platforms', () => {
  test('finds damaged arguments and results, and passes envelopes and parts that vary', async () => {
    const broken = ['as_text', 'zero_dropped', 'trimmed', 'crashes', 'clamped', 'stringified', 'cut_off']
    const healthy = [
      'clock',
      'numbered',
      'stamped',
      'hosted',
      'own_pid',
      'wrapped',
      'unwrapped',
      'extended',
      'worded',
    ]
    const web = webApp(
      `as_text: (args) => ({ ...args, n: String(args.n) }),
       zero_dropped: (args) => ({ ...args, text: args.text || undefined }),
       trimmed: (args) => ({ ...args, text: args.text?.trim() }),
       crashes: (args) => (args.n === 0 ? process.exit(3) : args),
       clamped: (args) => ({ ...args, n: Math.max(args.n, 0) })`,
      `stringified: (result) => result.error ?? 'Done: ' + result,
       cut_off: (result) => result.error ?? JSON.stringify(result).slice(0, -3),
       wrapped: (result) => ({ ok: true, result }),
       unwrapped: (result) => result.data,
       extended: (result) => ({ ...result, platform: 'web' }),
       worded: (result) => (result.error ? 'Sorry: ' + result.error : 'Done with ' + result.data.n + '.')`,
    )
    const config = { ...live, consistency: { ignore: 'host' } }
    const { report } = await gate('consistency', config, {
      'lib.mjs': library([...broken, ...healthy]),
      'web.mjs': web,
    })
    expect(codesOf(report)).toEqual([
      'as_text outcome-differs',
      'clamped outcome-differs',
      'crashes outcome-differs',
      'cut_off result-differs',
      'stringified result-differs',
      'trimmed result-differs',
      'zero_dropped result-differs',
    ])
    expect(codesOf(report, 'warning')).toEqual([])
    expect(findingOf(report, 'trimmed')).toMatchObject({
      place: 'web',
      message: expect.stringContaining('its spaces are changed'),
      diff: [{ label: 'a direct call' }, { label: 'web' }],
    })
    expect(gapsOf(report)).toContain('the app words its answers')
  })

  test('finds an optional argument that is dropped from a write that can be made only once', async () => {
    const web = webApp(
      'book_shared: ({ n }) => ({ n })',
      `book_own: (result) => result.error ?? 'Slot ' + result.data.n + ' is yours: ' + result.data.text`,
    )
    const files = { 'lib.mjs': library(['book_own', 'book_shared']), 'web.mjs': web }
    const { report } = await gate('consistency', { ...live, consistency: { calls: 1 } }, files)
    expect(report.findings).toMatchObject([
      { skill: 'book_shared', message: expect.stringContaining('"data.text" is missing') },
    ])
  })

  test("finds reads that get each other's data in the app alone", async () => {
    const web = webApp().replace(
      'const args = await json(request)',
      `
      const own = (globalThis[name] = await json(request))
      await new Promise((resolve) => setTimeout(resolve, 20))
      const args = name === 'shared' ? globalThis[name] : own`,
    )
    const files = { 'lib.mjs': library(['shared', 'stamped']), 'web.mjs': web }
    const { report } = await gate('consistency', { ...live, consistency: { calls: 4 } }, files)
    expect(codesOf(report)).toEqual(['shared crossed-on-platform'])
  })

  test('blames an endless loop in the app on its own skill alone', async () => {
    const files = { 'lib.mjs': library(['loops', 'sound']), 'web.mjs': webApp('loops() { for (;;); }') }
    const { report } = await gate('consistency', { ...live, timeout: '2s', consistency: { calls: 2 } }, files)
    expect(codesOf(report)).toEqual(['loops outcome-differs'])
  })

  test.for([
    ['without', ''],
    [
      'with',
      `reset: () => fs.readdirSync(process.env.SLOTS).forEach((file) => fs.rmSync(process.env.SLOTS + '/' + file))`,
    ],
  ])('compares a write that cannot be repeated, %s reset()', async ([, reset]) => {
    const lib = library(['book_own', 'book_shared'], reset)
    const shout = `(args) => ({ ...args, text: 'changed' })`
    const cases = ['book_own', 'book_shared'].map((skill) => ({ skill, args: { n: 77, text: 'Lunch' } }))
    const run = (web) => gate('consistency', { ...live, cases }, { 'lib.mjs': lib, 'web.mjs': web })
    const [sound, broken] = await Promise.all([
      run(webApp()),
      run(webApp(`book_own: ${shout}, book_shared: ${shout}`)),
    ])
    expect(sound.report.findings).toEqual([])
    expect(codesOf(broken.report)).toEqual(['book_own result-differs', 'book_shared result-differs'])
    expect(gapsOf(sound.report).includes('has no reset()')).toBe(!reset)
  })

  test('holds each step of a case to its expectation, with results passed on', async () => {
    const steps = [
      { skill: 'stamped', args: { n: 1 }, as: 'first' },
      { skill: 'numbered', args: { n: 1, text: '{{first.id}}' }, expect: { matches: '^Ticket' } },
    ]
    const files = {
      'lib.mjs': library(['stamped', 'numbered']),
      'web.mjs': webApp('', `numbered: (text) => 'Sorry.'`),
    }
    const cases = [{ steps }, { skill: 'stamped', args: { n: 1 }, expect: 'refused' }]
    const { report } = await gate('consistency', { ...live, cases, consistency: { calls: 0 } }, files)
    expect(report.findings.map(({ skill, place }) => [skill, place])).toEqual([
      ['numbered', 'web'],
      ['stamped', undefined],
    ])
  })

  test('names the web app when it stands for the direct call and all other platforms agree', async () => {
    const other = `import { call } from './lib.mjs'
      const platform = (name) => ({ name, encode: (sent) => sent, deliver: ({ skill, args }) => call(skill, args) })
      export default { ...${JSON.stringify(live)}, target: 'tools.json', customPlatforms: [platform('one'), platform('two')] }`
    const parameters = {
      type: 'object',
      properties: { text: { type: 'string' }, n: { type: 'integer', minimum: 0, maximum: 99 } },
      required: ['n'],
    }
    const { report } = await gate('consistency', other, {
      'tools.json': [{ name: 'echo', parameters, annotations: { readOnlyHint: true, openWorldHint: false } }],
      'lib.mjs': library(['echo']),
      'web.mjs': webApp(`echo: (args) => ({ ...args, text: args.text?.split('=')[0] })`),
    })
    expect(report.findings).toMatchObject([
      { place: 'web', message: expect.stringMatching(/^On web .* but on one, two it is/) },
    ])
  })
})
