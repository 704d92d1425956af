import type { Outcome } from '../../core/call.ts'
import type { Check, Subject, Failure, TestCase } from './types.ts'
import { acceptedInvalid, disguisedFailures } from './acceptance.ts'
import { corruption, corruptRefusal, evaluation, oversize } from './corruption.ts'
import { outputSchema } from './output-schema.ts'
import { pasting } from './pasting.ts'
import { bareComplaints, maskedExceptions, rawErrors } from './raw-errors.ts'
import { undeclaredConstraints, wronglyMissing } from './refusals.ts'
import { stackTraces } from './stack-traces.ts'
import { survival } from './survival.ts'

/** The gravest first: an answer has one diagnosis. */
const checks: Check[] = [
  survival,
  evaluation,
  rawErrors,
  maskedExceptions,
  stackTraces,
  bareComplaints,
  disguisedFailures,
  acceptedInvalid,
  outputSchema,
  corruption,
  pasting,
  wronglyMissing,
  corruptRefusal,
  undeclaredConstraints,
  oversize,
]

export function diagnose(testCase: TestCase, outcome: Outcome, subject: Subject): Failure | undefined {
  if (outcome.kind === 'withheld') return undefined
  for (const check of checks) {
    const failure = check(testCase, outcome, subject)
    if (failure) return failure
  }
  return undefined
}
