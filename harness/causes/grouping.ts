import { createHash } from 'node:crypto'
import type { Finding } from '../core/finding.ts'
import { forEachLeaf } from '../core/json.ts'
import { findRawError } from '../oracle/raw-errors.ts'

/** The one cause that holds across codes: a check against the schema would turn all these calls away. */
export const unvalidated = 'arguments are not validated'

/** What findings of one code must share to have one cause. */
type Basis = 'library' | 'place' | 'message' | 'exception' | 'skill'

export const basisByCode: Record<string, Basis> = {
  // One way of answering, or one missing lock.
  'failure-as-success': 'library',
  'stack-trace': 'library',
  'stdout-noise': 'library',
  'fault-reported-as-success': 'library',
  'fault-gets-no-answer': 'library',
  'write-sent-twice': 'library',
  'lost-write': 'library',
  'fails-under-concurrency': 'library',
  'disabled-skill-ran': 'library',
  'skill-not-recorded': 'library',
  'missing-description': 'library',
  'vague-description': 'library',
  'undescribed-fields': 'library',
  'missing-format': 'library',
  'unguarded-destructive': 'library',
  'provider-rejects-schema': 'message',
  'provider-rejects-name': 'library',
  'secret-leak': 'message',
  'invariant-broken': 'place',
  'raw-error': 'exception',
  crash: 'exception',
}

/** These check a layer that all skills go through. */
const basisBySuite: Record<string, Basis> = {
  errors: 'place',
  protocol: 'place',
  consistency: 'place',
  tracing: 'place',
  parser: 'place',
}

/** The text without the skill's name and the values that it was sent. */
function wordingOf(text: string, { skill, input }: Finding): string {
  const sent = skill ? [skill] : []
  forEachLeaf(input, (leaf) => typeof leaf === 'string' && leaf.length > 2 && sent.push(leaf))
  return sent.reduce((rest, part) => rest.replaceAll(part, ''), text).replace(/\d+/g, '0')
}

/** With no line to go by, only an exception that says what went wrong is known again in another skill. */
function exceptionOf(finding: Finding): string | undefined {
  const line = finding.observed?.split('\n').find((text) => findRawError(text)?.excerpt.includes(' '))
  return line && !line.includes(`tool ${finding.skill}: '`) ? wordingOf(line, finding) : undefined
}

function keyOf(finding: Finding): unknown[] {
  const { code, suite, skill, place, cause, location, message } = finding
  if (cause === unvalidated || (code === 'invalid-accepted' && cause === undefined)) return [unvalidated]
  if (cause !== undefined) return [code, cause]
  const basis = basisByCode[code] ?? basisBySuite[suite] ?? 'skill'
  if (basis === 'library') return [code]
  if (location) return [code, location.file, location.line]
  if (basis === 'place') return [code, place]
  if (basis === 'message') return [code, wordingOf(message, finding)]
  return [code, (basis === 'exception' && exceptionOf(finding)) || [skill, place]]
}

/** It depends on the finding alone, so that shards agree. The finding's `location`, if any, must be that of the defect. */
export function causeOf(finding: Finding): string {
  return createHash('sha256')
    .update(JSON.stringify(['cause', ...keyOf(finding)]))
    .digest('hex')
    .slice(0, 10)
}
