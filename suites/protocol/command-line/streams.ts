import type { Call } from '../../../harness/core/call.ts'
import { GateError } from '../../../harness/core/errors.ts'
import { parseJson } from '../../../harness/core/json.ts'
import type { Completed } from '../../../harness/core/launcher.ts'
import { isRefusal, readResult } from '../../../harness/oracle/refusals.ts'
import { clip } from '../../../harness/evidence/text.ts'
import type { CliDriver } from '../../../harness/platforms/command-line/driver.ts'
import { directEnding, writes } from '../calls.ts'
import type { AppUnderTest } from '../subject.ts'

type Cli = AppUnderTest<CliDriver>

type Ran = Completed & { evidence: { call: Call; observed: string } }

async function run(subject: Cli, call: Call): Promise<Ran> {
  const ran = await subject.platform.encoded(call, (argv, skill) =>
    subject.driver.run(argv, skill, subject.patience(call)),
  )
  if (ran.timedOut)
    throw new GateError(`The cli app did not end within the deadline on a call to ${call.skill}.`)
  if (ran.code === null) throw new GateError(`The cli app ${ran.description}. ${ran.stderr}`.trim())
  subject.count(call)
  const observed = `exit code ${ran.code}\nstdout: ${ran.stdout.trim()}\nstderr: ${ran.stderr.trim()}`
  return { ...ran, evidence: { call, observed } }
}

/** Whether whole lines come before a result in JSON, so that a pipe cannot parse it. */
function hasLinesBeforeJson(stdout: string): boolean {
  const starts = Array.from(stdout.matchAll(/^[[{]/gm), ({ index }) => index).slice(0, 20)
  const result = starts.find((start) => parseJson(stdout.slice(start)) !== undefined)
  // In JSON Lines, every line is a result.
  return result !== undefined && result > 0 && parseJson(stdout.split('\n', 1)[0]!) === undefined
}

async function checkSuccess(subject: Cli, call: Call): Promise<void> {
  const { code, stdout, stderr, evidence } = await run(subject, call)
  const [printed, complaint] = [stdout.trim(), stderr.trim()]
  if (code === 0 && !printed && complaint)
    subject.report('cli-stream-wrong', 'The result is on stderr, and stdout is empty.', {
      ...evidence,
      place: 'result',
    })
  else if (code === 0 && hasLinesBeforeJson(printed))
    subject.report('cli-stream-wrong', 'Other lines on stdout come before the JSON.', {
      ...evidence,
      place: 'noise',
      severity: 'warning',
    })
  else if (code !== 0 && printed && !complaint && !isRefusal(readResult(stdout).value))
    subject.report('cli-exit-code-wrong', `A call that succeeds exits with ${code}.`, {
      ...evidence,
      place: 'success',
    })
  else if (code !== 0)
    subject.notChecked(
      `a success, as ${call.skill} fails on the command line: ${clip(complaint || printed, 200)}`,
    )
}

async function checkFailure(subject: Cli, call: Call): Promise<void> {
  const { code, stdout, stderr, evidence } = await run(subject, call)
  if (code === 0)
    subject.report('cli-exit-code-wrong', 'A call that the library refuses exits with 0.', {
      ...evidence,
      place: 'failure',
    })
  else if (stderr.trim() === '')
    subject.report(
      'cli-stream-wrong',
      `A failure leaves stderr empty${stdout.trim() && ', and the error is on stdout'}.`,
      { ...evidence, place: 'error' },
    )
}

export async function checkStreams(subject: Cli): Promise<void> {
  const { context } = subject
  const successes = await directEnding(context, subject.callToEachSkill(), 'ok')
  if (successes.length === 0) subject.notChecked('a success, as no call that may be sent succeeded')
  // A write may rightly have nothing to print, so it is tried only for want of a read.
  const reads = successes.filter((call) => !writes(context, call))
  for (const call of reads.length > 0 ? reads : successes.slice(0, 1)) await checkSuccess(subject, call)
  // Behind a model, a refusal is one more thing to talk about, and no failure of the program.
  if (context.settings.platforms.cli?.model) return
  const refusals = await subject.refusedCalls()
  if (refusals.length === 0) subject.notChecked('a failure, as no call that may be sent was refused')
  for (const call of refusals) await checkFailure(subject, call)
}
