import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { GateError } from '../../../harness/core/errors.ts'
import type { Launcher } from '../../../harness/core/launcher.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { describeExit } from '../../../harness/system/child.ts'
import { packageFile } from '../../../harness/system/files.ts'
import { folderBeside } from '../../../harness/system/reaper.ts'
import { within } from '../../../harness/system/wait.ts'
import type { Scenario, Plan, Summary } from '../../../loadtests/plan.ts'
import type { Task } from '../mix/task.ts'
import { transportNames } from './front.ts'

const script = packageFile('loadtests', 'users.ts')
const mostUsers = 5000
/** For k6 to start and to write its summary, beyond the length of the test. */
const slackMs = 60_000

/** Shares out the users, or the rate, among the transports. */
export function scenariosOf({ settings, library }: SuiteContext, tasks: Task[]): Scenario[] {
  const { users, rate, p95, duration } = settings.load
  const names = transportNames(tasks)
  const shareOf = (total: number, at: number): number => Math.max(1, Math.floor((total + at) / names.length))
  // Enough users to hold the rate for as long as the library keeps its latency.
  const needed = rate ? Math.min(Math.max(users, Math.ceil((rate * p95) / 1000)), mostUsers) : users
  const timeoutMs =
    2 * Math.max(settings.timeout, ...library.callable.map((skill) => library.deadlineMs(skill)))
  return names.map((name, at) => ({
    name,
    users: shareOf(needed, at),
    rate: rate && shareOf(rate, at),
    durationMs: Math.round(duration),
    timeoutMs: Math.round(timeoutMs),
  }))
}

interface K6Run {
  launcher: Launcher
  k6: string
  plan: Plan
  signal?: AbortSignal
}

/** Runs a k6 command on our script, in a folder of its own, and returns the file named `output` there. */
async function invoke({ launcher, k6, plan, signal }: K6Run, words: string[]): Promise<Buffer | undefined> {
  const folder = folderBeside(launcher.scratch, 'k6')
  await writeFile(join(folder, 'plan.json'), JSON.stringify(plan))
  await writeFile(join(folder, 'config.json'), '{}')
  if (signal?.aborted) return undefined
  // The user's own K6_ variables and config file would change the test, or send its results elsewhere.
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('K6_'))
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    K6_NO_USAGE_REPORT: 'true',
  }
  const options = ['--quiet', '--config=config.json', `--env=PLAN=${join(folder, 'plan.json')}`]
  const child = launcher.start([k6, ...words, ...options, script], { role: 'tool', cwd: folder, env })
  child.stdout.resume()
  signal?.addEventListener('abort', () => void child.stop(0), { once: true })

  const longestMs = Math.max(...plan.scenarios.map((scenario) => scenario.durationMs + scenario.timeoutMs))
  const exit = await within(longestMs + slackMs, child.exited)
  await child.stop(0)
  if (signal?.aborted) return undefined
  if (exit?.code !== 0) throw new GateError(`k6 (${k6}) ${exit ? describeExit(child, exit) : 'did not end.'}`)
  return await readFile(join(folder, 'output')).catch(() => {
    throw new GateError(`${k6} wrote no result. Is it k6, version 1 or later?`)
  })
}

/** Runs the plan to its end. There is no summary when the signal cuts it short. */
export async function runK6(k6Run: K6Run): Promise<Summary | undefined> {
  // An empty address turns off k6's REST API, whose fixed port two runs would compete for.
  const output = await invoke(k6Run, ['run', '--address=', '--env=SUMMARY=output'])
  return output && (JSON.parse(output.toString()) as Summary)
}

/** The script and the plan as one file that `k6 run` takes. It holds no variable of this machine. */
export async function archiveK6(k6Run: Omit<K6Run, 'signal'>): Promise<Buffer> {
  return (await invoke(k6Run, ['archive', '--archive-out=output'])) as Buffer
}
