import { isObject } from '../../../harness/core/json.ts'
import { namedInfrastructure, aPageToVisit, anExample } from '../../../harness/lexicon/messages.ts'
import {
  findRawError,
  findStackTrace,
  isAboutChosenName,
  type RawError,
} from '../../../harness/oracle/raw-errors.ts'
import { preview, wordsOf } from '../../../harness/evidence/text.ts'
import { syntaxComplaint } from '../../../harness/lexicon/runtimes.ts'
import { publicHost, nameOfException, internals } from '../../../harness/lexicon/machine/internals.ts'
import type { ErrorMessage } from '../failure.ts'
import { doubt, sure, type Remark } from './remark.ts'

function findInternal({ text, cause, isKnown }: ErrorMessage): string | undefined {
  const scanned = text.slice(0, 8000)
  for (const [what, pattern] of Object.entries(internals)) {
    for (const { 0: found, index } of scanned.matchAll(pattern)) {
      const isExample = anExample.test(scanned.slice(Math.max(0, index - 24), index + 1))
      if (isExample || isKnown?.(found.replace(/\.$/, ''))) continue
      return what === 'a credential' ? what : `${what} (${preview(found)})`
    }
  }
  const parts = [...scanned.matchAll(namedInfrastructure)].filter(
    ([found]) => !isKnown?.(/[\w.-]*$/.exec(found)?.[0] ?? ''),
  )
  const kinds = new Set(parts.map(([, english, chinese]) => (english ?? chinese)?.toLowerCase()))
  // A user and a table may be a restaurant's. A host or a database beside them is not.
  const isLog = kinds.size > 1 && ['host', 'database', '主机', '数据库'].some((kind) => kinds.has(kind))
  return isLog && cause.kind !== 'input'
    ? `its infrastructure (${preview(parts.map(([found]) => found).join(', '))})`
    : undefined
}

const holdsLanguage = /^(?:regexp?|pattern|expr|expression|formula|json)$/

/** In "Invalid timezone: embedded null byte", a parser's words are the reason for a considered refusal. */
function isReasonForField({ text, args }: ErrorMessage, { origin, excerpt }: RawError): boolean {
  const subject = /\binvalid (\w+)[^:\n]{0,20}: $/i.exec(text.slice(0, text.indexOf(excerpt)).slice(-80))?.[1]
  const fields = Object.keys(isObject(args) ? args : {}).flatMap(wordsOf)
  const isParsed = fields.some((word) => holdsLanguage.test(word)) && syntaxComplaint.test(excerpt)
  return (
    (origin === 'JavaScript' || origin === 'Python') &&
    (isParsed || fields.includes(subject?.toLowerCase() ?? ''))
  )
}

/** Anything in the message that belongs in a log. */
export function leaks(failure: ErrorMessage): Remark {
  const { text, secret, cause, isKnown } = failure
  const code = 'error-leaks-internals'
  if (secret) return sure(code, 1, `holds the value of ${secret}`)
  const stack = findStackTrace(text)
  if (stack && !isKnown?.(stack)) return sure(code, 1, 'holds a stack trace')
  const raw = findRawError(text)
  const internal = findInternal(failure)
  if (raw && !isKnown?.(raw.excerpt) && !isAboutChosenName(raw, text, failure.args)) {
    const detail = `holds a raw ${raw.origin} error (${preview(raw.excerpt)})`
    return !internal && isReasonForField(failure, raw) ? doubt(code, 3, detail) : sure(code, 1, detail)
  }
  if (internal) return sure(code, 1, `shows ${internal}`)
  if (cause.kind === 'input') return undefined
  const jargon = nameOfException.exec(text)?.[0]
  if (jargon && cause.kind !== 'unknown')
    return doubt(code, 3, `passes on the runtime's own wording (${jargon})`)
  const host =
    cause.kind === 'exception' && !aPageToVisit.test(text)
      ? publicHost.exec(text.slice(0, 8000))?.[0]
      : undefined
  return host && !isKnown?.(host) ? doubt(code, 3, `shows a host (${preview(host)})`) : undefined
}
