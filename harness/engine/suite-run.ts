import { addAbortListener } from 'node:events'
import { findThrowSites } from '../causes/index.ts'
import { describeFailure, GateError } from '../core/errors.ts'
import type { EarlierCall, Finding } from '../core/finding.ts'
import type { PlayedStep } from '../core/knowledge.ts'
import { nothingToCheck, timeRanOut } from '../core/reasons.ts'
import type { SuiteReport } from '../core/report.ts'
import type { Case } from '../core/settings/cases.ts'
import type { SuiteContext } from '../core/suite.ts'
import { weighAgainstUpstreams } from '../http/weigh.ts'
import { within } from '../system/wait.ts'
import { createContext, type Assignment } from './context.ts'
import { checkLapses } from './lapses.ts'
import { Recorder } from './recorder.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'
import { stoppable } from './stoppable.ts'
import { TimeRanOut, unlimited, until, type TimeShare } from './time-limit.ts'
import { Workers } from './workers.ts'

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

/** Such a case needs no real answer: the requests suite plays it against a stand-in. */
function isOnlyAboutRequests(played: PlayedStep[], written: Case | undefined): boolean {
  const last = played.at(-1)?.outcome
  const expected = written?.steps.flatMap(({ expect }) => Object.keys(expect ?? {})) ?? []
  const isOfRequests =
    expected.includes('requests') && expected.every((key) => /^(?:requests|outcome)$/.test(key))
  return isOfRequests && last?.kind === 'withheld' && last.unproven !== undefined
}

/** A case is the user's own check, so a run in which one was kept back cannot pass. */
async function noteBlockedCases(run: RunState, session: Session): Promise<void> {
  for (const [at, played] of (await session.knowledge.playedCases()).entries()) {
    const blocked = played.find(({ outcome }) => outcome.kind === 'withheld')
    const name = session.cases[at]?.name
    if (blocked && !isOnlyAboutRequests(played, session.cases[at]))
      run.problems.add(
        `${name ? `The case "${name}"` : 'A case'} of ${blocked.call.skill} could not be sent: ${blocked.outcome.text}`,
      )
  }
}

