import type { Exchange, Outcome } from '../../core/call.ts'
import type { FindingDraft } from '../../core/finding.ts'
import { placeOf } from '../../core/json.ts'
import { jsonComplaint } from '../../lexicon/runtimes.ts'
import type { AnswerCode } from './codes.ts'
import { diagnose } from './index.ts'
import { subjectOf, testCaseOf } from './subject.ts'
import type { CheckContext, Failure, TestCase } from './types.ts'

const hintsByOrigin = new Map([
  [
    'database',
    'Pass values as parameters of the query, and turn a failed constraint into a refusal that names the field.',
  ],
  [
    'shell',
    'Run the program with a list of arguments and no shell, and turn its failure into a plain refusal.',
  ],
])

function attemptOf({ purpose, violation }: TestCase, path: string): string {
  if (!path || purpose.includes(path)) return purpose
  return violation ? `${purpose} (${path})` : `${purpose} in ${path}`
}

export function draftOf(
  context: CheckContext,
  skill: string,
  { testCase, outcome, failure }: { testCase: TestCase; outcome: Outcome; failure: Failure },
): FindingDraft<AnswerCode> {
  const path = placeOf(testCase.violation?.path ?? testCase.path ?? [])
  const before = context.knowledge.prerequisites(testCase.args, skill)
  const place = failure.place ?? path
  const samples = context.knowledge.samplesIn(testCase.args)
  const placed = samples.length > 0 ? ` skillgate had put sample content at ${samples.join(' and ')}.` : ''
  // Shrinking may leave nothing of what was tried, and then the input speaks for itself.
  const found = testCase.purpose && ` Found by trying ${attemptOf(testCase, path)}.`
  return {
    code: failure.code,
    skill,
    // The mark of a doubt is part of ids that users have stored.
    place: failure.severity ? `${place}?` : place,
    severity: failure.mayBeMeant ? 'warning' : failure.severity,
    message: `It ${failure.what}.${found}${placed}`,
    hint: failure.code === 'raw-error' ? hintsByOrigin.get(failure.signature) : failure.hint,
    input: testCase.args,
    observed: outcome.text,
    reproduction: before.length > 0 ? { before } : undefined,
  }
}

/** The crash or raw error that one call shows, whichever suite made it. */
export function judgeExchange(
  context: CheckContext,
  { call, outcome }: Exchange,
  purpose = '',
): FindingDraft | undefined {
  const skill = context.library.skill(call.skill)
  if (!skill) return undefined
  const subject = subjectOf(context, skill)
  const testCase = testCaseOf(call.args, purpose, subject)
  const failure = diagnose(testCase, outcome, subject)
  if (failure?.code !== 'crash' && failure?.code !== 'raw-error') return undefined
  const draft = draftOf(context, skill.name, { testCase, outcome, failure })
  if (failure.code === 'crash' || !jsonComplaint.test(outcome.text)) return draft
  const hint =
    'If this input holds no JSON, an earlier call has torn the store: lock around writes, and replace files atomically.'
  return { ...draft, cause: 'stored data', hint }
}
