import type { Outcome } from '../core/call.ts'
import { isObject, parseJson } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { isRefusal } from './refusals.ts'
import { wordsOf } from './text.ts'

const maxMessageLength = 4000

const plainlyFailed =
  /^\s*(?:❌|\[?(?:\w*Error|\w*Exception|ERROR|error|Failure|Fatal)\]?\s?[:：-]\s|\[(?:error|ERROR)\]|Error (?:\w+ing|while|in|during|from|code|\d{3})\b|(?:An? )?(?:unexpected |internal |unknown )?error (?:has )?occurred|Failed to |(?:\w+ ){0,2}failed[:.]|Something went wrong|Internal (?:server )?error|Traceback \(most|Unknown (?:tool|skill|function)\b|(?:错误|失败|出错|エラー|Fehler|Erreur)\s?[:：])/i
const perhapsFailed =
  /^\s*(?:⚠|(?:Invalid|Missing|Cannot|Can't|Could not|Couldn't|Unable to|Unsupported|Unauthori[sz]ed|Forbidden|Access denied|Permission denied)\b)/

const errorSubjects =
  /\b(?:logs?|logfiles?|errors?|exceptions?|traces?|tracebacks?|stack ?traces?|crash(?:es)?|diagnostics?|incidents?|bugs?|issues?|tickets?|failures?|stderr|console|jobs?|builds?|alerts?)\b/i
const checkingVerbs = new Set(
  'validate check lint verify test is diagnose explain ping health tail'.split(' '),
)

/** Whether errors are this skill's subject, as for a log viewer or a validator, so that one in a result is data. */
export function reportsOnErrors({ name, description }: Skill): boolean {
  const words = wordsOf(name)
  // "Returns an error if…" and "Builds a report" say nothing of what the data is.
  const subject = description.split(/[.\n]/)[0]?.replace(/^\w+|\b(?:an?|or|with|on) error\b/gi, '') ?? ''
  const named = words.length > 1 && /^(?:build|log|issue)$/.test(words[0] ?? '') ? words.slice(1) : words
  return words.some((word) => checkingVerbs.has(word)) || errorSubjects.test(`${named.join(' ')} ${subject}`)
}

/** MCP servers wrap a lone text in one property. */
function unwrapped(value: unknown): unknown {
  const [key, ...others] = isObject(value) ? Object.keys(value) : []
  if (!isObject(value) || !key || others.length > 0 || !/^(?:result|message|output|text)$/.test(key))
    return value
  const inner = value[key]
  return typeof inner === 'string' && inner.startsWith('{') ? (parseJson(inner) ?? inner) : inner
}

/** How sure it is that a success is really a failure. */
export function disguisedFailure(outcome: Outcome): 'sure' | 'perhaps' | undefined {
  if (outcome.kind !== 'ok' || outcome.text.length > maxMessageLength) return undefined
  const value = unwrapped(outcome.value)
  if (isObject(value)) return isRefusal(value) && Object.keys(value).length <= 6 ? 'sure' : undefined
  if (typeof value !== 'string') return undefined
  return plainlyFailed.test(value) ? 'sure' : perhapsFailed.test(value) ? 'perhaps' : undefined
}

/** A success that is one in substance too. */
export function reallySucceeded(skill: Skill, outcome: Outcome): boolean {
  return outcome.kind === 'ok' && (disguisedFailure(outcome) !== 'sure' || reportsOnErrors(skill))
}
