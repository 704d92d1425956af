import type { Exchange } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import { diagnose } from './checks/index.ts'
import { draftOf } from './defects.ts'
import { subjectOf, trialOf } from './subject.ts'
import type { Context } from './trial.ts'

/** The crash or raw error that one call shows, whichever suite made it. */
export function judgeExchange(
  context: Context,
  { call, outcome }: Exchange,
  purpose: string,
): FindingDraft | undefined {
  const skill = context.library.skill(call.skill)
  if (!skill) return undefined
  const subject = subjectOf(context, skill)
  const trial = trialOf(call.args, purpose, subject)
  const symptom = diagnose(trial, outcome, subject)
  return symptom?.code === 'crash' || symptom?.code === 'raw-error'
    ? draftOf(context, skill.name, { trial, outcome, symptom })
    : undefined
}
