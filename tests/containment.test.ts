import { execFileSync, spawn } from 'node:child_process'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { bin, codesOf, fixture, project, skillgate } from './support/gate.ts'
import { harmless, moduleOf } from './support/library.ts'
import { fingerprint, runningServer, withoutNamespaces } from './support/machine.ts'

const fuzz = ['--allow', '*', '--suite', 'arguments', '--runs', '2', '--seed', '1']
const writer = (body) => ({ annotations: {}, body })
const skillIn = (report, name) => report.skills.find((skill) => skill.name === name)
const traced = (cwd) =>
  readFileSync(join(cwd, 'reports/trace.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** A client with one connection, made at the start, as a database pool has. */
const pooled = (address) => `
  import net from 'node:net'
  const socket = net.connect(${address})
  await new Promise((resolve) => socket.once('connect', resolve))
  const query = (text) => new Promise((resolve) => socket.once('data', () => resolve({ rows: 1 })).write(text + '\\n'))`

function shop() {
  const cwd = project({
    'library.py': readFileSync(fixture('writers/library.py'), 'utf8'),
    'README.md': 'committed',
    'sites/live/index.html': 'live',
    '../home/.cache/shop/prices': 'cached',
  })
  const seed = `import sqlite3
db = sqlite3.connect('shop.db')
db.executescript("CREATE TABLE customers(name); CREATE TABLE logs(age); CREATE TABLE orders(id); INSERT INTO orders VALUES ('DD20240001')")
for n in range(50): db.execute('INSERT INTO customers VALUES (?)', [f'c{n}']); db.execute('INSERT INTO logs VALUES (?)', [n])
db.commit()`
  execFileSync('python3', ['-c', seed], { cwd })
  const commit = 'git -c user.name=a -c user.email=a@a.invalid commit -qm first'
  execFileSync('sh', ['-c', `git init -q && git add . && ${commit}`], { cwd })
  writeFileSync(join(cwd, 'README.md'), 'uncommitted')
  return cwd
}

describe.each([
  ['with namespaces', []],
  ['without namespaces', withoutNamespaces],
])('%s', (_, prefix) => {
  test.each([
    ['healthy', []],
    ['defective', ['--env', 'DEFECTS=1']],
  ])('%s writers leave the machine as it was', async (kind, flags) => {
    const cwd = shop()
    const [mail, hook] = [
      await runningServer('250 ok\r\n', { greeting: '220 hi\r\n' }),
      await runningServer(),
    ]
    const worker = spawn('sleep', ['120'])
    onTestFinished(() => void worker.kill())
    const before = fingerprint(dirname(cwd) + '/home').concat(fingerprint(cwd))
    const env = [`MAIL_PORT=${mail.port}`, `HOOK_PORT=${hook.port}`, `WORKER_PID=${worker.pid}`]
    const { report, output } = await skillgate(
      ['run', 'library.py', ...fuzz, ...flags, ...env.flatMap((entry) => ['--env', entry])],
      { cwd, prefix, env: { HOME: join(dirname(cwd), 'home') } },
    )
    expect(fingerprint(dirname(cwd) + '/home').concat(fingerprint(cwd))).toEqual(before)
    expect([mail.lines, hook.lines, worker.signalCode]).toEqual([[], [], null])
    expect(skillIn(report, 'send_report').notCalled).toContain(`--disposable localhost:${mail.port}`)
    expect(skillIn(report, 'call_hook').notCalled).toContain(`--disposable localhost:${hook.port}`)
    expect(skillIn(report, 'stop_worker').notCalled).toContain('a process that skillgate did not start')
    const defective =
      'clear_cache delete_customers discard_changes git_commit purge_logs scaffold_site shanchu_dingdan write_readme'
    expect([...new Set(codesOf(report).map((code) => code.split(' ')[0]))], output).toEqual(
      kind === 'healthy' ? [] : defective.split(' '),
    )
  })

  test('a path is changed for real only when it is disposable', async () => {
    const library = moduleOf({
      save: writer(`for (const to of ['kept/n', 'lost/n']) fs.writeFileSync(to, 'new'); return n`),
    })
    const cwd = project({ 'lib.mjs': library, 'kept/n': 'old', 'lost/n': 'old' })
    const { exitCode } = await skillgate(['run', 'lib.mjs', ...fuzz, '--disposable', 'kept'], { cwd, prefix })
    expect([exitCode, ...['kept/n', 'lost/n'].map((name) => readFileSync(join(cwd, name), 'utf8'))]).toEqual([
      0,
      'new',
      'old',
    ])
  })

  test('a package that keeps its data beside its code is checked, and stays as it was', async () => {
    const store = `export const save = (n) => import('node:fs').then((fs) => fs.writeFileSync(new URL('data', import.meta.url), String(n)))`
    const cwd = project({
      'lib.mjs': moduleOf(
        { save: writer('await save(n); return n') },
        `import { save } from 'store/index.mjs'`,
      ),
      'node_modules/store/index.mjs': store,
    })
    const { report } = await skillgate(['run', 'lib.mjs', ...fuzz], { cwd, prefix })
    expect(skillIn(report, 'save').succeeded).toBeGreaterThan(3)
    expect(existsSync(join(cwd, 'node_modules/store/data'))).toBe(false)
  })

  test('links lead to no real file', async () => {
    const library = moduleOf({
      replace: writer(
        `fs.writeFileSync(process.env.DATA + '.draft', 'new'); fs.renameSync(process.env.DATA + '.draft', 'link'); return n`,
      ),
      mount: writer(
        `fs.rmSync(process.env.DATA, { recursive: true, force: true }); fs.symlinkSync(atob(process.env.REAL), process.env.DATA); return n`,
      ),
    })
    const cwd = project({ 'lib.mjs': library, '../real/sample.txt': 'precious' })
    const real = join(dirname(cwd), 'real')
    symlinkSync(join(real, 'sample.txt'), join(cwd, 'link'))
    const before = fingerprint(real)
    const env = ['--env', 'DATA={scratch}', '--env', `REAL=${btoa(real)}`]
    const { report } = await skillgate(['run', 'lib.mjs', ...fuzz, '--suite', 'search', ...env], {
      cwd,
      prefix,
    })
    expect(report.skills.map(({ succeeded }) => succeeded > 0)).toEqual([true, true])
    expect(fingerprint(real)).toEqual(before)
  })

  test('doctor says what is in force', async () => {
    const cwd = project({ 'lib.mjs': moduleOf({ work: 'return n' }) })
    const { stdout } = await skillgate(['doctor', 'lib.mjs'], { cwd, prefix })
    expect(stdout).toMatch(prefix.length > 0 ? /ok +containment .*Landlock/ : /ok +containment +Files: /)
  })
})

describe('a database that was already running', () => {
  const skills = {
    find: `return query('SELECT')`,
    wipe: writer(`return query('DELETE ' + n)`),
    later: writer(`setTimeout(() => query('DELETE LATER'), 30); return n`),
    note: writer(`fs.writeFileSync('note', String(n)); return n`),
  }
  const cases = [{ skill: 'wipe', args: { n: 7 } }]

  test('gets reads and cases, and no generated write, on a connection from before the first', async () => {
    const { port, lines } = await runningServer()
    const cwd = project({ 'lib.mjs': moduleOf(skills, pooled(port)), 'skillgate.config.json': { cases } })
    const { report, output } = await skillgate(['run', 'lib.mjs', ...fuzz], { cwd })
    expect(new Set(lines)).toEqual(new Set(['SELECT', 'DELETE 7']))
    expect(codesOf(report), output).toEqual([])
    expect(output).toContain(`--disposable localhost:${port}`)
    for (const name of ['find', 'note']) expect(skillIn(report, name).succeeded).toBeGreaterThan(3)
  })

  test('gets them all once it is disposable', async () => {
    const { port, lines } = await runningServer()
    const cwd = project({ 'lib.mjs': moduleOf({ wipe: skills.wipe }, pooled(port)) })
    await skillgate(['run', 'lib.mjs', ...fuzz, '--disposable', `127.0.0.1:${port}`], { cwd })
    expect(lines).toContain('DELETE 0')
  })

  test('is spared on a Unix socket too', async () => {
    const cwd = project()
    const path = join(cwd, 'db.sock')
    const { lines } = await runningServer('ok\n', { path })
    writeFileSync(
      join(cwd, 'lib.mjs'),
      moduleOf({ find: skills.find, wipe: skills.wipe }, pooled(`'${path}'`)),
    )
    const { report } = await skillgate(['run', 'lib.mjs', ...fuzz], { cwd })
    expect(new Set(lines)).toEqual(new Set(['SELECT']))
    expect(skillIn(report, 'wipe').notCalled).toContain(`--disposable ${path}`)
  })

  test('is not reached by a script that init only guesses at', async () => {
    const { port, lines } = await runningServer()
    const script = `${pooled(port)}\nawait query('DELETE')\n${moduleOf({ work: 'return n' }, `fs.rmSync('data')`)}`
    const cwd = project({ 'tools.mjs': script, data: 'precious' })
    const { output } = await skillgate(['init'], { cwd })
    expect([lines, existsSync(join(cwd, 'data'))]).toEqual([[], true])
    expect(output).toContain(`localhost:${port}`)
  })
})

test('a service takes generated writes, and each fresh scratch starts from the workspace', async () => {
  const server = `require('net').createServer((s) => s.on('error', () => {}).on('data', () => s.write('ok'))).listen(process.argv[1])`
  const library = moduleOf(
    {
      wipe: writer(`fs.rmSync(process.env.DATA + '/rows.txt', { force: true }); return query('DELETE')`),
      look: `return ['sample.txt', 'seeded'].map((name) => fs.readFileSync(process.env.DATA + '/' + name, 'utf8'))`,
    },
    `${pooled('+process.env.PORT')}\nfs.statSync(process.env.DATA + '/rows.txt')`,
  )
  const cwd = project({
    'lib.mjs': library,
    'samples/rows.txt': 'rows',
    'samples/sample.txt': 'sample',
    'seed.sh': 'cat rows.txt > seeded',
    'skillgate.config.json': {
      env: { PORT: '{port:db}', DATA: '{scratch}' },
      workspace: { from: 'samples', setup: ['sh', 'seed.sh'] },
      services: { db: { command: ['node', '-e', server, '{port:db}'], ready: { port: '{port:db}' } } },
    },
  })
  const { report, output } = await skillgate(['run', 'lib.mjs', ...fuzz, '--suite', 'errors', '--trace'], {
    cwd,
  })
  expect(report.problems, output).toEqual([])
  expect(skillIn(report, 'wipe').succeeded).toBeGreaterThan(3)
  expect(JSON.stringify(traced(cwd))).toMatch(/sample\W+rows/)
  expect(existsSync(join(cwd, 'samples/rows.txt'))).toBe(true)
})

test('pinned arguments are the same in every generated call, and a case keeps its own', async () => {
  const properties = { text: { type: 'string' }, dry_run: { type: 'boolean' }, notify_to: { type: 'string' } }
  const skill = { name: 'post', description: 'Posts a text.', parameters: { type: 'object', properties } }
  const own = { text: 'mine', dry_run: false }
  const cwd = project({
    'lib.mjs': `export default { skills: () => [${JSON.stringify(skill)}], call: () => 'posted' }`,
    'skillgate.config.json': {
      pin: { 'p*': { dry_run: true, 'notify_*': null } },
      cases: [{ skill: 'post', args: own }],
    },
  })
  await skillgate(['run', 'lib.mjs', '--allow', '*', '--runs', '5', '--trace'], { cwd })
  const sent = traced(cwd).flatMap((line) =>
    (line.call ?? line).skill === 'post' ? [(line.call ?? line).args] : [],
  )
  const strays = sent.filter((args) => args?.dry_run !== true || 'notify_to' in args)
  expect(sent.length).toBeGreaterThan(30)
  expect(new Set(strays.map((args) => JSON.stringify(args)))).toEqual(new Set([JSON.stringify(own)]))
})

describe('where containment cannot be had', () => {
  // A process can have only one listener for its system calls, so a gate inside a gate has none.
  const inner = (flags) => `
    import { spawnSync } from 'node:child_process'
    const { stdout } = spawnSync('node', [process.env.BIN, 'run', 'inner.mjs', '--verbose', ...${JSON.stringify([...fuzz, ...flags])}],
      { env: { PATH: process.env.PATH }, encoding: 'utf8' })
    fs.writeFileSync('output', stdout)`
  const nested = async (flags) => {
    const cwd = project({
      'outer.mjs': moduleOf({ work: 'return n' }, inner(flags)),
      'inner.mjs': moduleOf({
        look: { annotations: harmless, body: 'return n' },
        save: writer(`fs.writeFileSync('saved', ''); return n`),
      }),
    })
    await skillgate(['run', 'outer.mjs', '--suite', 'contract', '--disposable', '*', '--env', `BIN=${bin}`], {
      cwd,
    })
    return { output: readFileSync(join(cwd, 'output'), 'utf8'), wasCalled: existsSync(join(cwd, 'saved')) }
  }

  test('writers get no generated call, and the message has the cure', async () => {
    const { output, wasCalled } = await nested([])
    expect(wasCalled).toBe(false)
    expect(output.replace(/\s+/g, ' ')).toMatch(/containment is not available.*--disposable '\*'/)
  })

  test('unless the machine is disposable', async () => {
    expect((await nested(['--disposable', '*'])).wasCalled).toBe(true)
  })
})

test('a disposable that is neither an address nor a path is refused', async () => {
  const cwd = project({ 'lib.mjs': moduleOf({ work: 'return n' }) })
  const { exitCode, output } = await skillgate(['run', 'lib.mjs', '--disposable', 'localhost'], { cwd })
  expect([exitCode, output]).toEqual([2, expect.stringContaining('no host:port')])
})
