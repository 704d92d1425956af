import type { Outcome } from '../core/call.ts'
import { isObject, parseJson, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { isRefusal } from './refusals.ts'
import { wordsOf } from '../evidence/text.ts'

const maxMessageLength = 4000

const openingsOfFailure = [
  /❌|\[error\]|\[?(?:\w*Error|\w*Exception|Failure|Fatal)\]?\s?[:：-]\s/,
  /Error (?:\w+ing|while|in|during|from|code|\d{3})\b/,
  /(?:An? )?(?:unexpected |internal |unknown )?error (?:has )?occurred/,
  /(?!Last|No|Previous|Common|Top)\w+ error: (?=[a-z]+ )|(?:\w+ ){0,2}failed[:.]/,
  /(?:Sorry|Oops)\b[^\n]{0,60}\b(?:failed|error|went wrong)|Something went wrong|Internal (?:server )?error/,
  /Traceback \(most|Unknown (?:tool|skill|function)\b|(?:错误|失败|出错|エラー|Fehler|Erreur)\s?[:：]/,
]
const plainlyFailed = new RegExp(`^\\s*(?:${openingsOfFailure.map(({ source }) => source).join('|')})`, 'i')
const failedState = /^(?:error|fail(?:ed|ure))$/i

/** "Failed to impress" may be a review. A handler names what a program does, or gives a reason after a colon. */
const failedTo = /^\s*Failed to /i
const namesOperation =
  /^[^\n:]{0,100}:\s|^\s*Failed to (?:get|fetch|retrieve|load|read|list|find|search|query|look|open|connect|parse|process|execute|run|create|add|save|store|write|update|delete|remove|send|set|convert|calculate|compute|generate|download|upload|export|import|access|initiali[sz]e)\b/i
const perhapsFailed =
  /^\s*(?:⚠|(?:Invalid|Missing|Cannot|Can't|Could not|Couldn't|Unable to|Unsupported|Unauthori[sz]ed|Forbidden|Access denied|Permission denied)\b)/

const notFound =
  /\bnot(?: be)?[ _]found\b(?!": ?(?:\[\]|0|false|null))|\bno such\b|\b(?:does not|doesn't) exist\b/i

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

const envelopeFlags = new Set(['ok', 'success', 'status'])
const wrapperKeys = new Set(['result', 'message', 'output', 'text', 'data'])

/** The one property that holds the answer, if all others merely say that it is a success. */
function wrapperKeyOf(value: JsonObject): string | undefined {
  let wrapper: string | undefined
  for (const key in value) {
    if (envelopeFlags.has(key) && /^(?:true|ok|success)$/.test(String(value[key]))) continue
    if (wrapper || !wrapperKeys.has(key)) return undefined
    wrapper = key
  }
  return wrapper
}

/** MCP servers wrap a lone text in one property, and executors wrap whatever a handler returns as a success. */
export function unwrapped(value: unknown): unknown {
  const key = isObject(value) ? wrapperKeyOf(value) : undefined
  if (!key) return value
  const inner = (value as JsonObject)[key]
  const content = typeof inner === 'string' && inner.startsWith('{') ? (parseJson(inner) ?? inner) : inner
  // A handler's own `{ message }` may lie inside the executor's envelope.
  const isLoneMessage = isObject(content) && Object.keys(content).join() === 'message'
  return isLoneMessage ? content.message : content
}

type Certainty = 'sure' | 'perhaps' | undefined

const fits = (words: RegExp, value: unknown): boolean =>
  (typeof value === 'string' || typeof value === 'number') && words.test(String(value))

function failureInObject(value: JsonObject): Certainty {
  const refuses = isRefusal(value)
  // The status may be that of a page that the skill was asked to fetch.
  const hasErrorCode = fits(/^[45]\d\d$/, value.statusCode ?? value.status_code)
  const saysFailed = fits(failedState, value.status) || fits(failedState, value.result)
  // Every answer passes here, and most end here.
  if (!refuses && !hasErrorCode && !saysFailed) return undefined
  const keys = Object.keys(value).filter((key) => value[key] !== null)
  if (keys.length > 6 || 'valid' in value) return undefined
  const isExplained = keys.some((key) => /error|message|msg|reason|detail|code/i.test(key))
  // With no reason given, `{ ok: false }` may be the answer to a question, or the state of something else.
  if (refuses) return isExplained ? 'sure' : 'perhaps'
  return hasErrorCode || isExplained ? 'perhaps' : undefined
}

function failureInText(whole: string): Certainty {
  // A message is long when it repeats a long input. Long text in lines is a document.
  if (whole.length > maxMessageLength && whole.includes('\n')) return undefined
  const text = whole.slice(0, maxMessageLength)
  if (failedTo.test(text)) return namesOperation.test(text) ? 'sure' : 'perhaps'
  if (plainlyFailed.test(text)) return 'sure'
  return perhapsFailed.test(text) ? 'perhaps' : undefined
}

/** How sure it is that a success is really a failure. */
export function disguisedFailure(outcome: Outcome): Certainty {
  if (outcome.kind !== 'ok') return undefined
  if (outcome.overruled) return 'perhaps'
  const value = unwrapped(outcome.value)
  if (isObject(value)) return failureInObject(value)
  return typeof value === 'string' ? failureInText(value) : undefined
}

/** A success that is one in substance too. */
export function reallySucceeded(skill: Skill, outcome: Outcome): boolean {
  return outcome.kind === 'ok' && (disguisedFailure(outcome) !== 'sure' || mayBeData(skill, outcome))
}

/** A success that shows little of a handler, since it found nothing or may be a failure. Better ones are worth seeking. */
export function isHollow(outcome: Outcome): boolean {
  const { text } = outcome
  if (disguisedFailure(outcome)) return true
  if (text.length > 400) return false
  const readsAsFailure =
    /^\W*(?:\w+\W+){0,3}(?:invalid|cannot|could not|error)\b(?!")|"(?:result|status)": ?"(?:error|failed)"/i
  return notFound.test(text) || readsAsFailure.test(text)
}
