import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { x } from 'tinyexec'
import { describe, expect, test, vi } from 'vitest'
import type { Report } from '../harness/core/report.ts'
import { bin, codesOf, project, skillgate } from './support/gate.ts'
import { notesLibrary, webApp } from './support/releases.ts'

const sh = (script: string) => ['sh', '-c', script]
const [oldVersion, newVersion] = [notesLibrary(), notesLibrary({ greeting: 'Hi' })]
const appFiles = { 'web.mjs': webApp, 'web-lib.mjs': oldVersion }
const commands = {
  deploy: sh('cp new.mjs lib.mjs'),
  revert: sh('cp old.mjs lib.mjs; touch reverted marks/reverted'),
}

function release(rollback: object = {}, files: object = {}, config: object = {}) {
  return project({
    'marks/.keep': '',
    'lib.mjs': oldVersion,
    'old.mjs': oldVersion,
    'new.mjs': newVersion,
    'skillgate.config.json': {
      target: 'lib.mjs',
      allow: '*',
      env: { DATA: '{scratch}/data.json' },
      rollback: { ...commands, ...rollback },
      ...config,
    },
    ...files,
  })
}

const marks = (cwd: string) => join(cwd, 'marks')
const suiteOf = (report: Report) => report.suites.find(({ name }) => name === 'rollback')!
const notesOf = (report: Report) =>
  suiteOf(report)
    .exhibits.flatMap((exhibit) => (exhibit.kind === 'note' ? exhibit.text : []))
    .join('\n')

async function drill(cwd: string) {
  // What the commands write is thrown away with the library's files, but for this folder.
  const run = await skillgate(['run', '--suite', 'rollback', '--disposable', marks(cwd)], { cwd })
  return {
    ...run,
    suite: suiteOf(run.report),
    notes: notesOf(run.report),
    reverted: existsSync(join(cwd, 'marks/reverted')),
  }
}

/** Much of a drill is waiting, so those of a table run side by side. */
async function drillEach<const Row extends readonly unknown[]>(
  rows: Row[],
  check: (...row: Row) => Promise<void>,
) {
  await Promise.all(rows.map((row) => check(...row)))
}

describe('a rollback that works', () => {
  test('passes, and shows what changed, how long it took and what was left running', async () => {
    const { report, exitCode, suite, notes } = await drill(release())
    expect(report.findings).toEqual([])
    expect(suite.gaps).toEqual([])
    expect(suite.exhibits.find((exhibit) => exhibit.kind === 'table')?.rows.map(([what]) => what)).toEqual([
      'the answer of greet, at greeting',
      'the file lib.mjs',
    ])
    expect(suite.exhibits.find((exhibit) => exhibit.kind === 'timeline')?.events.every(({ ok }) => ok)).toBe(
      true,
    )
    expect(notes).toMatch(
      /was back [\d.]+ s after .* of \d+ calls? failed.\nThe old version was left running/,
    )
    expect(exitCode).toBe(0)
  })

  test('is proved by a declaration alone, which a revert must then undo', async () => {
    const described = `import { existsSync as isThere } from 'node:fs'\n${oldVersion.replace('description: name', `description: name + (isThere('released') ? ' anew' : '')`)}`
    const drillWith = (revert: string) =>
      drill(release({ deploy: sh('touch released'), revert: sh(revert) }, { 'lib.mjs': described }))
    const [undone, left] = await Promise.all([drillWith('rm released'), drillWith('true')])
    expect([undone.exitCode, codesOf(left.report)]).toEqual([0, ['revert-did-nothing']])
  })

  test('is proved by the code when no answer shows the change', async () => {
    const { exitCode, reverted } = await drill(release({}, { 'new.mjs': `${oldVersion}\n// Faster.` }))
    expect([exitCode, reverted]).toEqual([0, true])
  })

  test('is not blamed for a field, a value or a skill that only the new version has', async () => {
    const next = notesLibrary({ greeting: 'Hi', tags: true, sizes: ['small', 'huge'], sweeps: true })
    const { report, exitCode } = await drill(release({}, { 'new.mjs': next }))
    expect([report.findings, exitCode]).toEqual([[], 0])
  })

  test('is not blamed for data that any restart loses', async () => {
    const forgets = { extra: `writeFileSync(process.env.DATA, '[]')` }
    const [old, next] = [notesLibrary(forgets), notesLibrary({ ...forgets, greeting: 'Hi' })]
    const { report, suite } = await drill(release({}, { 'lib.mjs': old, 'old.mjs': old, 'new.mjs': next }))
    expect(report.findings).toEqual([])
    expect(suite.gaps).toEqual([
      { skill: 'add_note', reason: expect.stringContaining('does not outlive a restart') },
    ])
  })
})

test.each([
  ['does not start', 'throw new Error("no licence")'],
  ['hangs in every call', newVersion.replace('call(name, args) {', '$& return new Promise(() => {});')],
])('a new version that %s is reverted, but proves too little to pass', async (_, next) => {
  const { report, exitCode, reverted } = await drill(release({}, { 'new.mjs': next }, { timeout: '1s' }))
  expect(report.findings).toMatchObject([{ code: 'new-version-broken', severity: 'warning' }])
  expect([exitCode, reverted]).toEqual([2, true])
})

