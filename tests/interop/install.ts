import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'

declare module 'vitest' {
  interface ProvidedContext {
    /** Virtual environments with the newest frameworks, and with those on version 1 of the MCP SDK. */
    python: { newest: string; older: string }
  }
}

const here = import.meta.dirname

function environmentWith(requirements: string) {
  const script = join(here, '../../scripts/python-env')
  return execFileSync(script, [join(here, requirements)], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  }).trim()
}

export default function install(project: TestProject) {
  // Four majors of the AI SDK sit side by side, so not every wish for a peer or for a version of Node can be met.
  const flags =
    '--legacy-peer-deps --engine-strict=false --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error'
  execFileSync('npm', ['install', '--prefix', here, ...flags.split(' ')], { stdio: 'inherit' })
  project.provide('python', {
    newest: environmentWith('frameworks.txt'),
    older: environmentWith('older-frameworks.txt'),
  })
}
