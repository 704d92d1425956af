import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, inject, test } from 'vitest'
import which from 'which'
import { parse } from 'yaml'
import { bin, project, skillgate } from '../support/gate.ts'
import { moduleOf } from '../support/library.ts'

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    stdio: 'pipe',
  })

/** What a runner brings. Its installers would change this machine, so pnpm and uv are there already. */
function runner() {
  const home = project({
    'bin/corepack': '#!/bin/sh',
    'bin/pipx': '#!/bin/sh',
    'package/package.json': { name: 'skillgate', version: '0.0.0', bin: 'start.sh' },
    'package/start.sh': `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"`,
    path: '',
  })
  for (const program of ['bin/corepack', 'bin/pipx', 'package/start.sh'])
    chmodSync(join(home, program), 0o755)
  const path = [
    join(home, 'bin'),
    ...process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules')),
    join(import.meta.dirname, 'node_modules/.bin'),
    join(inject('python').newest, 'bin'),
  ]
  return { home, path }
}

/** Runs `init` and commits, then runs the shell steps of the workflow for pull requests in a fresh clone. */
async function pullRequest(files, { prepare, init, folder = '.', secrets = {} }) {
  const { home, path } = runner()
  const shell = (script, cwd, more = {}) => {
    const added = readFileSync(join(home, 'path'), 'utf8').split('\n').filter(Boolean)
    const own = { RUNNER_TEMP: home, GITHUB_PATH: join(home, 'path'), GITHUB_ACTIONS: '', NO_COLOR: '1' }
    const env = { ...process.env, ...own, PATH: [...added, ...path].join(delimiter), ...more }
    const { status, stdout, stderr } = spawnSync('bash', ['-ec', script], { cwd, env, encoding: 'utf8' })
    return { status, output: stdout + stderr }
  }
  const origin = project({ '.gitignore': 'node_modules\n.venv\ndist\nbin\nreports\n__pycache__', ...files })
  git(origin, 'init', '--initial-branch', 'main')
  expect(shell(prepare, origin)).toMatchObject({ status: 0 })
  const made = await skillgate(['init', '--runs', '2', ...init], { cwd: join(origin, folder) })
  expect(made.exitCode, made.output).toBe(0)
  git(origin, 'add', '.')
  git(origin, 'commit', '--message', 'Add the gate')
  const clone = join(dirname(origin), 'clone')
  git(origin, 'clone', '.', clone)

  const { gate } = parse(readFileSync(join(clone, folder, '.github/workflows/skillgate.yml'), 'utf8')).jobs
  const known = { 'vars.SKILLGATE_PACKAGE': join(home, 'package'), 'github.base_ref': 'main', ...secrets }
  const runStep = (
    { run, env = {}, 'working-directory': place = gate.defaults?.run['working-directory'] ?? '.' },
    values = known,
  ) =>
    shell(
      run,
      join(clone, place),
      Object.fromEntries(Object.entries(env).map(([name, text]) => [name, values[text.slice(4, -3)] ?? ''])),
    )
  const steps = gate.steps.filter(({ run }) => run)
  for (const step of steps) {
    const { status, output } = runStep(step)
    expect(status, `${step.run}\n${output}`).toBe(0)
  }
  expect(gate.steps[0].with).toEqual({ 'fetch-depth': 0 })
  const { suites } = JSON.parse(readFileSync(join(clone, gate.steps.at(-1).with.path, 'report.json'), 'utf8'))
  const passed = suites.filter(({ status }) => status === 'passed').map(({ name }) => name)
  return { passed, said: made.stdout, withoutSecrets: () => runStep(steps.at(-1), {}) }
}

test('a package of a pnpm workspace, with a token', async () => {
  const files = {
    'package.json': { private: true },
    'pnpm-workspace.yaml': 'packages: [packages/*]',
    'packages/common/package.json': { name: 'common', version: '1.0.0', main: 'index.mjs' },
    'packages/common/index.mjs': 'export const twice = (n) => 2 * n',
    'packages/tools/package.json': { name: 'tools', dependencies: { common: 'workspace:*' } },
    'packages/tools/lib.mjs': moduleOf({ work: 'return twice(n)' }, `import { twice } from 'common'`),
  }
  const token = 'ghp_0123456789abcdefghijklmnopqrstuvwxyz'
  const { passed, said, withoutSecrets } = await pullRequest(files, {
    prepare: 'pnpm install',
    folder: 'packages/tools',
    init: ['lib.mjs', '--env', `GITHUB_API_TOKEN=${token}`],
    secrets: { 'secrets.GH_API_TOKEN': token },
  })
  expect(passed).toEqual(expect.arrayContaining(['arguments', 'regression']))
  expect(said).toContain('repository secrets: GH_API_TOKEN')
  expect(withoutSecrets()).toMatchObject({
    status: 1,
    output: expect.stringContaining('set the repository secret GH_API_TOKEN'),
  })
})

test('a uv project', async () => {
  const files = {
    'pyproject.toml':
      '[project]\nname = "tools"\nversion = "1.0.0"\nrequires-python = ">=3.9"\ndependencies = ["twice"]\n[tool.uv.sources]\ntwice = { path = "twice-1.0-py3-none-any.whl" }',
    'wheel/twice.py': 'TEXT = "Twice."',
    'wheel/twice-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: twice\nVersion: 1.0\n',
    'wheel/twice-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'wheel/twice-1.0.dist-info/RECORD': '',
    'tools.py': `import twice
tools = [{"name": "show", "description": "Shows the text of the day.", "annotations": {"readOnlyHint": True, "openWorldHint": False}}]
def execute(name, args):
    return twice.TEXT if name == "show" else {"error": "There is no such skill. Call show."}`,
  }
  const prepare = '(cd wheel && python3 -m zipfile -c ../twice-1.0-py3-none-any.whl *) && uv sync'
  expect((await pullRequest(files, { prepare, init: ['tools.py'] })).passed).toContain('regression')
})

test('a Go server that must be built', async ({ skip }) => {
  if (!which.sync('go', { nothrow: true })) skip('Go is not installed')
  const read = (name) => readFileSync(join(import.meta.dirname, 'go', name), 'utf8')
  const onStdio = read('main.go')
    .replace(/\thandler :=.*/s, '\tlog.Print(server.Run(context.Background(), &mcp.StdioTransport{}))\n}')
    .replace(/\t"(?:net\/http|os)"\n/g, '')
  const files = { 'go.mod': read('go.mod'), 'go.sum': read('go.sum'), 'cmd/greeter/main.go': onStdio }
  const init = ['--suite', 'contract', '--', './bin/greeter']
  const { passed } = await pullRequest(files, { prepare: 'go build -o bin/ ./...', init })
  expect(passed).toEqual(['contract'])
})
