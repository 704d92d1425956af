import type { Call, Outcome } from '../../../harness/core/call.ts'
import { GateError } from '../../../harness/core/errors.ts'
import type { Completed } from '../../../harness/core/launcher.ts'
import { isRefusal, readResult } from '../../../harness/evidence/refusals.ts'
import { clip } from '../../../harness/evidence/text.ts'
import type { CliDriver } from '../../../harness/platforms/command-line/driver.ts'
import { invalidCalls, likelyCalls } from '../calls.ts'
import type { Subject } from '../subject.ts'

type Cli = Subject<CliDriver>

const triedSkills = 4

async function run(
  subject: Cli,
  call: Call,
): Promise<Completed & { evidence: { call: Call; observed: string } }> {
  const ran = await subject.platform.encoded(call, (argv, skill) =>
    subject.driver.run(argv, skill, subject.patience(call)),
  )
  if (ran.timedOut)
    throw new GateError(`The cli app did not end within the deadline on a call to ${call.skill}.`)
  if (ran.code === null) throw new GateError(`The cli app ${ran.description}. ${ran.stderr}`.trim())
  subject.count(call)
  return {
    ...ran,
    evidence: {
      call,
      observed: `exit code ${ran.code}\nstdout: ${ran.stdout.trim()}\nstderr: ${ran.stderr.trim()}`,
    },
  }
}

/** The first call that ends this way at the library's own door, twice, so that it should on the command line too. */
async function callEnding({ context }: Cli, calls: Call[], kind: Outcome['kind']): Promise<Call | undefined> {
  const ends = async (call: Call): Promise<boolean> => (await context.library.call(call)).kind === kind
  for (const call of calls) if ((await ends(call)) && (await ends(call))) return call
  return undefined
}

async function checkSuccess(subject: Cli): Promise<void> {
  const call = await callEnding(subject, subject.sendable(likelyCalls(subject.context)), 'ok')
  if (!call) return subject.notChecked('a success, as no call that may be sent succeeded')
  const { code, stdout, stderr, evidence } = await run(subject, call)
  const hasResult = stdout.trim() !== '' && !isRefusal(readResult(stdout).value)
  if (code === 0 && stdout.trim() === '' && stderr.trim() !== '')
    subject.report('cli-stream-wrong', 'The result is on stderr, and stdout is empty.', {
      ...evidence,
      place: 'result',
    })
  else if (code !== 0 && hasResult && stderr.trim() === '')
    subject.report('cli-exit-code-wrong', `A call that succeeds exits with ${code}.`, {
      ...evidence,
      place: 'success',
    })
  else if (code !== 0)
    subject.notChecked(
      `a success, as ${call.skill} fails on the command line: ${clip((stderr || stdout).trim(), 200)}`,
    )
}

async function checkFailure(subject: Cli): Promise<void> {
  const call = await callEnding(
    subject,
    subject.sendable(invalidCalls(subject.context, triedSkills).flat()),
    'refused',
  )
  if (!call) return subject.notChecked('a failure, as no call that may be sent was refused')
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
  await checkSuccess(subject)
  // Behind a model, a refusal is one more thing to talk about, and no failure of the program.
  if (!subject.context.settings.platforms.cli?.model) await checkFailure(subject)
}