test('the search for pairs keeps to its time', async () => {
  const { suite } = await drill(release({ deploy: ['true'] }, {}, { state: { timeLimit: 1e-3 } }))
  expect(suite.gaps).toContainEqual({
    skill: 'add_note',
    reason: expect.stringContaining('no time was left'),
  })
})

describe('a rollback that fails has its cause named', () => {
  const version = (options: object) => ({ 'new.mjs': notesLibrary({ greeting: 'Hi', ...options }) })
  test('whether the revert or the data is at fault', () =>
    drillEach(
      [
        [
          'does nothing',
          { revert: ['true'] },
          {},
          'revert-did-nothing',
          /new version is still running: greet .* "Hello, .* "Hi, /,
        ],
        [
          'hangs',
          { revert: ['sleep', '60'], recoverWithin: '1s' },
          {},
          'revert-hung',
          /after 1 s. The new version was left/,
        ],
        [
          'exits with an error',
          { revert: sh('cp old.mjs lib.mjs; exit 3') },
          {},
          'revert-failed',
          /code 3. The old version was left/,
        ],
        [
          'goes to another version',
          { revert: sh('sed s/Hello/Hey/ old.mjs > lib.mjs') },
          {},
          'revert-incomplete',
          /is "Hey, /,
        ],
        [
          'finds the data migrated',
          {},
          version({ format: 2, migrates: true }),
          'add_note data-lost-in-rollback',
          /wrote before or after the deploy/,
        ],
        [
          'finds new data in a new form',
          {},
          version({ format: 2 }),
          'add_note data-lost-in-rollback',
          /wrote after the deploy/,
        ],
        [
          'finds figures in another unit',
          {},
          version({ unit: 1000 }),
          'data-lost-in-rollback',
          /at notes\[\].length, was/,
        ],
        [
          'meets a value that only the new version takes',
          {},
          version({ sizes: ['small', 'fatal'] }),
          'add_note data-lost-in-rollback',
          /list_notes cannot read/,
        ],
      ],
      async (name, rollback, files, finding, message) => {
        const { report, exitCode } = await drill(release(rollback, files))
        expect.soft([codesOf(report), exitCode], name).toEqual([[finding], 1])
        expect.soft(report.findings[0]?.message, name).toMatch(message)
      },
    ))

  test('it finds the data of a case migrated, though no write may be generated', async () => {
    const cases = [{ skill: 'add_note', args: { text: 'Buy milk' } }]
    const { report } = await drill(release({}, version({ format: 2, migrates: true }), { allow: [], cases }))
    expect(codesOf(report)).toEqual(['add_note data-lost-in-rollback'])
  })

  test('the old version can no longer write, which a taken name hides from the replay', async () => {
    const old = oldVersion.replace(
      'const notes = load()',
      `$&
      if (notes.some((note) => note.text === args.text)) return { error: 'That note exists.' }
      if (existsSync('reverted')) return { error: 'NOT NULL constraint failed: notes.owner' }`,
    )
    const files = { 'lib.mjs': old, 'old.mjs': old, 'new.mjs': old.replace('Hello', 'Hi') }
    const { report } = await drill(release({}, files))
    expect(codesOf(report)).toEqual(['add_note revert-incomplete'])
  })

  test('the old version is slow to start', async () => {
    const slow = notesLibrary({
      extra: `if (existsSync('reverted')) await new Promise((done) => setTimeout(done, 3100))`,
    })
    const { report } = await drill(
      release({ recoverWithin: '3s', successRate: 0.99 }, { 'lib.mjs': slow, 'old.mjs': slow }),
    )
    expect(codesOf(report)).toEqual(['revert-drops-calls', 'slow-recovery'])
  })

  test('it misses a platform', async () => {
    const platforms = { web: { start: ['node', 'web.mjs', 'web-lib.mjs'] } }
    const { report, notes } = await drill(
      release({ deploy: sh('cp new.mjs lib.mjs; cp new.mjs web-lib.mjs') }, appFiles, { platforms }),
    )
    expect(report.findings).toMatchObject([{ code: 'revert-missed-platform', place: 'web' }])
    expect(notes).toContain('The new version was left running on web, and the old one elsewhere.')
  })
})

const servedApp = {
  services: {
    app: {
      command: ['node', 'web.mjs', 'web-lib.mjs'],
      env: { PORT: '{port:app}', WATCH: '1' },
      ready: { url: 'http://127.0.0.1:{port:app}/get_status' },
    },
  },
  platforms: { web: { url: 'http://127.0.0.1:{port:app}/{skill}' } },
}

test('a deploy behind a URL is reverted though no answer shows it', async () => {
  const { exitCode, reverted, suite } = await drill(
    release({ deploy: ['true'], recoverWithin: '2s' }, appFiles, servedApp),
  )
  expect(suite.reason).toContain('the revert was run, but nothing shows which version came back')
  expect([exitCode, reverted]).toEqual([2, true])
})