/** A skill that works for some calls would otherwise pass for fully checked. */
function noteWithheldCalls(
  { callLog }: RunState,
  { skills, library }: SuiteContext,
  recorder: Recorder,
): void {
  const callable = new Set(library.callable)
  const checked = new Set(skills.filter((skill) => callable.has(skill)).map(({ name }) => name))
  for (const { skill, withheldCalls } of callLog.inSuite()) {
    const { succeeded = 0, withheld } = callLog.tallies.get(skill) ?? {}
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

/** An assignment in a whole run. */
export interface Task extends Assignment {
  share?: TimeShare
  /** The skills that a suite which goes skill by skill leaves out. */
  leftOut?: ReadonlySet<string>
}

type Work = (context: SuiteContext) => Promise<void> | void

/** How long a suite that was stopped gets to notice. */
const unwindingMs = 500

/** One suite at work, on one or more instances of the library. */
class SuiteRun {
  readonly #run: RunState
  readonly #session: Session
  readonly #task: Task
  readonly #recorder: Recorder
  readonly #workers: Workers
  readonly #context: SuiteContext
  readonly #cleanUps: (() => Promise<void>)[] = []
  readonly #stop = new AbortController()
  readonly #isDisruptive: boolean
  /** One for each worker. A doubt of one alone only says that its share of the skills gave it nothing to check. */
  readonly #doubts: (string | undefined)[] = []
  #failure: string | undefined

  constructor(run: RunState, session: Session, task: Task) {
    this.#run = run
    this.#session = session
    this.#task = task
    this.#isDisruptive = disruptive.has(task.suite.name)
    this.#recorder = new Recorder(task.suite, (text) =>
      this.#workers.sessions.reduce((tidy, one) => one.placeholders.contract(tidy), run.secrets.mask(text)),
    )
    this.#context = this.#contextOn(session)
    this.#workers = new Workers(run, session, this.#callable(), (task.share ?? unlimited).dueAt)
  }

  async complete(work: Work): Promise<{ report: SuiteReport; findings: Finding[] }> {
    const [run, recorder, { named, share = unlimited, leftOut }] = [this.#run, this.#recorder, this.#task]
    this.#beginLedger()
    const hadExplored = run.explored
    run.explored = false
    const working = this.#workers.do(
      (session, turn) => this.#workOn(session, turn, work),
      this.#task.suite.sharesSkills === true,
    )
    try {
      try {
        await unlessInterrupted(run.signal, until(share.stopAt, working))
        await unlessInterrupted(run.signal, run.invariants.report(this.#context))
      } catch (error) {
        if (error instanceof TimeRanOut) await this.#cutShort(working)
        else this.#failure = describeFailure(error)
        if (run.signal.aborted) await this.#cleanUp()
      }
      run.explored ||= hadExplored
      run.requestsSeen ||= this.#workers.sessions.some(({ instruments }) =>
        instruments.upstreams.wereCalled(),
      )
      await this.#reportWhatWasSeen()
      await this.#followUpFindings(share.stopAt)
    } finally {
      await this.#halt(() => this.#workers.dismiss())
    }
    const [doubt] = this.#doubts
    if (doubt !== undefined && !this.#doubts.includes(undefined)) recorder.inconclusive(doubt)
    // `--all` names only what is possible, and a suite with nothing to check was not.
    const mustConclude = named && (run.settings.suites !== undefined || recorder.hasDoubt)
    if (recorder.isEmpty && !run.settings.shard && !leftOut?.size) recorder.inconclusive(nothingToCheck)
    return { report: recorder.finish(mustConclude, this.#failure), findings: this.#findings() }
  }

  #contextOn(session: Session): SuiteContext {
    const context = createContext(this.#run, session, this.#task, this.#recorder, this.#cleanUps)
    return { ...context, skills: context.skills.filter(({ name }) => !this.#task.leftOut?.has(name)) }
  }

  #callable(): string[] {
    const callable = new Set(this.#context.library.callable)
    return this.#context.skills.filter((skill) => callable.has(skill)).map(({ name }) => name)
  }

  #beginLedger(): void {
    const { callLog, breaker, settings } = this.#run
    breaker.halfOpen(
      (subject) => subject.endsWith('()') || (callLog.tallies.get(subject)?.succeeded ?? 0) > 0,
    )
    callLog.forgetLapses()
    callLog.beginSuite()
    // To `regression`, a raw error is a finding only if it is new. It also damages stores on purpose.
    const judgesErrors = !this.#isDisruptive && this.#task.suite.name !== 'regression'
    callLog.incidents.isWatching = () => judgesErrors && this.#session.launcher.root === settings.root
    callLog.rateLimit.begin(!this.#isDisruptive)
  }

  async #workOn(session: Session, turn: Partial<SuiteContext>, work: Work): Promise<void> {
    const run = this.#run
    const at = this.#doubts.push(undefined) - 1
    const inconclusive = (reason: string): void => void (this.#doubts[at] ??= reason)
    await work(stoppable({ ...this.#contextOn(session), ...turn, inconclusive }, this.#stop.signal))
    this.#stop.signal.throwIfAborted()
    if (session.supervisor.failure)
      this.#failure = `After a crash or hang, it could not go on. ${session.supervisor.failure}`
    if (session !== this.#session) return
    if (run.explored && run.callLog.incidents.isWatching()) await noteBlockedCases(run, session)
    // Under load, refusals are what is measured.
    if (this.#task.suite.name !== 'load') this.#failure ??= await checkLapses(run, session)
  }

  async #cleanUp(): Promise<void> {
    await Promise.allSettled(this.#cleanUps.splice(0).map((cleanUp) => cleanUp()))
  }

  /** Whatever the suite still has under way while `ending` runs is neither counted nor reported. */
  async #halt(ending: () => Promise<unknown>): Promise<void> {
    this.#stop.abort(new TimeRanOut())
    this.#run.callLog.isDeaf = true
    await ending().finally(() => (this.#run.callLog.isDeaf = false))
  }

  async #cutShort(working: Promise<void>): Promise<void> {
    const [run, recorder, { suite }] = [this.#run, this.#recorder, this.#task]
    await this.#halt(async () => {
      await this.#cleanUp()
      for (const { supervisor } of this.#workers.sessions) supervisor.retire()
      await Promise.all(this.#workers.sessions.map(({ supervisor }) => supervisor.stop(timeRanOut)))
      await within(unwindingMs, Promise.allSettled([working]))
      await run.invariants.report({ ...this.#context, reset: async () => {}, restart: async () => {} })
    })
    recorder.notChecked({ reason: `${timeRanOut} before it had finished` })
    for (const skill of suite.bySkill ? this.#callable() : [])
      if (!recorder.hasCounted(skill)) recorder.notChecked({ skill, reason: `${timeRanOut} before its turn` })
    if (suite.onlyWhenNamed || recorder.isEmpty) recorder.inconclusive(timeRanOut)
    if (suite.name !== 'arguments') return
    if (recorder.isEmpty) run.problems.add('The time limit ran out before any skill was fuzzed.')
    if (this.#session.cases.length > 0)
      run.problems.add('The time limit ran out before all your cases were judged.')
  }

  async #reportWhatWasSeen(): Promise<void> {
    const [{ callLog, settings, signal }, recorder, { sessions }] = [this.#run, this.#recorder, this.#workers]
    const prerequisites = (args: unknown): EarlierCall[] =>
      sessions.map(({ knowledge }) => knowledge.prerequisites(args)).find(({ length }) => length > 0) ?? []
    const context = { ...this.#context, knowledge: { ...this.#context.knowledge, prerequisites } }
    callLog.leaks.take(context.knowledge).forEach(recorder.report)
    const malformed = callLog.malformed.take(context)
    if (this.#session.launcher.root === settings.root) malformed.forEach(recorder.report)
    const deaths = sessions.flatMap(({ library }) => library.takeCrashes())
    const unreported = await callLog.incidents.takeUnreported(
      context,
      this.#task.suite.name,
      this.#findings(),
      deaths,
    )
    if (!signal.aborted) unreported.forEach(recorder.report)
    if (!this.#isDisruptive) noteWithheldCalls(this.#run, context, recorder)
  }

  async #followUpFindings(stopAt: number): Promise<void> {
    const { incidents } = this.#run.callLog
    if (this.#failure !== undefined || !incidents.isWatching()) return
    // The calls that it repeats show nothing new.
    incidents.isWatching = () => false
    const timeLeftMs = (): number => (this.#stop.signal.aborted ? 0 : Math.max(0, stopAt - performance.now()))
    await weighAgainstUpstreams({ ...this.#context, timeLeftMs }, this.#recorder.findings)
    if (timeLeftMs() === 0) return
    const instances = this.#workers.sessions
      .filter(({ supervisor }) => supervisor.isUsable || supervisor === this.#session.supervisor)
      .map((session) => ({ context: this.#contextOn(session), expand: session.placeholders.expand }))
    await findThrowSites(instances, this.#findings())
  }

  #findings(): Finding[] {
    const findings = [...this.#recorder.findings.values()]
    if (this.#workers.sessions.length === 1) return findings
    // One worker may see, and be unable to place, what another has traced to its skill.
    const placed = new Set(findings.filter(({ skill }) => skill !== undefined).map(({ code }) => code))
    return findings.filter(
      ({ code, skill, place }) => skill !== undefined || place !== undefined || !placed.has(code),
    )
  }
}

/** Runs one suite, or with `work` something else in its name, and collects what it reports. */
export function runSuite(
  run: RunState,
  session: Session,
  task: Task,
  work?: Work,
): Promise<{ report: SuiteReport; findings: Finding[] }> {
  const suite = work ? { ...task.suite, sharesSkills: false } : task.suite
  return new SuiteRun(run, session, { ...task, suite }).complete(
    work ?? ((context) => runOnEverySkill(task, context)),
  )
}
