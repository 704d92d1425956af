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

/** These bring the library down on purpose, and judge what follows themselves. */
const disruptive = new Set(['load', 'rollback'])

/** A case is the user's own check, so a run in which one was kept back cannot pass. */
async function noteBlockedCases(run: RunState, session: Session): Promise<void> {
  for (const [at, played] of (await session.knowledge.playedCases()).entries()) {
    const blocked = played.find(({ outcome }) => outcome.kind === 'withheld')
    const name = session.cases[at]?.name
    if (blocked)
      run.problems.add(
        `${name ? `The case "${name}"` : 'A case'} of ${blocked.call.skill} could not be sent: ${blocked.outcome.text}`,
      )
  }
}

/** A skill that works for some calls would otherwise pass for fully checked. */
function noteWithheldCalls(
  { ledger }: RunState,
  { skills, library }: SuiteContext,
  recorder: Recorder,
): void {
  const callable = new Set(library.callable)
  const checked = new Set(skills.filter((skill) => callable.has(skill)).map(({ name }) => name))
  for (const { skill, withheldCalls } of ledger.inSuite()) {
    const { succeeded = 0, withheld } = ledger.tallies.get(skill) ?? {}
    if (withheldCalls > 0 && succeeded > 0 && checked.has(skill) && !recorder.hasGap(skill))
      recorder.notChecked({ skill, reason: `some calls were kept back: ${withheld}` })
  }
}

/** An MCP server may list more tools once some have been called. They get a round of their own. */
async function runOnEverySkill({ suite, onlySkill }: Assignment, context: SuiteContext): Promise<void> {
  const known = new Set(context.library.skills.map(({ name }) => name))
  await suite.run(context)
  const skills = context.library.skills.filter(({ name }) => !known.has(name))
  if (suite.bySkill && onlySkill === undefined && skills.length > 0) await suite.run({ ...context, skills })
}

/** Runs one suite, or with `work` something else in its name, and collects what it reports. */
export async function runSuite(
  run: RunState,
  session: Session,
  assignment: Assignment,
  work: (context: SuiteContext) => Promise<void> | void = (context) => runOnEverySkill(assignment, context),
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
  run.ledger.beginSuite()
  const { name } = assignment.suite
  const { incidents, leaks } = run.ledger
  incidents.isWatching = () => !disruptive.has(name) && session.launcher.root === run.settings.root
  run.ledger.rateLimit.begin(!disruptive.has(name))
  const hadExplored = run.explored
  run.explored = false
  let failure: string | undefined
  try {
    await unlessInterrupted(run.signal, Promise.resolve(context).then(work))
    if (run.explored && incidents.isWatching()) await noteBlockedCases(run, session)
    if (session.supervisor.failure)
      failure = `After a crash or hang, it could not go on. ${session.supervisor.failure}`
    // Under load, refusals are what is measured.
    else if (assignment.suite.name !== 'load')
      failure = await unlessInterrupted(run.signal, checkLapses(run, session, recorder))
    await unlessInterrupted(run.signal, run.invariants.report(context))
  } catch (error) {
    failure = describeFailure(error)
    if (run.signal.aborted) await Promise.allSettled(cleanUps.map((cleanUp) => cleanUp()))
  }
  run.explored ||= hadExplored
  run.requestsSeen ||= session.instruments.upstreams.wereCalled()
  leaks.take(session.knowledge).forEach(recorder.report)
  const malformed = run.ledger.malformed.take(context)
  if (session.launcher.root === run.settings.root) malformed.forEach(recorder.report)
  const unreported = await incidents.takeUnreported(context, name, [...recorder.findings.values()])
  if (!run.signal.aborted) unreported.forEach(recorder.report)
  if (!disruptive.has(name)) noteWithheldCalls(run, context, recorder)
  // `--all` names only what is possible, and a suite with nothing to check was not.
  const mustConclude = assignment.named && (run.settings.suites !== undefined || recorder.hasDoubt)
  if (recorder.isEmpty && !run.settings.shard) recorder.inconclusive(nothingToCheck)
  return { report: recorder.finish(mustConclude, failure), findings: [...recorder.findings.values()] }
}