test('an app that skillgate does not start is waited for', async () => {
  const later = (from: string) =>
    sh(`cp ${from} lib.mjs; (sleep 1; cp ${from} next.mjs; mv next.mjs web-lib.mjs) >/dev/null 2>&1 &`)
  const rollback = { deploy: sh('cp new.mjs lib.mjs; cp new.mjs web-lib.mjs'), revert: later('old.mjs') }
  const { report, notes } = await drill(release({ ...rollback, successRate: 0.8 }, appFiles, servedApp))
  expect(report.findings).toEqual([])
  expect(Number(/was back ([\d.]+) s/.exec(notes)?.[1])).toBeGreaterThan(0.5)
})

describe('the revert runs when the deploy may have changed something, and only then', () => {
  test('a deploy that changes nothing, fails or hangs', () =>
    drillEach(
      [
        ['changes nothing', { deploy: sh('date > deploy.log') }, false, /changed nothing/],
        ['cannot be started', { deploy: ['no-such-program'] }, false, /was not found/],
        [
          'fails half way',
          { deploy: sh('cp new.mjs lib.mjs; echo disk full; exit 1') },
          true,
          /code 1:\ndisk full/,
        ],
        ['hangs', { deploy: ['sleep', '60'], deployTimeout: '200ms' }, true, /deploy hung/],
      ],
      async (name, rollback, reverts, reason) => {
        const { exitCode, suite, reverted, notes } = await drill(release(rollback))
        expect.soft(suite.reason, name).toMatch(reason)
        expect.soft(notes, name).toContain('The old version was left running.')
        expect.soft([exitCode, reverted], name).toEqual([2, reverts])
      },
    ))

  test('a deploy that is interrupted', async () => {
    const cwd = release({ deploy: sh('cp new.mjs lib.mjs; touch marks/deployed; sleep 60') })
    const run = x(process.execPath, [bin, 'run', '--suite', 'rollback', '--disposable', marks(cwd)], {
      nodeOptions: { cwd },
    })
    await vi.waitUntil(() => existsSync(join(cwd, 'marks/deployed')), { timeout: 120_000 })
    run.kill('SIGINT')
    expect((await run).exitCode).toBe(2)
    expect(existsSync(join(cwd, 'marks/reverted'))).toBe(true)
    expect(notesOf(JSON.parse(readFileSync(join(cwd, 'reports/report.json'), 'utf8')))).toContain(
      'The old version was left running.',
    )
  })
})

describe('from a git ref', () => {
  async function repository(uncommitted: string, from = 'HEAD', env = {}) {
    const config = { target: 'lib.mjs', allow: '*', env, rollback: { from } }
    const top = project({
      'skills/lib.mjs': `import 'zod'\n${oldVersion}`,
      'skills/skillgate.config.json': config,
      'skills/marks/.keep': '',
      '.gitignore': 'reports',
    })
    const git = async (...words: string[]) =>
      (
        await x('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', ...words], {
          throwOnError: true,
          nodeOptions: { cwd: top },
        })
      ).stdout
    for (const words of [['init'], ['add', '.'], ['commit', '-m', 'Release']]) await git(...words)
    writeFileSync(join(top, 'skills/lib.mjs'), `export { default } from './untracked.mjs'`)
    writeFileSync(join(top, 'skills/untracked.mjs'), uncommitted)
    return { cwd: join(top, 'skills'), status: () => git('status', '--porcelain') }
  }

  test('goes to the uncommitted files and back, and leaves them as they are', async () => {
    const { cwd, status } = await repository(newVersion)
    const before = await status()
    const { report, exitCode, suite } = await drill(cwd)
    expect([report.findings, suite.gaps, exitCode]).toEqual([[], [], 0])
    expect(await status()).toBe(before)
  })

  test('finds a migration of data that lies beside the code', async () => {
    const { report } = await drill((await repository(notesLibrary({ format: 2, migrates: true }))).cwd)
    expect(codesOf(report)).toEqual(['add_note data-lost-in-rollback'])
  })

  test('starts the old version on an empty store', async () => {
    const extra = `if (!existsSync(process.env.DATA)) writeFileSync(process.env.DATA, '{"format":2}')`
    const { cwd } = await repository(notesLibrary({ greeting: 'Hi', extra }), 'HEAD', {
      DATA: '{scratch}/data.json',
    })
    const { report, suite } = await drill(cwd)
    expect([report.findings, suite.gaps]).toEqual([[], []])
  })

  test('names a ref that does not exist', async () => {
    const { exitCode, suite } = await drill((await repository(newVersion, 'v9')).cwd)
    expect([exitCode, suite.reason]).toEqual([2, expect.stringContaining('rollback.from is "v9"')])
  })
})

test('commands and a ref together are refused', async () => {
  const { exitCode, output } = await skillgate(['run'], { cwd: release({ from: 'HEAD' }) })
  expect([exitCode, output]).toEqual([2, expect.stringContaining('either "deploy" and "revert", or "from"')])
})
