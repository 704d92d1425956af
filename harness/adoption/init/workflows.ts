import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { isObject, parseJson } from '../../core/json.ts'
import { readText } from '../../system/files.ts'

type Step = Record<string, unknown>

const nodeInstalls: [lockFile: string, command: string][] = [
  ['package-lock.json', 'npm ci'],
  ['pnpm-lock.yaml', 'corepack enable && pnpm install --frozen-lockfile'],
  ['yarn.lock', 'corepack enable && yarn install'],
  ['package.json', 'npm install'],
]
const pythonInstalls: [file: string, command: string][] = [
  ['requirements.txt', 'pip install -r requirements.txt'],
  ['pyproject.toml', 'pip install .'],
]

async function dependsOnSkillgate(root: string): Promise<boolean> {
  const file = join(root, 'package.json')
  const manifest = existsSync(file) ? parseJson(await readText(file)) : undefined
  return (
    isObject(manifest) &&
    [manifest.dependencies, manifest.devDependencies].some((list) => isObject(list) && 'skillgate' in list)
  )
}

async function setUpSteps(root: string): Promise<Step[]> {
  const firstThatExists = (installs: [string, string][]): string | undefined =>
    installs.find(([file]) => existsSync(join(root, file)))?.[1]
  const [node, python] = [firstThatExists(nodeInstalls), firstThatExists(pythonInstalls)]
  const installSkillgate = {
    name: 'Install skillgate from the git URL in the repository variable SKILLGATE_PACKAGE',
    run: 'npm install --no-save "${PACKAGE:?set the repository variable SKILLGATE_PACKAGE}"',
    env: { PACKAGE: '${{ vars.SKILLGATE_PACKAGE }}' },
  }
  return [
    { uses: 'actions/checkout@v5' },
    // With its cache on, it fails in a pnpm project, as pnpm is not installed yet.
    { uses: 'actions/setup-node@v5', with: { 'node-version': 24, 'package-manager-cache': false } },
    ...(node ? [{ run: node }] : []),
    ...(python
      ? [{ uses: 'actions/setup-python@v6', with: { 'python-version': '3.x' } }, { run: python }]
      : []),
    ...((await dependsOnSkillgate(root)) ? [] : [installSkillgate]),
  ]
}

const workflows = {
  'skillgate.yml': { name: 'Skill gate', on: { pull_request: null }, options: '', minutes: 15 },
  'skillgate-release.yml': {
    name: 'Release gate',
    on: { push: { tags: ['v*'] }, workflow_dispatch: null },
    options: ' --all --profile release',
    minutes: 45,
  },
  'skillgate-drift.yml': {
    name: 'Drift check',
    on: { schedule: [{ cron: '17 5 * * 1' }], workflow_dispatch: null },
    options: ' --suite drift',
    minutes: 15,
  },
}

/** GitHub workflows for pull requests, releases and a weekly drift check, by path. */
export async function workflowTexts(root: string): Promise<Record<string, string>> {
  const setUp = await setUpSteps(root)
  const keepReports = {
    uses: 'actions/upload-artifact@v5',
    if: 'always()',
    with: { name: 'skillgate-reports', path: 'reports' },
  }
  return Object.fromEntries(
    Object.entries(workflows).map(([file, { name, on, options, minutes }]) => {
      const steps = [...setUp, { run: `npx --no-install skillgate run${options}` }, keepReports]
      const workflow = {
        name,
        on,
        permissions: { contents: 'read' },
        jobs: { gate: { 'runs-on': 'ubuntu-latest', 'timeout-minutes': minutes, steps } },
      }
      return [join('.github', 'workflows', file), stringify(workflow, { nullStr: '', lineWidth: 0 })]
    }),
  )
}
