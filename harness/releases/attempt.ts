import { addAbortListener } from 'node:events'
import type { Launcher, LaunchOptions } from '../core/launcher.ts'
import { within } from '../system/wait.ts'

/** How a build, a deploy or a revert ended. */
export type Attempt = { kind: 'done' } | { kind: 'failed' | 'hung'; description: string; output: string }

interface AttemptOptions extends Pick<LaunchOptions, 'cwd'> {
  role: 'tool' | 'operator'
  timeoutMs: number
  signal?: AbortSignal
}

const keptOutputLength = 1500

export async function attempt(
  launcher: Launcher,
  command: string[],
  { timeoutMs, signal, ...options }: AttemptOptions,
): Promise<Attempt> {
  const child = launcher.start(command, options)
  let stdout = ''
  child.stdout
    .setEncoding('utf8')
    .on('data', (text: string) => (stdout = (stdout + text).slice(-keptOutputLength)))
  child.stdin.end()
  const listener = signal && addAbortListener(signal, () => void child.stop())
  const exit = await within(timeoutMs, child.exited)
  listener?.[Symbol.dispose]()
  if (exit?.code === 0 && !signal?.aborted) return { kind: 'done' }

  // What is left of a deploy that was cut short must not finish behind the revert's back.
  if (!exit || signal?.aborted) await child.stop()
  const output = `${stdout}\n${child.stderrTail()}`.trim().slice(-keptOutputLength)
  return exit
    ? { kind: 'failed', description: exit.description, output }
    : { kind: 'hung', description: `hung: it had not ended after ${timeoutMs / 1000} s`, output }
}

/** Completes "The deploy …". */
export function describeAttempt({ description, output }: Exclude<Attempt, { kind: 'done' }>): string {
  return output ? `${description}:\n${output}` : `${description}.`
}
