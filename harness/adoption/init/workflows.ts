import { join, relative } from 'node:path'
import { stringify } from 'yaml'
import { repositoryOf } from '../../system/project-files.ts'
import { needsOf, type Needs } from './workflow-needs.ts'
import { setUpOf, type SetUp, type Step } from './workflow-setup.ts'

export interface Workflows {
  /** By path. */
  texts: Record<string, string>
  /** The repository secrets that they read. */
  secrets: string[]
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

/** GitHub keeps names that start with GITHUB_ for itself. */
const secretOf = (variable: string): string =>
  variable === 'GITHUB_TOKEN' ? variable : variable.toUpperCase().replace(/^GITHUB_/, 'GH_')

/** A secret that is not set arrives as empty text, which the library would take for a value. */
function gateStep(
  needs: Needs,
  { program, canRunOlder }: SetUp,
  options: string,
  isPullRequest: boolean,
): Step {
  const compares = isPullRequest && !needs.isUrl && canRunOlder
  const variables = [...needs.variables, ...(needs.usesJudge ? ['OPENAI_API_KEY'] : [])]
  const env = {
    ...Object.fromEntries(variables.map((name) => [name, `\${{ secrets.${secretOf(name)} }}`])),
    ...(compares && { BASE_BRANCH: '${{ github.base_ref }}' }),
  }
  const lines = [
    ...needs.variables.map((name) => `: "\${${name}:?set the repository secret ${secretOf(name)}}"`),
    `${program} run${options}${compares ? ' --against "origin/$BASE_BRANCH"' : ''}`,
  ]
  return { run: lines.join('\n'), ...(Object.keys(env).length > 0 && { env }) }
}

/** GitHub workflows for pull requests, releases and a weekly drift check, to suit the config in `root`. */
export async function draftWorkflows(root: string): Promise<Workflows> {
  const repository = repositoryOf(root) ?? root
  const folder = relative(repository, root)
  const needs = await needsOf(root, repository)
  const setUp = setUpOf(root, repository, needs)
  const texts = Object.entries(workflows).map(([file, { name, on, options, minutes }]) => {
    const steps = [
      // `--against` and `rollback.from` check out other commits.
      { uses: 'actions/checkout@v5', ...(!('schedule' in on) && { with: { 'fetch-depth': 0 } }) },
      ...setUp.steps,
      gateStep(needs, setUp, options, 'pull_request' in on),
      {
        uses: 'actions/upload-artifact@v5',
        if: 'always()',
        with: { name: 'skillgate-reports', path: join(folder, 'reports') },
      },
    ]
    const defaults = folder ? { run: { 'working-directory': folder } } : undefined
    const gate = { 'runs-on': 'ubuntu-latest', 'timeout-minutes': minutes, defaults, steps }
    const workflow = { name, on, permissions: { contents: 'read' }, jobs: { gate } }
    return [join('.github', 'workflows', file), stringify(workflow, { nullStr: '', lineWidth: 0 })]
  })
  const secrets = needs.variables.map(secretOf).filter((name) => name !== 'GITHUB_TOKEN')
  return { texts: Object.fromEntries(texts), secrets }
}
