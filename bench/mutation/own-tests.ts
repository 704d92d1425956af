import { spawnSync } from 'node:child_process'
import type { Library } from './libraries.ts'
import { python } from './project.ts'

const options = [
  '-q',
  '-rfE',
  '-p',
  'no:cacheprovider',
  '--continue-on-collection-errors',
  '-o',
  'addopts=',
  '-o',
  'pythonpath=.',
]

/**
 * Returns whether the library's own tests pass as its files are at the time. Those that fail with no mutant, under a
 * newer SDK or as root, are left out.
 */
export function ownTestsOf({ name, tests = [] }: Library, cwd: string): () => boolean {
  const program = python()
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1', HOME: `${cwd}.home`, NO_COLOR: '1' }
  const run = (...more: string[]): { status: number | null; stdout: string } =>
    spawnSync(program, ['-m', 'pytest', ...options, ...tests, ...more], {
      cwd,
      env,
      timeout: 60_000,
      encoding: 'utf8',
    })
  const first = run()
  const failing = [...first.stdout.matchAll(/^(?:FAILED|ERROR) (\S+)/gm)].flatMap(([, id]) => [
    id!.includes('::') ? '--deselect' : '--ignore',
    id!,
  ])
  const pass = (): boolean => run('-x', ...failing).status === 0
  if (first.status !== 0 && !pass()) throw new Error(`${name} fails its own tests:\n${first.stdout}`)
  return pass
}
