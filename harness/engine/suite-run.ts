import { addAbortListener } from 'node:events'
import { describeFailure, GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import { nothingToCheck } from '../core/reasons.ts'
import type { SuiteReport } from '../core/report.ts'
import type { SuiteContext } from '../core/suite.ts'
import { createContext, type Assignment } from './context.ts'
import { checkLapses } from './lapses.ts'
import { Recorder } from './recorder.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'

export const interrupted = 'The run was interrupted.'

/** What `work` gives, unless the run is interrupted first. */
export function unlessInterrupted<Value>(
  signal: AbortSignal | undefined,
  work: Promise<Value>,
): Promise<Value> {
  if (!signal) return work
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(new GateError(interrupted)))
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]())
  })
}

function reportLeaks(run: RunState, session: Session, recorder: Recorder): void {
  for (const { call, outcome, secret } of run.ledger.takeLeaks()) {
    const around = Math.max(0, outcome.text.indexOf('[secret ') - 300)
    recorder.report({
      code: 'secret-leak',
      skill: call.skill,
      place: secret,
      message: `The answer holds the value of ${secret}.`,
      input: call.args,
      observed: outcome.text.slice(around),
      reproduction: { before: session.knowledge.prerequisites(call.args) },
    })
  }
}

/** Runs one suite, or with `work` something else in its name, and collects what it reports. */
export async function runSuite(
  run: RunState,
  session: Session,
  assignment: Assignment,
  work: (context: SuiteContext) => Promise<void> | void = (context) => assignment.suite.run(context),
): Promise<{ report: SuiteReport; findings: Finding[] }> {
  const recorder = new Recorder(assignment.suite, (text) =>
    session.placeholders.contract(run.secrets.mask(text)),
  )
  const cleanUps: (() => Promise<void>)[] = []
  const context = createContext(run, session, assignment, recorder, cleanUps)
  run.strikes.pardon(
    (subject) => subject.endsWith('()') || (run.ledger.tallies.get(subject)?.succeeded ?? 0) > 0,
  )
  run.ledger.forgetLapses()
  let failure: string | undefined
  try {
    await unlessInterrupted(run.signal, Promise.resolve(context).then(work))
    if (session.supervisor.failure)
      failure = `After a crash or hang, it could not go on. ${session.supervisor.failure}`
    // Under load, refusals are what is measured.
    else if (assignment.suite.name !== 'load')
      failure = await unlessInterrupted(run.signal, checkLapses(run, session, recorder))
  } catch (error) {
    failure = describeFailure(error)
    if (run.signal.aborted) await Promise.allSettled(cleanUps.map((cleanUp) => cleanUp()))
  }
  reportLeaks(run, session, recorder)
  // `--all` names only what is possible, and a suite with nothing to check was not.
  const mustConclude = assignment.named && (run.settings.suites !== undefined || recorder.hasDoubt)
  if (recorder.isEmpty && !run.settings.shard) recorder.inconclusive(nothingToCheck)
  return { report: recorder.finish(mustConclude, failure), findings: [...recorder.findings.values()] }
}
