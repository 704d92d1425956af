import { createHash } from 'node:crypto'
import type { PlayedStep } from '../../harness/core/knowledge.ts'
import type { Case } from '../../harness/core/settings/cases.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { draftOf } from '../../harness/oracle/checks/draft.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { type Buckets } from './buckets.ts'
import { subjectOf, testCaseOf } from '../../harness/oracle/checks/subject.ts'
import { type Context } from './codes.ts'

/** A case keeps its id when others are added around it. */
function identityOf({ name, steps }: Case, scratch: string): string {
  const calls = JSON.stringify(steps.map(({ skill, args }) => [skill, args])).replaceAll(scratch, '')
  return name ?? createHash('sha1').update(calls).digest('hex').slice(0, 8)
}

function judgeStep(
  context: Context,
  written: Case,
  played: readonly PlayedStep[],
  at: number,
  known: Buckets | undefined,
): void {
  const { call, outcome, step, unmet } = played[at] as PlayedStep
  const earlier = played.slice(0, at)
  if (outcome.kind === 'withheld')
    return context.notChecked({ skill: call.skill, reason: `a case was not exercised: ${outcome.text}` })
  context.count(1, call.skill)
  const skill = context.library.skill(call.skill)
  const title = written.name ? `the case "${written.name}"` : 'one of your cases'
  const reproduction = earlier.length > 0 ? { before: earlier.map((played) => played.call) } : undefined
  const shortfall = unmet ?? (skill || step.expect ? undefined : 'the library declares no such skill')
  if (shortfall) {
    const place = identityOf(written, context.launcher.scratch)
    return context.report({
      code: 'case-failed',
      skill: call.skill,
      place,
      message: `In ${title}, ${shortfall}.`,
      input: call.args,
      observed: outcome.text,
      reproduction,
    })
  }
  if (!skill) return
  const subject = subjectOf(context, skill)
  const testCase = testCaseOf(call.args, title, subject)
  const failure = diagnose(testCase, outcome, subject)
  // What the user expects of a case is right, and one answer is too little to tell a rule across fields from a defect.
  const isExpected =
    step.expect !== undefined && ['invalid-accepted', 'failure-as-success'].includes(failure?.code ?? '')
  if (failure && !isExpected && !known?.has(failure) && failure.code !== 'wrongly-missing')
    context.report({ ...draftOf(context, skill.name, { testCase, outcome, failure }), reproduction })
}

/** Judges the steps for one skill. A defect that fuzzing has shown too, among `known`, stays one finding. */
export type CaseJudge = (skill: string, known?: Buckets) => void

/** Plays the cases, before anything else is sent. Each step is judged once, when its skill is named or at `finish`. */
export async function playCases(context: Context): Promise<{ judge: CaseJudge; finish(): void }> {
  const steps = (await context.knowledge.playedCases()).flatMap((played, index) =>
    played.map(({ call }, at) => ({ skill: call.skill, written: context.cases[index] as Case, played, at })),
  )
  const waiting = groupBy(steps, ({ skill }) => skill)
  const judge: CaseJudge = (skill, known) => {
    for (const { written, played, at } of waiting.get(skill) ?? [])
      judgeStep(context, written, played, at, known)
    waiting.delete(skill)
  }
  const mine = new Map(context.skills.map((skill) => [skill.name, skill]))
  return {
    judge,
    finish() {
      for (const name of waiting.keys()) {
        const skill = mine.get(name)
        if (skill ? context.claim(skill) : !context.library.skill(name)) judge(name)
      }
    },
  }
}
