import type { Finding } from '../core/finding.ts'
import { mapStrings } from '../core/json.ts'
import { timeRanOut } from '../core/reasons.ts'
import type { SuiteReport } from '../core/report.ts'
import type { SuiteContext } from '../core/suite.ts'
import type { Acceptance } from './accepted.ts'
import { engineCodes } from './codes.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'
import { runSuite, type Task } from './suite-run.ts'

type Reproducer = (context: SuiteContext, finding: Finding) => Promise<void>

async function repeatCall({ knowledge, library }: SuiteContext, finding: Finding): Promise<void> {
  const { skill = '', input, reproduction } = finding
  await library.call({ skill, args: await knowledge.recreate(reproduction?.before ?? [], input) })
}

/** What makes a finding's own calls again. Without one, the suite's check of the skill is the reproduction. */
export function reproducerOf({ suite }: Pick<Task, 'suite'>, code = ''): Reproducer | undefined {
  const isSeenByEngine = code in engineCodes || !(code in suite.codes)
  return isSeenByEngine ? repeatCall : suite.replay?.bind(suite)
}

/** Whether the suite did all its work on the entry's skill, and got through to the handler if it called it. */
function wasChecked(entry: Acceptance, report: SuiteReport, { callLog }: RunState): boolean {
  const { skill } = entry
  if (entry.suite !== report.name || report.reason !== undefined) return false
  const isConcerned = (other: string | undefined): boolean =>
    skill === undefined || other === undefined || other === skill
  const hasGap = report.gaps.some((gap) => isConcerned(gap.skill))
  const isUnreached = callLog
    .inSuite()
    .some(
      (one) =>
        isConcerned(one.skill) &&
        one.succeeded === 0 &&
        one.calls > 0 &&
        (skill !== undefined || Object.hasOwn(report.skills, one.skill)),
    )
  return (skill === undefined || Object.hasOwn(report.skills, skill)) && !hasGap && !isUnreached
}

async function passes(
  run: RunState,
  session: Session,
  assignment: Task,
  entry: Acceptance,
): Promise<boolean> {
  const { id, code = '', skill: name = '', reproduction: { input, ...reproduction } = {} } = entry
  const suite = assignment.suite.name
  const stored = {
    id,
    suite,
    code,
    skill: name,
    severity: 'error',
    message: '',
    hint: '',
    input,
    reproduction,
  }
  const finding = mapStrings(stored as Finding, session.placeholders.expand)
  let isReached = false
  const { report, findings } = await runSuite(
    run,
    session,
    { ...assignment, onlySkill: name },
    async (context) => {
      const sent = (): number => run.callLog.tallies.get(name)?.calls ?? 0
      const before = sent()
      await reproducerOf(assignment, code)?.(context, finding)
      // A suite replays only what one answer can show. The call is made in any case, and the engine watches it.
      if (sent() === before) await repeatCall(context, finding)
      const skill = context.library.skill(name)
      context.count(1, name)
      isReached =
        sent() > before && skill !== undefined && (await context.knowledge.successes(skill)).length > 0
    },
  )
  return (
    isReached &&
    !report.reason &&
    report.gaps.every(({ reason }) => !reason.startsWith(timeRanOut)) &&
    !findings.some((found) => found.code === code && found.skill === name)
  )
}

/** The ids of the entries that a suite has not found again, and whose own reproduction now passes. */
export async function fixedAmong(
  missing: readonly Acceptance[],
  report: SuiteReport,
  assignment: Task,
  run: RunState,
  freshSession: () => Promise<Session>,
): Promise<string[]> {
  const fixed: string[] = []
  for (const entry of missing.filter((one) => wasChecked(one, report, run))) {
    const { code, skill, reproduction } = entry
    const hasOwnCalls = reproducerOf(assignment, code) !== undefined && skill !== undefined
    const isFixed =
      !hasOwnCalls ||
      (reproduction !== undefined &&
        (reproduction.input === undefined || (await passes(run, await freshSession(), assignment, entry))))
    if (isFixed) fixed.push(entry.id)
  }
  return fixed
}
