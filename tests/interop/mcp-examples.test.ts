import { execFileSync, spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { reservePort } from '../../harness/system/ports.ts'
import { expect, inject, onTestFinished, test, vi } from 'vitest'
import which from 'which'
import { takesConnections } from '../../harness/platforms/readiness.ts'
import { packageFile } from '../../harness/system/files.ts'
import { codesOf, project, skillgate } from '../support/gate.ts'

const typescript = (name) => [
  process.execPath,
  packageFile(`node_modules/@modelcontextprotocol/sdk/dist/esm/examples/server/${name}.js`),
]

/** The Python SDK's examples come with its source distribution. */
function python(module, ...args) {
  const programs = join(inject('python').newest, 'bin')
  const [folder, release] = [packageFile('.cache/mcp-examples'), 'mcp-2.4.1']
  if (!existsSync(join(folder, release))) {
    const flags = ['--quiet', '--no-deps', '--no-binary', 'mcp', '--dest', folder]
    execFileSync(join(programs, 'pip'), ['download', ...flags, release.replace('-', '==')])
    execFileSync('tar', ['-xf', `${release}.tar.gz`], { cwd: folder })
  }
  const path = ['examples', 'examples/servers/everything-server'].map((one) => join(folder, release, one))
  return ['env', `PYTHONPATH=${path.join(':')}`, join(programs, 'python'), '-m', module, ...args]
}

function go(name, skip) {
  if (!which.sync('go', { nothrow: true })) skip('Go is not installed')
  const folder = packageFile('.cache/go/')
  execFileSync('go', ['build', '-o', join(folder, '/'), '.', 'tool'], {
    cwd: join(import.meta.dirname, 'go'),
  })
  return [join(folder, name)]
}

async function listening(command, path = '/mcp') {
  const port = String((await reservePort()).port)
  const [program, ...args] = command.map((word) => word.replace('{port}', port))
  const env = { ...process.env, PORT: port, MCP_PORT: port }
  const child = spawn(program, args, { cwd: project(), env, stdio: 'ignore' })
  onTestFinished(() => void child.kill('SIGKILL'))
  const url = `http://127.0.0.1:${port}${path}`
  await vi.waitUntil(() => takesConnections(new URL(url)), { timeout: 60_000 })
  return [url, '--disposable', `127.0.0.1:${port}`]
}

/** The errors, and the skills that never succeeded. */
async function gate(target, ...flags) {
  const common = ['--allow', '*', '--suite', 'arguments,protocol', '--runs', '2', '--seed', '1']
  const { report, output } = await skillgate(['run', ...common, ...flags, ...target])
  expect(report.problems, output).toEqual([])
  const idle = report.skills.filter(({ allowed, succeeded }) => allowed && succeeded === 0)
  return { errors: codesOf(report), idle: idle.map(({ name }) => name), warnings: codesOf(report, 'warning') }
}

const clean = { errors: [], idle: [] }

test('TypeScript: sampling on stdio, by a server that really prints a banner there', async () => {
  expect(await gate(['--', ...typescript('toolWithSampleServer')])).toMatchObject({
    errors: ['stdout-noise'],
    idle: [],
  })
})

test('TypeScript: elicitation and tasks over HTTP', async () => {
  // These three sleep for as long as they are told.
  const flags = ['--skip', 'start-notification-stream,delay,multi-greet']
  expect(await gate(await listening(typescript('simpleStreamableHttp')), ...flags)).toMatchObject(clean)
})

test('Python: the everything server over HTTP, in both eras', async () => {
  const target = await listening(python('mcp_everything_server', '--port', '{port}'))
  // The first declares a schema that it does not enforce, and the second never stops asking.
  const flags = ['--skip', 'json_schema_2020_12_tool,test_input_required_result_capabilities']
  expect(await gate(target, ...flags)).toMatchObject({ errors: [], idle: ['test_error_handling'] })
})

test('Python: input-required results on stdio', async () => {
  expect(await gate(['--', ...python('stories.mrtr.server')])).toMatchObject(clean)
})

test('Python: a Starlette mount, which redirects', async () => {
  const target = await listening(python('stories.starlette_mount.server', '--port', '{port}'), '/api')
  expect(await gate(target)).toMatchObject(clean)
})

test('Go: a server that pings over the GET stream', async ({ skip }) => {
  expect(await gate(await listening(go('keepalive', skip)))).toMatchObject(clean)
})

test('Go: the everything example, whose form really panics when it is declined', async ({ skip }) => {
  expect(await gate(['--', ...go('everything', skip)])).toMatchObject({
    errors: ['elicit (form) mcp-declining-unhandled'],
    idle: ['elicit (url)'],
    warnings: expect.arrayContaining(['elicit (form) mcp-era-broken']),
  })
})
