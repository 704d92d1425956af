import { resolve } from 'node:path'
import { describeFailure } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import { mapStrings } from '../core/json.ts'
import type { Library } from '../core/library.ts'
import type { Report, SuiteReport } from '../core/report.ts'
import type { Suite } from '../core/suite.ts'
import {
  acceptanceNotes,
  entriesFor,
  markAccepted,
  readAccepted,
  unmatched,
  type Acceptance,
} from './accepted.ts'
import { idleGlobNotes } from './advice.ts'
import { untouchedSkills } from './changed/index.ts'
import { situationOf } from './context.ts'
import { coverageProblems } from './coverage.ts'
import { Instances } from './instances.ts'
import { excuse, isNamed, knownSuites, outOfTime, preload } from './plan.ts'
import { fixedAmong } from './recheck.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'
import { reportSkills } from './skill-reports.ts'
import { interrupted, runSuite, unlessInterrupted } from './suite-run.ts'
import type { Trace } from './trace.ts'
import { endOfWork, shareOf, TimeRanOut, until } from './time-limit.ts'
import { reweigh, withStatus } from './verdict.ts'

/** Runs the suites one after another, each on an instance of the library that no other has changed, into `report`. */
export class Gate {
  readonly #run: RunState
  readonly #report: Report
  readonly #endAt: number
  readonly #instances: Instances
  #untouched: Promise<ReadonlySet<string>> | undefined
  /** The library as it first started. */
  #library: Library | undefined
  #isIsolated = false
  #suiteName = ''

  /** The limit on time counts from `startedAt`. */
  constructor(run: RunState, report: Report, startedAt: number) {
    this.#endAt = endOfWork(startedAt, run.settings.timeLimit)
    this.#run = run
    this.#report = report
    this.#instances = new Instances(run, this.#endAt)
  }

  async runSuites(trace: Trace | undefined): Promise<void> {
    const { settings, callLog } = this.#run
    const suites = knownSuites(settings)
    const accepted = await readAccepted(resolve(settings.root, settings.accepted))
    callLog.trace = trace && ((call) => trace.write({ suite: this.#suiteName, ...call }))
    try {
      const first = await this.#instances.fresh(() => preload(suites, settings))
      this.#library = first.library
      this.#isIsolated = first.isIsolated
      const { name, version } = first.library.info
      this.#report.library = { name, version }
      const own = entriesFor(mapStrings(this.#report, this.#run.secrets.mask), accepted)
      for (const [at, suite] of suites.entries())
        await this.#runSuite(suite, suites.slice(at + 1), first, own)
    } catch (error) {
      this.#report.problems.push(
        error instanceof TimeRanOut
          ? 'The time limit ran out before the library had started.'
          : describeFailure(error),
      )
      for (const suite of suites.slice(this.#report.suites.length))
        this.#report.suites.push(excuse(suite, settings, undefined)!)
    } finally {
      await this.#instances.close()
      callLog.trace = undefined
      this.#report.problems.push(...(trace?.flush() ?? []))
    }
    this.#sumUp(accepted)
  }

  #excuse(suite: Suite, first: Session): SuiteReport | undefined {
    const { settings, signal } = this.#run
    const named = isNamed(suite, settings)
    return excuse(suite, settings, signal.aborted ? undefined : situationOf(this.#run, first, named))
  }

  async #check(
    suite: Suite,
    later: readonly Suite[],
    accepted: readonly Acceptance[],
  ): Promise<{ report: SuiteReport; findings: Finding[] }> {
    const run = this.#run
    if (performance.now() >= this.#endAt) throw new TimeRanOut()
    this.#suiteName = suite.name
    run.emit({ kind: 'suite-started', suite: suite.name })
    const named = isNamed(suite, run.settings)
    const leftOut = suite.bySkill ? await (this.#untouched ??= this.#findUntouched()) : undefined
    const session = await this.#instances.fresh()
    // A suite that runs only when named measures time, or changes what a start would meet.
    if (later.length > 0 && !suite.onlyWhenNamed) this.#instances.startSpare()
    const share = shareOf(suite, later, this.#endAt, this.#instances.startMs)
    const { report, findings } = await runSuite(run, session, { suite, named, share, leftOut })
    // A library with a defect may have been changed by calls that claim to change nothing.
    this.#instances.isSpoilt =
      session.isSpoilt || (session.library.wasCalled && findings.some(({ severity }) => severity === 'error'))
    // An entry that there is no time to try stays.
    const missing = performance.now() < share.dueAt ? unmatched(findings, accepted) : []
    const fixed = await fixedAmong(missing, report, { suite, named, share }, run, async () => {
      this.#instances.isSpoilt = true
      return this.#instances.fresh().finally(() => (this.#instances.isSpoilt = true))
    }).catch((error) => (error instanceof TimeRanOut ? [] : Promise.reject(error)))
    return { report: fixed.length > 0 ? { ...report, fixed } : report, findings }
  }

  async #findUntouched(): Promise<ReadonlySet<string>> {
    const { changed } = this.#run.settings
    if (changed === undefined) return new Set()
    const session = await this.#instances.fresh()
    const finding = until(this.#endAt, untouchedSkills(this.#run, session, changed))
    return unlessInterrupted(this.#run.signal, finding).finally(
      () => (this.#instances.isSpoilt = session.library.wasCalled),
    )
  }

  async #runSuite(
    suite: Suite,
    after: readonly Suite[],
    first: Session,
    accepted: readonly Acceptance[],
  ): Promise<void> {
    const { settings, emit } = this.#run
    const excused = this.#excuse(suite, first)
    const later = after.filter((next) => !excused && !this.#excuse(next, first))
    let { report, findings } = excused
      ? { report: excused, findings: [] as Finding[] }
      : await this.#check(suite, later, accepted).catch((error) =>
          error instanceof TimeRanOut
            ? { report: outOfTime(suite, settings), findings: [] }
            : Promise.reject(error),
        )
    if (report.status === 'errored') {
      this.#report.problems.push(
        report.reason === interrupted ? interrupted : `${suite.name} could not be checked: ${report.reason}`,
      )
    }
    this.#run.findings = this.#run.findings.concat(findings)
    findings = markAccepted(reweigh(findings, settings.severity), accepted)
    report = withStatus(report, findings, settings.strict)
    this.#report.findings = this.#report.findings.concat(findings)
    this.#report.suites.push(report)
    emit({ kind: 'suite-finished', report })
  }

  #sumUp(accepted: readonly Acceptance[]): void {
    const [run, report, library] = [this.#run, this.#report, this.#library]
    if (run.signal.aborted && !report.problems.includes(interrupted)) report.problems.push(interrupted)
    if (!library) return
    report.skills = reportSkills(run, library, report.suites, this.#isIsolated)
    if (!run.signal.aborted) report.problems.push(...run.problems, ...coverageProblems(run, library, report))
    report.notes = [
      ...report.notes,
      ...run.notes,
      ...idleGlobNotes(run, library),
      ...run.invariants.idle(library.skills).map(({ name }) => `The invariant "${name}" names no skill.`),
      ...acceptanceNotes(mapStrings(report, run.secrets.mask), accepted),
    ]
  }
}
