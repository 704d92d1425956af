import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bin, codesOf, project, skillgate } from './support/gate.ts'
import { gateModule, moduleOf } from './support/library.ts'

/** The libraries note their processes in the project. */
const real = ['--disposable', '.']
const only = ['--suite', 'arguments', '--runs', '20', ...real]
const notePid = `fs.appendFileSync('pids', process.pid + '\\n')`

/** A process that has died but that nobody has collected yet does not count. */
function isAlive(pid) {
  try {
    process.kill(pid, 0)
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

async function expectNoneLeft(cwd) {
  const pids = readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number)
  await expect.poll(() => pids.filter(isAlive), { timeout: 10_000 }).toEqual([])
  return pids
}

describe('a library that does not start', () => {
  test.each([
    ['throws on import', `throw new Error('DATABASE_URL is not set')`, 'DATABASE_URL is not set'],
    ['exits', `console.error('no licence'); process.exit(7)`, /exited with code 7:\s+no licence/],
    ['loops for ever', `for (;;);`, 'did not start within'],
  ])('because it %s is exit 2', async (_, before, words) => {
    const { exitCode, output, report, cwd } = await gateModule(moduleOf({}, `${notePid}\n${before}`), real, {
      'skillgate.config.json': { startTimeout: '5s' },
    })
    expect(output).toMatch(words)
    expect([exitCode, report.verdict]).toEqual([2, 'error'])
    await expectNoneLeft(cwd)
  })

  test('because its program is missing is named', async () => {
    const { exitCode, output } = await skillgate(['run', '--', 'no-such-program-zq'])
    expect(output).toContain('the program "no-such-program-zq" was not found')
    expect(exitCode).toBe(2)
  })
})

test('a crash is blamed on its own call, and the other skills are still checked', async () => {
  const { report, cwd } = await gateModule(
    moduleOf({ fragile: 'if (n === 9) process.exit(1); return n', sound: 'return n' }, notePid),
    only,
  )
  expect(codesOf(report)).toEqual(['fragile crash'])
  expect(report.findings[0].input).toEqual({ n: 9 })
  expect(report.skills[1].succeeded).toBeGreaterThan(5)
  await expectNoneLeft(cwd)
})

test('a skill that always hangs costs a few deadlines', async () => {
  const { report, cwd } = await gateModule(moduleOf({ stuck: 'for (;;);', sound: 'return n' }, notePid), [
    ...only,
    '--timeout',
    '2s',
  ])
  expect(codesOf(report)).toEqual(['stuck hang'])
  // Each deadline ends in a restart.
  expect((await expectNoneLeft(cwd)).length).toBeLessThanOrEqual(5)
})

test('calls that wait in a queue are no hang', async () => {
  const body =
    'const until = Date.now() + 150; while (Date.now() < until); await new Promise(setImmediate); return n'
  expect((await gateModule(moduleOf({ slow: body }), [...only, '--timeout', '2s'])).exitCode).toBe(0)
})

test('a module may print as much as it likes', async () => {
  expect(
    (
      await gateModule(
        moduleOf({ loud: `console.log('x'.repeat(1e6)); console.error('y'.repeat(1e6)); return n` }),
        only,
      )
    ).exitCode,
  ).toBe(0)
})

const stubborn = `import { spawn } from 'node:child_process'
process.on('SIGTERM', () => {})
for (const detached of [false, true]) fs.appendFileSync('pids', spawn('sleep', ['600'], { detached, stdio: 'ignore' }).pid + '\\n')
${notePid}`

test('grandchildren and a library that ignores SIGTERM end with the run', async () => {
  const { exitCode, cwd } = await gateModule(moduleOf({ work: 'return n' }, stubborn), only)
  expect(exitCode).toBe(0)
  await expectNoneLeft(cwd)
})

test.each(['SIGINT', 'SIGKILL'])(
  'after %s nothing is left running, and no earlier pass stands',
  async (signal) => {
    const cwd = project({
      'lib.mjs': moduleOf({ work: `fs.writeFileSync('called', process.env.DATA); for (;;);` }, stubborn),
      'reports/report.json': { verdict: 'pass' },
      'reports/junit.xml': 'an earlier pass',
    })
    const gate = spawn(
      process.execPath,
      [bin, 'run', 'lib.mjs', '--timeout', '5m', '--env', 'DATA={scratch}', ...real],
      { cwd, stdio: 'ignore' },
    )
    await expect.poll(() => existsSync(join(cwd, 'called')), { timeout: 60_000 }).toBe(true)
    gate.kill(signal)
    expect(await once(gate, 'exit')).toEqual(signal === 'SIGINT' ? [2, null] : [null, 'SIGKILL'])
    const report = JSON.parse(readFileSync(join(cwd, 'reports/report.json'), 'utf8'))
    expect(report).toMatchObject({ verdict: 'error', problems: [expect.stringContaining('interrupted')] })
    const junit = join(cwd, 'reports/junit.xml')
    expect(existsSync(junit) ? readFileSync(junit, 'utf8') : '').not.toContain('an earlier pass')
    await expectNoneLeft(cwd)
    await expect
      .poll(() => existsSync(readFileSync(join(cwd, 'called'), 'utf8')), { timeout: 20_000 })
      .toBe(false)
  },
)
