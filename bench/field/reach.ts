import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { TracedCall } from '../../harness/core/report.ts'
import { isEmptyResult } from '../../harness/oracle/classifier.ts'
import { outcomeOfResult } from '../../harness/oracle/refusals.ts'

/** A refusal that repeats such text is too long to be known for one. */
const longText = /"[^"]{150,}"/

/** Stricter than the report: "Document does not exist" is no success, however it is marked. */
function isRealSuccess({ outcome, args, text }: TracedCall): boolean {
  if (outcome !== 'ok' || longText.test(JSON.stringify(args) ?? '')) return false
  const answer = outcomeOfResult(text)
  return answer.kind === 'ok' && !isEmptyResult(answer)
}

/** The skills that succeeded, by the trace in a run's folder. */
export function skillsReached(folder: string): Set<string> {
  const lines = readFileSync(join(folder, 'trace.jsonl'), 'utf8').split('\n').filter(Boolean)
  const calls = lines.map((line) => JSON.parse(line) as TracedCall)
  return new Set(calls.filter(isRealSuccess).map(({ skill }) => skill))
}
