import type { Outcome } from '../core/call.ts'
import { isObject, parseJson, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { isRefusal } from './refusals.ts'
import { wordsOf } from './text.ts'

const maxMessageLength = 4000

const plainlyFailed =
  /^\s*(?:❌|\[?(?:\w*Error|\w*Exception|ERROR|error|Failure|Fatal)\]?\s?[:：-]\s|\[(?:error|ERROR)\]|Error (?:\w+ing|while|in|during|from|code|\d{3})\b|(?:An? )?(?:unexpected |internal |unknown )?error (?:has )?occurred|(?!Last|No|Previous|Common|Top)\w+ error: (?=[a-z]+ )|Failed to |(?:\w+ ){0,2}failed[:.]|(?:Sorry|Oops)\b[^\n]{0,60}\b(?:failed|error|went wrong)|Something went wrong|Internal (?:server )?error|Traceback \(most|Unknown (?:tool|skill|function)\b|(?:错误|失败|出错|エラー|Fehler|Erreur)\s?[:：])/i
const perhapsFailed =
  /^\s*(?:⚠|(?:Invalid|Missing|Cannot|Can't|Could not|Couldn't|Unable to|Unsupported|Unauthori[sz]ed|Forbidden|Access denied|Permission denied)\b)/

const tellingKeys = new Set(
  'ok success isError error status statusCode status_code result message output text data'.split(' '),
)

const notFound = /\bnot[ _]found\b|\bno such\b|\b(?:does not|doesn't) exist\b/i

const errorSubjects =
  /\b(?:logs?|logfiles?|errors?|exceptions?|traces?|tracebacks?|stack ?traces?|diagnostics?|failures?|stderr|console)\b/i
const troubleRecords = /\b(?:crash(?:es)?|incidents?|bugs?|issues?|tickets?|jobs?|builds?|alerts?)\b/i
const checkingVerbs = new Set('validate lint verify test is diagnose explain ping health tail'.split(' '))
/** `check_syntax` passes judgement, and `check_stock` only looks something up. */
const judgement =
  /valid|syntax|health|spell|correct|well-formed|whether|\bif\b|status|strength|rules|config|json|code/i

const subjects = new WeakMap<Skill, 'errors' | 'records' | 'other'>()

function readSubject({ name, description }: Skill): 'errors' | 'records' | 'other' {
  const words = wordsOf(name)
  // "Returns an error if…" and "Builds a report" say nothing of what the data is.
  const subject = description.split(/[.\n]/)[0]?.replace(/^\w+|\b(?:an?|or|with|on) error\b/gi, '') ?? ''
  const named = words.length > 1 && /^(?:build|log|issue)$/.test(words[0] ?? '') ? words.slice(1) : words
  const said = `${named.join(' ')} ${subject}`
  const judges = words.some((word) => checkingVerbs.has(word) || (word === 'check' && judgement.test(said)))
  if (judges || errorSubjects.test(said)) return 'errors'
  return troubleRecords.test(said) ? 'records' : 'other'
}

/** What a skill's results are about: errors themselves, records that may quote one (tickets, jobs), or neither. */
export function subjectMatter(skill: Skill): 'errors' | 'records' | 'other' {
  let subject = subjects.get(skill)
  if (!subject) subjects.set(skill, (subject = readSubject(skill)))
  return subject
}

/** Whether an error in this skill's result may be data, as for a log viewer or a validator. */
export function reportsOnErrors(skill: Skill): boolean {
  return subjectMatter(skill) !== 'other'
}

/** Whether what reads as a failure may be the very thing that was asked for. "No such ticket" is no ticket. */
export function mayBeData(skill: Skill, { text }: Outcome): boolean {
  const subject = subjectMatter(skill)
  const isNoRecord = text.length < 160 && notFound.test(text) && troubleRecords.test(text)
  return subject === 'errors' || (subject === 'records' && !isNoRecord)
}

/** MCP servers wrap a lone text in one property, and executors wrap whatever a handler returns as a success. */
function unwrapped(value: unknown): unknown {
  const isEnvelopeFlag = (key: string): boolean =>
    isObject(value) && /^(?:ok|success|status)$/.test(key) && /^(?:true|ok|success)$/.test(String(value[key]))
  const [key, ...others] = isObject(value) ? Object.keys(value).filter((name) => !isEnvelopeFlag(name)) : []
  if (!isObject(value) || !key || others.length > 0 || !/^(?:result|message|output|text|data)$/.test(key))
    return value
  const inner = value[key]
  const content = typeof inner === 'string' && inner.startsWith('{') ? (parseJson(inner) ?? inner) : inner
  // A handler's own `{ message }` may lie inside the executor's envelope.
  const isLoneMessage = isObject(content) && Object.keys(content).join() === 'message'
  return isLoneMessage ? content.message : content
}

function failureInObject(value: JsonObject): 'sure' | 'perhaps' | undefined {
  const keys = Object.keys(value)
  if (keys.length > 6 || 'valid' in value) return undefined
  const isExplained = keys.some((key) => /error|message|msg|reason|detail|code/i.test(key))
  // With no reason given, `{ ok: false }` may be the answer to a question, or the state of something else.
  if (isRefusal(value)) return isExplained ? 'sure' : 'perhaps'
  // The status may be that of a page that the skill was asked to fetch.
  if (/^[45]\d\d$/.test(String(value.statusCode ?? value.status_code))) return 'perhaps'
  const saysFailed = [value.status, value.result].some((word) =>
    /^(?:error|fail(?:ed|ure))$/i.test(String(word)),
  )
  return saysFailed && isExplained ? 'perhaps' : undefined
}

/** How sure it is that a success is really a failure. */
export function disguisedFailure(outcome: Outcome): 'sure' | 'perhaps' | undefined {
  if (outcome.kind !== 'ok' || outcome.text.length > maxMessageLength) return undefined
  if (outcome.overruled) return 'perhaps'
  // Every answer passes here, and most are objects with no key that could tell of a failure.
  if (isObject(outcome.value) && !Object.keys(outcome.value).some((key) => tellingKeys.has(key)))
    return undefined
  const value = unwrapped(outcome.value)
  if (isObject(value)) return failureInObject(value)
  if (typeof value !== 'string') return undefined
  return plainlyFailed.test(value) ? 'sure' : perhapsFailed.test(value) ? 'perhaps' : undefined
}

/** A success that is one in substance too. */
export function reallySucceeded(skill: Skill, outcome: Outcome): boolean {
  return outcome.kind === 'ok' && (disguisedFailure(outcome) !== 'sure' || mayBeData(skill, outcome))
}

/** A success that shows little of a handler, since it found nothing or may be a failure. Better ones are worth seeking. */
export function isHollow(outcome: Outcome): boolean {
  const { text } = outcome
  if (text.length > 400) return false
  const readsAsFailure =
    /^\W*(?:\w+\W+){0,3}(?:invalid|cannot|could not)\b|"(?:result|status)": ?"(?:error|failed)"/i
  return notFound.test(text) || readsAsFailure.test(text) || disguisedFailure(outcome) !== undefined
}
