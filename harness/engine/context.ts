import type { Suite, SuiteContext, Situation } from '../core/suite.ts'
import type { Recorder } from './recorder.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'
import { isInShard } from './shards.ts'

export interface Assignment {
  suite: Suite
  named: boolean
  /** Check this skill alone. */
  onlySkill?: string
}

export function situationOf(run: RunState, session: Session, named: boolean): Situation {
  return {
    settings: run.settings,
    library: session.library,
    cases: session.cases,
    named,
    spansArrived: run.spansArrived,
    requestsSeen: run.requestsSeen,
  }
}

export function createContext(
  run: RunState,
  session: Session,
  { suite, named, onlySkill }: Assignment,
  recorder: Recorder,
  cleanUps: (() => Promise<void>)[],
): SuiteContext {
  const { library, knowledge, platforms, instruments, launcher } = session
  const isMine = (name: string): boolean =>
    onlySkill === undefined ? isInShard(name, run.settings.shard) : name === onlySkill
  return {
    ...situationOf(run, session, named),
    library,
    skills: library.skills.filter(({ name }) => !suite.bySkill || isMine(name)),
    claim: () => true,
    timeLeftMs: () => Infinity,
    seed: run.seedFor(suite.name),
    inputs: session.inputsFor(suite.name),
    knowledge,
    platforms,
    instruments,
    effects: session.sandbox.effects,
    containment: session.sandbox,
    traces: session.traces,
    coverage: session.coverage,
    launcher,
    secrets: run.secrets,
    model: run.model,
    restart: (root) => session.restart(root),
    reset: (options) => session.reset(options),
    forgive: () => run.breaker.halfOpen(() => true),
    earlierFindings: run.findings,
    report: recorder.report,
    count: recorder.count,
    notChecked: recorder.notChecked,
    inconclusive: recorder.inconclusive,
    show: recorder.show,
    progress: (text) => run.emit({ kind: 'progress', suite: suite.name, text }),
    notice: (text) => run.emit({ kind: 'notice', text: run.secrets.mask(text) }),
    signal: run.signal,
    onInterrupt: (cleanUp) => cleanUps.push(cleanUp),
  }
}
