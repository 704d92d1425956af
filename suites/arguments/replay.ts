import type { Finding } from '../../harness/core/finding.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { type Code, type Context } from './codes.ts'
import { crashWithin } from './late-crashes.ts'
import { subjectOf, testCaseOf } from '../../harness/oracle/checks/subject.ts'

/** What one answer shows by itself. For the other codes the suite runs again. */
const seenInOneAnswer = new Set([
  'crash',
  'hang',
  'raw-error',
  'stack-trace',
  'invalid-accepted',
  'failure-as-success',
  'output-schema-broken',
  'corrupt-result',
  'arguments-pollute-prototype',
])

/** Makes the finding's own calls again. */
export async function replay(context: Context, finding: Finding): Promise<void> {
  const { library, knowledge } = context
  const skill = library.skill(finding.skill ?? '')
  if (!skill || !seenInOneAnswer.has(finding.code)) return
  const subject = subjectOf(context, skill)
  const args = await knowledge.recreate(finding.reproduction?.before ?? [], finding.input)
  const calls = finding.reproduction?.together ?? [{ skill: skill.name, args }]
  const outcomes = await library.callAtOnce(calls)
  context.count(calls.length, skill.name)
  const shown = outcomes.find(
    (outcome, at) =>
      diagnose(testCaseOf(calls[at]?.args, '', subject), outcome, subject)?.code === finding.code,
  )
  const observed = shown?.text ?? (finding.code === 'crash' ? await crashWithin(context) : undefined)
  if (observed !== undefined) context.report({ ...finding, code: finding.code as Code, observed })
}
