// The steps that install and build a project on a fresh runner.
import { existsSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { valueAt } from '../../core/json.ts'
import { shellWord } from '../../evidence/text.ts'
import { objectIn, textOf } from './candidate.ts'
import type { Needs } from './workflow-needs.ts'

export type Step = Record<string, unknown>

export interface SetUp {
  steps: Step[]
  /** How to start skillgate. */
  program: string
  /** An older commit can be run beside this one. It cannot if it needs a build that the config does not give. */
  canRunOlder: boolean
}

const nodeInstalls: Record<string, string> = {
  'pnpm-lock.yaml': 'corepack enable && pnpm install --frozen-lockfile',
  'yarn.lock': 'corepack enable && yarn install',
  'bun.lock': 'npm install --global bun && bun install --frozen-lockfile',
  'package-lock.json': 'npm ci',
  'package.json': 'npm install',
}

/** Installed apart, since npm cannot add a package to another manager's node_modules. */
const installSkillgate = {
  name: 'Install skillgate from the git URL in the repository variable SKILLGATE_PACKAGE',
  run: [
    'npm install --prefix "$RUNNER_TEMP/skillgate" "${PACKAGE:?set the repository variable SKILLGATE_PACKAGE}"',
    'echo "$RUNNER_TEMP/skillgate/node_modules/.bin" >> "$GITHUB_PATH"',
  ].join('\n'),
  env: { PACKAGE: '${{ vars.SKILLGATE_PACKAGE }}' },
}

const manifestIn = (folder: string): unknown => objectIn(textOf(join(folder, 'package.json')))

interface Project {
  root: string
  repository: string
  needs: Needs
}

/** The first of these files that there is, in the folder nearest to the library. */
function find({ needs }: Project, ...names: string[]): string | undefined {
  return names.flatMap((name) => needs.folders.map((folder) => join(folder, name))).find(existsSync)
}

function runIn({ root, repository }: Project, folder: string, run: string): Step {
  return {
    run,
    ...(folder !== root && { 'working-directory': relative(repository, folder) || '.' }),
  }
}

function nodeSteps(project: Project): Step[] {
  const [lock, manifest] = [find(project, ...Object.keys(nodeInstalls)), find(project, 'package.json')]
  if (!lock || !manifest) return []
  const install = runIn(project, dirname(lock), nodeInstalls[basename(lock)]!)
  const canBuild = !project.needs.build && valueAt(manifestIn(dirname(manifest)), ['scripts', 'build'])
  return canBuild ? [install, runIn(project, dirname(manifest), 'npm run build')] : [install]
}

function pythonSteps(project: Project): Step[] {
  const file = find(project, 'uv.lock', 'poetry.lock', 'requirements.txt', 'pyproject.toml')
  if (!file) return []
  const folder = dirname(file)
  // The config may name the interpreter by this folder.
  const home = ['venv', 'env'].find((name) => existsSync(join(folder, name, 'pyvenv.cfg'))) ?? '.venv'
  const pip = `python -m venv ${home} && ${home}/bin/pip install`
  const installs: Record<string, string> = {
    'uv.lock': `pipx install uv\nUV_PROJECT_ENVIRONMENT=${home} uv sync --frozen --all-packages`,
    'poetry.lock': `pipx install poetry\npython -m venv ${home} && VIRTUAL_ENV="$PWD/${home}" poetry install --no-root`,
    'requirements.txt': `${pip} -r requirements.txt`,
    'pyproject.toml': `${pip} --editable .`,
  }
  const pinned = find(project, '.python-version')
  const version = pinned
    ? { 'python-version-file': relative(project.repository, pinned) }
    : { 'python-version': '3.x' }
  return [
    { uses: 'actions/setup-python@v6', with: version },
    runIn(project, folder, `${installs[basename(file)]}\necho "$PWD/${home}/bin" >> "$GITHUB_PATH"`),
  ]
}

/** The file that a Go project's command starts, where that is neither Go itself nor a script. */
function goProgramOf(project: Project): string | undefined {
  const [program = ''] = project.needs.words
  const path = resolve(project.needs.cwd, program)
  const isOwn = program.includes('/') && path.startsWith(`${project.repository}/`)
  const isBinary = !/\.\w+$|\/python[\d.]*$/.test(path) && !textOf(path).startsWith('#!')
  return isOwn && isBinary && find(project, 'go.mod') ? path : undefined
}

function goSteps(project: Project): Step[] {
  const file = find(project, 'go.mod')
  if (!file) return []
  const [folder, program] = [dirname(file), goProgramOf(project)]
  const build =
    program && !project.needs.build
      ? `go build -o ${shellWord(relative(folder, program))} ${shellWord(mainPackage(folder, basename(program)))}`
      : 'go build ./...'
  return [
    { uses: 'actions/setup-go@v6', with: { 'go-version-file': relative(project.repository, file) } },
    runIn(project, folder, build),
  ]
}

function dependsOnSkillgate(project: Project): boolean {
  const own = project.needs.folders.filter((folder) => `${project.root}/`.startsWith(`${folder}/`))
  return own.some((folder) =>
    ['dependencies', 'devDependencies'].some(
      (list) => valueAt(manifestIn(folder), [list, 'skillgate']) !== undefined,
    ),
  )
}

/** The main package that is named like the program, or else the topmost. */
function mainPackage(folder: string, program: string): string {
  const mains = globSync('**/*.go', { cwd: folder, deep: 3, ignore: ['vendor'] })
    .filter((file) => /^package main\b[^]*^func main\(/m.test(textOf(join(folder, file))))
    .map((file) => dirname(file))
    .sort((one, other) => one.length - other.length)
  const chosen = mains.find((path) => basename(path) === program) ?? mains[0] ?? '.'
  return chosen === '.' ? chosen : `./${chosen}`
}

export function setUpOf(root: string, repository: string, needs: Needs): SetUp {
  const project = { root, repository, needs }
  const isBuilt =
    goProgramOf(project) !== undefined ||
    needs.words.some((word) => /(?:^|\/)(?:dist|build|out|target)\//.test(word))
  const steps = [
    // With its cache on, it fails in a pnpm project, as pnpm is not installed yet.
    { uses: 'actions/setup-node@v5', with: { 'node-version': 24, 'package-manager-cache': false } },
    ...[nodeSteps, pythonSteps, goSteps].flatMap((stepsOf) => stepsOf(project)),
    ...(needs.build ? [{ run: needs.build.map(shellWord).join(' ') }] : []),
    ...(dependsOnSkillgate(project) ? [] : [installSkillgate]),
  ]
  return {
    steps,
    program: dependsOnSkillgate(project) ? 'npx --no-install skillgate' : 'skillgate',
    canRunOlder: !isBuilt || needs.build !== undefined,
  }
}
