import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { x } from 'tinyexec'
import type { Report } from '../../harness/core/report.ts'
import { packageFile } from '../../harness/system/files.ts'

export const bin = packageFile('dist/harness/cli/bin.js')
export const folder = mkdtempSync(join(tmpdir(), 'skillgate-bench-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
/** Where targets count their calls. What they write elsewhere is thrown away. */
const logs = join(folder, 'logs')
mkdirSync(logs)

/** One line of the table. The ratio is what counts: both figures are measured in this run. */
export interface Row {
  work: string
  skillgate: string
  beside: string
  ratio: string
  target: string
  met: boolean
}

const compiled = packageFile('.cache/bench')

/** The targets as plain JavaScript, so that their start-up is not a compiler's. */
export function compileTargets(): void {
  mkdirSync(compiled, { recursive: true })
  execFileSync(packageFile('node_modules/.bin/tsc'), [
    '-p',
    packageFile('bench/targets'),
    '--outDir',
    compiled,
  ])
}

export const target = (name: string): string => join(compiled, `${name}.js`)

export async function timed(
  command: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<number> {
  const started = performance.now()
  await x(command, args, { nodeOptions: { cwd: folder, env } })
  return performance.now() - started
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`

interface Run {
  report: Report
  ms: number
}

async function run(args: string[], env: Record<string, string> = {}): Promise<Run> {
  const ms = await timed(process.execPath, [bin, 'run', '--seed', '1', '--disposable', logs, ...args], env)
  return { ms, report: JSON.parse(readFileSync(join(folder, 'reports/report.json'), 'utf8')) as Report }
}

/** A run that must come to a verdict. */
export async function gate(args: string[], env?: Record<string, string>): Promise<Run> {
  const ran = await run(args, env)
  if (ran.report.verdict === 'error') throw new Error(ran.report.problems.join('\n'))
  return ran
}

/** A run, with the most memory that skillgate's own process held. */
export async function measuredRun(args: string[], nodeOptions = ''): Promise<Run & { megabytes: number }> {
  const [probe, peakFile] = [join(folder, 'peak.cjs'), join(folder, 'peak')]
  const notePeak = `require('fs').writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS))`
  writeFileSync(probe, `process.on('exit', () => ${notePeak})`)
  const ran = await run(args, { NODE_OPTIONS: `--require ${probe} ${nodeOptions}` })
  return { ...ran, megabytes: Math.round(Number(readFileSync(peakFile, 'utf8')) / 1024) }
}

/** The median of each measure, taken in turns so that a noisy moment hits all alike. */
export async function medians<Name extends string>(
  rounds: number,
  measures: Record<Name, () => Promise<number> | number>,
): Promise<Record<Name, number>> {
  const samples = Object.entries<() => Promise<number> | number>(measures).map(([name, measure]) => ({
    name,
    measure,
    values: [] as number[],
  }))
  for (let round = 0; round < rounds; round++)
    for (const { measure, values } of samples) values.push(await measure())
  return Object.fromEntries(
    samples.map(({ name, values }) => [name, values.sort((a, b) => a - b)[rounds >> 1]]),
  ) as Record<Name, number>
}

/** Calls a second as the target itself counted them while `client` ran. */
export async function rateAtTarget(client: (logFile: string) => Promise<unknown>): Promise<number> {
  const file = join(mkdtempSync(join(logs, 'log-')), 'calls.jsonl')
  await client(file)
  const entries = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { calls: number; ms: number })
  const { calls, ms } = entries.reduce((most, entry) => (entry.calls > most.calls ? entry : most))
  return (1000 * calls) / ms
}

export function rateRow(work: string, ours: number, other: string, theirs: number, least: number): Row {
  const perSecond = (rate: number): string => `${Math.round(rate).toLocaleString('en-US')}/s`
  return {
    work,
    skillgate: perSecond(ours),
    beside: `${other}: ${perSecond(theirs)}`,
    ratio: (ours / theirs).toFixed(2),
    target: `≥ ${least}`,
    met: ours / theirs >= least,
  }
}
