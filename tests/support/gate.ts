import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { x } from 'tinyexec'
import { onTestFinished } from 'vitest'
import type { Report } from '../../harness/core/report.ts'
import { packageFile } from '../../harness/system/files.ts'

export const bin = packageFile('dist/harness/cli/bin.js')

export const fixture = (path: string) => packageFile('fixtures', path)

/** A temporary project that can import our dependencies. It is removed when the test ends. */
export function project(files: Record<string, string | object> = {}) {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'skillgate-test-')))
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }))
  symlinkSync(packageFile('node_modules'), join(parent, 'node_modules'))
  const folder = join(parent, 'project')
  mkdirSync(folder)
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
  return folder
}

/** Runs the built CLI, in an empty project unless `cwd` is given, and reads `reports/report.json` there. */
export async function skillgate(
  args: string[],
  { cwd = project(), env = {} as Record<string, string>, prefix = [] as string[] } = {},
) {
  const [program, ...words] = [...prefix, process.execPath, bin, ...args]
  const { exitCode, stdout, stderr } = await x(program!, words, {
    nodeOptions: { cwd, env: { NO_COLOR: '1', GITHUB_ACTIONS: '', GITHUB_STEP_SUMMARY: '', ...env } },
  })
  const file = join(cwd, 'reports/report.json')
  const report = (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined) as Report
  return { exitCode, stdout, stderr, output: stdout + stderr, report, cwd }
}

/** The sorted `skill code` of each finding of one severity. */
export function codesOf(report: Report, severity = 'error') {
  return report.findings
    .filter((finding) => finding.severity === severity)
    .map(({ skill, code }) => (skill ? `${skill} ${code}` : code))
    .sort()
}
